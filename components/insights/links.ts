import { historyUrl } from "@/lib/history/history-url";
import type { Insights, WorkFigures } from "@/lib/insights/open-insights";

type Filter = Parameters<typeof historyUrl>[0];

/** The history of the period and the agent that are shown. */
export const historyOf = ({ from, agent }: Insights, filter: Filter = {}): string =>
  historyUrl({ from, agent: agent?.id, ...filter });

export const workFilter = ({ agentId, type, environment }: WorkFigures): Filter => ({
  ...{ agent: agentId, type, environment },
});
