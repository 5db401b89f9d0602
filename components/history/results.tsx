import { History, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Filter } from "@/lib/history/filter";
import { historyUrl } from "@/lib/history/history-url";
import type { HistoryPage } from "@/lib/history/list-history";
import { ButtonLink, DownloadLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Notice } from "../ui/notice";
import { HistoryTable } from "./history-table";

export function NothingOnRecord(): ReactNode {
  return (
    <Empty icon={History} title="Nothing is on record for you yet">
      <p>
        A proposal appears here for its reviewers, its agent’s owner and auditors as soon as an
        agent makes it, and stays however it ends.
      </p>
    </Empty>
  );
}

export function Results({ filter, page }: { filter: Filter; page: HistoryPage }): ReactNode {
  const { rows, older, newer, behind } = page;
  const exportAs = (format: string): string => historyUrl({ ...filter, format }, "/history/export");
  return (
    <>
      {behind && (
        <Notice tone="warn" role="status">
          The search is still taking in the latest changes, so some proposals may be missing here.
          Reload in a moment.
        </Notice>
      )}
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="No proposal matches">
          <p>Every filter must hold, and words and targets must be whole.</p>
          <ButtonLink href="/history">Show all</ButtonLink>
        </Empty>
      ) : (
        <>
          <HistoryTable rows={rows} />
          <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
            <div role="group" aria-label="Export every match" className="flex flex-wrap gap-2">
              <DownloadLink href={exportAs("csv")}>Export CSV</DownloadLink>
              <DownloadLink href={exportAs("jsonl")}>Export JSON Lines</DownloadLink>
            </div>
            <nav aria-label="Pages" className="flex gap-2 empty:hidden max-md:order-first">
              {newer && <ButtonLink href={historyUrl(filter)}>Newest</ButtonLink>}
              {newer && (
                <ButtonLink href={historyUrl({ ...filter, after: newer })}>Newer</ButtonLink>
              )}
              {older && (
                <ButtonLink href={historyUrl({ ...filter, before: older })}>Older</ButtonLink>
              )}
            </nav>
          </div>
        </>
      )}
    </>
  );
}
