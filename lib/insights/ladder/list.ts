import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { updateSummaries } from "@/lib/history/summaries";
import { agentsSeenBy, assess, type Assessment } from "./assess";
import { rungsOf, type RungKey } from "./past";

const pageSize = 24;
/** Of the rungs with a tested rollback, so many of the busiest are weighed to find the ready ones. */
const mostHopeful = 48;

/** One rung as a line of the ladder. */
export interface RungRow extends Pick<
  Assessment,
  "type" | "environment" | "level" | "rules" | "barrier" | "regressions" | "criteria" | "ready"
> {
  agent: string;
  clean: number;
  trials: number;
}

export function rowOf(assessment: Assessment): RungRow {
  const { type, environment, level, rules, barrier, regressions, criteria, ready } = assessment;
  const { agent, evidence } = assessment;
  return {
    ...{
      agent: agent.name,
      type,
      environment,
      level,
      rules,
      barrier,
      regressions,
      criteria,
      ready,
    },
    ...{ clean: evidence.cleanIds.length, trials: evidence.trials },
  };
}

const keyOf = ({ agentId, type, environment }: RungKey): string =>
  `${agentId} ${type} ${environment}`;

/** What is ready comes first, then what has regressed, then what asks people most. Pages count from 1. */
export async function listLadder(
  viewer: Viewer,
  { agent: only, page = 1 }: { agent?: string; page?: number } = {},
): Promise<{ rows: RungRow[]; agents: string[]; pages: number }> {
  const { db } = runtime();
  await updateSummaries(3);
  const agents = await agentsSeenBy(viewer);
  const chosen = agents.filter(({ name }) => (only ?? name) === name);
  const ids = chosen.map(({ id }) => id);
  const [rungs, regressions, rollbacks] = await Promise.all([
    rungsOf(ids, await databaseTime()),
    db.$queryRaw<RungKey[]>`SELECT p."agentId", p.type, p.environment
      FROM rules r JOIN proposals p ON p.id = r."regressedBy"`,
    db.rung.findMany({ where: { agentId: { in: ids }, rollbackTestedAt: { not: null } } }),
  ]);
  const [regressed, tested] = [new Set(regressions.map(keyOf)), new Set(rollbacks.map(keyOf))];
  const busiest = rungs
    .flatMap((rung) => {
      const agent = chosen.find(({ id }) => id === rung.agentId);
      return agent ? { ...rung, agent, key: keyOf(rung) } : [];
    })
    .sort((a, b) => b.reviewed - a.reviewed || (a.key < b.key ? -1 : 1));

  const known = new Map<string, RungRow>();
  async function weigh(some: typeof busiest): Promise<void> {
    const rest = some.filter(({ key }) => !known.has(key));
    for (const one of rest.length > 0 ? await assess(rest) : []) known.set(keyOf(one), rowOf(one));
  }
  await weigh(busiest.filter(({ key }) => tested.has(key)).slice(0, mostHopeful));
  const urgencyOf = (key: string): number =>
    known.get(key)?.ready ? 2 : Number(regressed.has(key));
  const shown = busiest
    .toSorted((a, b) => urgencyOf(b.key) - urgencyOf(a.key))
    .slice((page - 1) * pageSize, page * pageSize);
  await weigh(shown);
  return {
    rows: shown.flatMap(({ key }) => known.get(key) ?? []),
    agents: agents.map(({ name }) => name),
    pages: Math.ceil(busiest.length / pageSize),
  };
}
