import { z } from "zod";
import { mayEdit } from "@/lib/action-types/owners";
import { latestVersions } from "@/lib/action-types/versions";
import { owns } from "@/lib/gate/authority";
import { choicesFor } from "@/lib/history/choices";
import { oneOf } from "@/lib/history/filter";
import { updateSummaries } from "@/lib/history/summaries";
import { namesOf } from "@/lib/people/names";
import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { parse } from "@/lib/platform/parse";
import { deadEndsFor, type DeadEnds } from "./dead-ends";
import { agentsSeenBy } from "./ladder/assess";
import type { RungKey } from "./ladder/past";
import { periods, startsOf, type Period } from "./period";
import { handledIn, loadsIn, outcomesIn, rankedIn, waitsIn } from "./read-sums";
import type { Handled, Load, Outcomes, Ranked, Waits } from "./read-sums";
import { sumTallies } from "./tallies";

const insightsInput = z.object({
  period: oneOf(Object.keys(periods) as Period[]).default("30d"), // A record's keys lose their type.
  agent: z.string("Give it only once").optional(),
});

export type Reviewer = Load & { name: string };

/** One agent's work of one type in one environment, as on the ladder. */
export interface WorkFigures extends RungKey, Outcomes {
  agent: string;
  /** Those that reviewers edited or narrowed. */
  fields: Ranked[];
  ownsAgent: boolean;
  mayEditType: boolean;
}

export interface Insights {
  period: Period;
  /** Its first day. */
  from: string;
  agent?: { id: string; name: string };
  /** Those that the viewer can choose from. */
  agents: string[];
  all: Outcomes;
  overTime: (Handled & { start: string })[];
  /** The busiest first. */
  reviewers: Reviewer[];
  waits: Waits;
  /** What asks people most comes first. */
  work: WorkFigures[];
  /** They are the day's, whatever the period and the agent. */
  deadEnds?: DeadEnds;
}

/** The figures of the proposals that were made in a period, and that the viewer may read. */
export async function openInsights(viewer: Viewer, query: unknown = {}): Promise<Insights> {
  const { period, agent: wanted } = parse(insightsInput, query);
  await updateSummaries(3);
  const [now, choices] = await Promise.all([databaseTime(), choicesFor(viewer)]);
  const agents = choices.agent.map(({ value, name }) => ({ id: value, name }));
  const agent = agents.find(({ name }) => name === wanted);
  if (wanted && !agent)
    throw new Fault("not_found", "No agent of that name has proposals that you may read.");
  const starts = startsOf(period, now);
  const [from = ""] = starts;
  const [{ all, byStart, byWork }, seen, versions, deadEnds] = await Promise.all([
    sumTallies(viewer, { span: periods[period].span, from, agentId: agent?.id }),
    agentsSeenBy(viewer),
    latestVersions(),
    deadEndsFor(viewer),
  ]);
  const loads = loadsIn(all);
  const names = await namesOf([...loads.map(({ id }) => id), ...byWork.map((one) => one.agentId)]);
  return {
    ...{ period, from, agent, agents: agents.map(({ name }) => name), deadEnds },
    all: outcomesIn(all),
    overTime: starts.map((start) => ({ start, ...handledIn(byStart[start]) })),
    reviewers: loads
      .map((load) => ({ ...load, name: names.get(load.id) ?? load.id }))
      .sort((a, b) => b.answered - a.answered || a.name.localeCompare(b.name)),
    waits: waitsIn(all),
    work: byWork.map(({ sums, ...key }) => {
      const version = versions.get(key.type);
      return {
        ...{ ...key, ...outcomesIn(sums), fields: rankedIn(sums, "field") },
        agent: names.get(key.agentId) ?? key.agentId,
        ownsAgent: seen.some((one) => one.id === key.agentId && owns(viewer, one)),
        mayEditType: mayEdit(viewer, version ? version.ownerId : viewer.id),
      };
    }),
  };
}
