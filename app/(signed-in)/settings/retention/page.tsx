import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requestedUrl, requireViewer } from "@/app/_server/viewer";
import { EraseOrHold } from "@/components/retention/erase-or-hold";
import { Holds } from "@/components/retention/holds";
import { Periods } from "@/components/retention/periods";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { listHolds } from "@/lib/history/erasure/holds";
import { listRetention, typesToRetain } from "@/lib/history/erasure/retention";

export const metadata: Metadata = { title: "Retention" };

export default async function RetentionPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const editable = viewer.roles.includes("admin");
  const proposalId = (await requestedUrl()).searchParams.get("proposal") ?? undefined;
  return (
    <Page
      title="Retention"
      lead="How long content is kept. Who decided what, and when, stays for good, and every proof still holds."
    >
      {editable || viewer.roles.includes("auditor") ? (
        <>
          <Periods
            rows={await listRetention(viewer)}
            types={editable ? await typesToRetain() : undefined}
          />
          {editable && <EraseOrHold proposalId={proposalId} />}
          <Holds holds={await listHolds(viewer)} editable={editable} />
        </>
      ) : (
        <Empty icon={Lock} title="Retention is set by admins">
          <p>Ask one to erase or hold something. Auditors can read these settings.</p>
        </Empty>
      )}
    </Page>
  );
}
