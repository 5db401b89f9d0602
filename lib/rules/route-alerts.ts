import type { Viewer } from "@/lib/people/standing";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { whyUnsatisfiable } from "./route-plan";
import { currentRulebook } from "./rulebook";

/** How many proposals nobody can decide, and how many routes nobody can satisfy. */
export type RouteAlerts = Record<"stuck" | "unsatisfiable", number>;

export function stuckNow(): Prisma.ProposalWhereInput {
  return { status: "pending", stuck: true, deadline: { gt: new Date() } };
}

/** For admins, and only while something is amiss. */
export async function routeAlertsFor({ roles }: Viewer): Promise<RouteAlerts | undefined> {
  if (!roles.includes("admin")) return undefined;
  const { db } = runtime();
  const [{ routebook }, agents, stuck] = await Promise.all([
    currentRulebook(),
    db.agent.findMany(),
    db.proposal.count({ where: stuckNow() }),
  ]);
  const owners = new Map(agents.map((one) => [one.name, one.ownerPersonId ?? one.ownerTeamId]));
  const { length } = routebook.routes.filter((route) => whyUnsatisfiable(route, routebook, owners));
  return stuck + length > 0 ? { stuck, unsatisfiable: length } : undefined;
}
