import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { GuardOnlyList } from "@/components/drill/guard-only-list";
import { LastResult } from "@/components/drill/last-result";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { mayReadActionTypes } from "@/lib/action-types/owners";
import { guardOnlyTypes } from "@/lib/drill/guard-only";
import { lastDrill } from "@/lib/drill/last-drill";

export const metadata: Metadata = { title: "Drill" };

export default async function DrillPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return (
    <Page
      title="Drill"
      lead="A throwaway agent tries to get around the gate, and a harmless destination counts what gets through. Your own destinations are not tested."
    >
      {mayReadActionTypes(viewer) ? (
        <>
          <LastResult last={await lastDrill(viewer)} />
          <GuardOnlyList types={await guardOnlyTypes(viewer)} />
        </>
      ) : (
        <Empty icon={Lock} title="Drills are for admins, owners and auditors">
          <p>Ask one of them for the last result.</p>
        </Empty>
      )}
    </Page>
  );
}
