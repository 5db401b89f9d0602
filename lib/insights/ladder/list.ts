import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { updateSummaries } from "@/lib/history/summaries";
import { agentsSeenBy, assess, type Assessment } from "./assess";
import { rungsOf } from "./past";

const pageSize = 24;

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

/** What has regressed comes first, and then the work that asks people most. Pages count from 1. */
export async function listLadder(
  viewer: Viewer,
  { agent: only, page = 1 }: { agent?: string; page?: number } = {},
): Promise<{ rows: RungRow[]; agents: string[]; pages: number }> {
  const { db } = runtime();
  await updateSummaries(3);
  const agents = await agentsSeenBy(viewer);
  const chosen = agents.filter(({ name }) => (only ?? name) === name);
  const [rungs, regressed] = await Promise.all([
    rungsOf(
      chosen.map(({ id }) => id),
      await databaseTime(),
    ),
    db.$queryRaw<{ key: string }[]>`SELECT concat_ws(' ', p."agentId", p.type, p.environment) AS key
      FROM rules r JOIN proposals p ON p.id = r."regressedBy"`,
  ]);
  const first = new Set(regressed.map(({ key }) => key));
  const ranked = rungs
    .flatMap((rung) => {
      const agent = chosen.find(({ id }) => id === rung.agentId);
      const key = `${rung.agentId} ${rung.type} ${rung.environment}`;
      return agent ? { ...rung, agent, key, urgent: Number(first.has(key)) } : [];
    })
    .sort((a, b) => b.urgent - a.urgent || b.reviewed - a.reviewed || (a.key < b.key ? -1 : 1));
  const shown = await assess(ranked.slice((page - 1) * pageSize, page * pageSize));
  return {
    rows: shown.map(rowOf),
    agents: agents.map(({ name }) => name),
    pages: Math.ceil(ranked.length / pageSize),
  };
}
