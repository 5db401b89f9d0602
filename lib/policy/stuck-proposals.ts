import { shortOfPeople } from "@/lib/gate/reroute";
import type { Snapshot } from "@/lib/gate/snapshot";
import { vacanciesOf, type Vacancy } from "@/lib/gate/vacancies";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { system } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "@/lib/proposals/change";
import { stuckNow } from "@/lib/rules/route-alerts";

const mostShown = 25;

/** All that an admin may know of a proposal that nobody can decide. None of it is content. */
export interface Stuck extends Record<
  "id" | "agent" | "type" | "environment" | "deadline",
  string
> {
  vacancies: Vacancy[];
}

/** The soonest deadlines first. */
export async function listStuck(viewer: Viewer): Promise<{ shown: Stuck[]; more: number }> {
  requireRole(viewer, "admin");
  const { proposal } = runtime().db;
  const where = stuckNow();
  const [found, count] = await Promise.all([
    proposal.findMany({
      where,
      select: { id: true },
      orderBy: { deadline: "asc" },
      take: mostShown,
    }),
    proposal.count({ where }),
  ]);
  const snapshots = await Promise.all(found.map(({ id }) => readProposal(system, id)));
  return {
    shown: snapshots
      .filter((s) => s.proposal.status === "pending" && s.proposal.stuck)
      .map(stuckOf),
    more: Math.max(count - mostShown, 0),
  };
}

function stuckOf(s: Snapshot): Stuck {
  const { id, type, environment, expiresAt } = s.proposal;
  const short = shortOfPeople(s).map(({ route }) => route);
  const vacancies = vacanciesOf(s, ({ route }) => short.includes(route), true);
  return {
    id,
    type,
    environment,
    vacancies,
    agent: s.agent.name,
    deadline: expiresAt.toISOString(),
  };
}
