import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { AccessView } from "@/components/oversight/access-view";
import { NoAccess } from "@/components/oversight/no-access";
import { Page } from "@/components/ui/page";
import { reviewAccess } from "@/lib/oversight/access-review";
import { oversees } from "@/lib/oversight/roles";

export const metadata: Metadata = { title: "Access review" };

export default async function AccessPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return (
    <Page
      title="Access review"
      lead="Who and what can grant or execute each action type today, and who can change that."
    >
      {oversees(viewer) ? <AccessView {...await reviewAccess(viewer)} /> : <NoAccess />}
    </Page>
  );
}
