import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requestedUrl, requireViewer } from "@/app/_server/viewer";
import { FilterForm } from "@/components/history/filter-form";
import { NothingOnRecord, Results } from "@/components/history/results";
import { Problem } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { choicesFor } from "@/lib/history/choices";
import { readFilter, type Filter } from "@/lib/history/filter";
import { listHistory, type HistoryPage } from "@/lib/history/list-history";
import type { Viewer } from "@/lib/people/standing";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "History" };

async function search(
  viewer: Viewer,
  query: URLSearchParams,
): Promise<{ filter: Filter; page: HistoryPage } | { problem: string }> {
  const [before, after] = ["before", "after"].map((name) => query.get(name) ?? undefined);
  try {
    const filter = readFilter(query, "before", "after");
    return { filter, page: await listHistory(viewer, filter, { before, after }) };
  } catch (error) {
    if (!isFault(error)) throw error;
    return { problem: error.message };
  }
}

export default async function SearchPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  const query = (await requestedUrl()).searchParams;
  const found = await search(viewer, query);
  const choices = await choicesFor(viewer);
  const scope = viewer.roles.includes("auditor")
    ? "Every proposal"
    : "The proposals that were routed to you or made by your agents";
  const isBlank = choices.agent.length === 0 && "page" in found && !found.page.behind;
  return (
    <Page title="History" lead={`${scope}: who decided, and how each ended.`}>
      {isBlank ? (
        <NothingOnRecord />
      ) : (
        <>
          {"problem" in found && <Problem>{`Nothing was searched. ${found.problem}`}</Problem>}
          <FilterForm
            key={query.toString()}
            given={"filter" in found ? found.filter : Object.fromEntries(query)}
            choices={choices}
          />
          {"page" in found && <Results {...found} />}
        </>
      )}
    </Page>
  );
}
