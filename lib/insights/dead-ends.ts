import { readingRoles } from "@/lib/action-types/owners";
import type { Viewer } from "@/lib/people/standing";
import { listRoutes } from "@/lib/policy/list-routes";
import { routeAlertsFor } from "@/lib/rules/route-alerts";

export interface DeadEnds {
  routes: Record<"name" | "flaw", string>[];
  /** How many proposals wait with nobody to decide them. Only admins are told. */
  stuck: number;
}

/** The routes that lead to nobody now, for those who may read routes. */
export async function deadEndsFor(viewer: Viewer): Promise<DeadEnds | undefined> {
  if (!readingRoles.some((role) => viewer.roles.includes(role))) return undefined;
  const [routes, alerts] = await Promise.all([listRoutes(viewer), routeAlertsFor(viewer)]);
  return {
    routes: routes.flatMap(({ name, flaw }) => (flaw ? { name, flaw } : [])),
    stuck: alerts?.stuck ?? 0,
  };
}
