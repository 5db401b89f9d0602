import { ChartColumn, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { hasInbox, requireViewer } from "@/app/_server/viewer";
import { Choose } from "@/components/insights/choose";
import { Figures } from "@/components/insights/figures";
import { Findings } from "@/components/insights/findings";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { findingsIn } from "@/lib/insights/findings";
import { openInsights } from "@/lib/insights/open-insights";
import { isFault } from "@/lib/platform/fault";

export const metadata: Metadata = { title: "Insights" };

export default async function InsightsPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const insights = await openInsights(viewer, await searchParams).catch((error: unknown) => {
    if (isFault(error)) return error;
    throw error;
  });
  if (isFault(insights)) {
    return (
      <Empty icon={SearchX} title="These figures cannot be shown">
        <p>{insights.message}</p>
        <ButtonLink href="/insights">Show the last 30 days</ButtonLink>
      </Empty>
    );
  }
  const findings = <Findings insights={insights} roles={viewer.roles} />;
  const isAuditor = viewer.roles.includes("auditor");
  if (!isAuditor && !hasInbox(viewer)) {
    return (
      <Page
        title="Insights"
        lead="Figures are for reviewers, owners and auditors. An admin sees the routes that lead to nobody."
      >
        {findings}
      </Page>
    );
  }
  const scope = isAuditor ? "every proposal" : "the proposals that you may read";
  const isEmpty = insights.all.total === 0;
  return (
    <Page
      title="Insights"
      lead={`Where to ask less, and where nobody is really reading. It counts ${scope}, by days in UTC.`}
    >
      {insights.agents.length > 0 && <Choose {...insights} />}
      {(!isEmpty || findingsIn(insights).length > 0) && findings}
      {isEmpty ? (
        <Empty icon={ChartColumn} title="No proposals in this period">
          <p>Figures appear once an agent proposes something that you may read.</p>
        </Empty>
      ) : (
        <Figures insights={insights} />
      )}
    </Page>
  );
}
