import { History } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requestedUrl, requireViewer } from "@/app/_server/viewer";
import { HistoryTable } from "@/components/history/history-table";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { listHistory } from "@/lib/history/list-history";
import { maySeeProof } from "@/lib/history/proof-status";

export const metadata: Metadata = { title: "History" };

export default async function HistoryPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const before = z.uuid().safeParse((await requestedUrl()).searchParams.get("before")).data;
  const { rows, older } = await listHistory(viewer, before);
  const scope = viewer.roles.includes("auditor")
    ? "Every proposal"
    : "The proposals that were routed to you or made by your agents";
  return (
    <Page title="History" lead={`${scope}: who decided, and how each ended.`}>
      {maySeeProof(viewer) && (
        <ButtonLink href="/history/proof" className="justify-self-start">
          Proof of the log
        </ButtonLink>
      )}
      {rows.length > 0 ? (
        <HistoryTable rows={rows} />
      ) : (
        <Empty icon={History} title="Nothing is on record for you yet">
          <p>A proposal appears here as soon as an agent makes it, and stays however it ends.</p>
        </Empty>
      )}
      <nav aria-label="Pages" className="flex gap-2 empty:hidden">
        {before && <ButtonLink href="/history">Newest</ButtonLink>}
        {older && <ButtonLink href={`/history?before=${older}`}>Older</ButtonLink>}
      </nav>
    </Page>
  );
}
