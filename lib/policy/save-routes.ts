import type { Checked } from "@/lib/action-types/mistakes";
import type { Manager } from "@/lib/people/standing";
import { requireRole } from "@/lib/people/standing";
import { audited, takeTurn, type Recorder, type Transaction } from "@/lib/platform/audit";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";
import { loadSetting } from "@/lib/rules/plan";
import { planRoute, type RoutePlan, type RouteRevision } from "@/lib/rules/route-plan";
import { loadRoutebook } from "@/lib/rules/routebook";
import { allChecked, theOnly } from "./all-checked";

/** Stores all that differ, or none. A mistake's path starts with its revision's index. */
export async function reviseRoutes(
  tx: Transaction,
  record: Recorder,
  author: Manager,
  revisions: RouteRevision[],
): Promise<Checked<RoutePlan[]>> {
  if (revisions.length === 0) return { value: [] };
  requireRole(author, "admin");
  await takeTurn(tx);
  const [setting, routebook] = [await loadSetting(tx), await loadRoutebook(tx)];
  const plans = allChecked(revisions.map((revision) => planRoute(revision, routebook, setting)));
  if ("mistakes" in plans) return plans;
  for (const { change, after, route } of plans.value) {
    if (change === "unchanged") continue;
    const { name, version, toId, escalateToId } = route;
    const definition = JSON.stringify(after);
    await tx.routeVersion.create({
      data: { name, version, toId, escalateToId, definition, authorId: author.id },
    });
    await record("route.saved", { name, version });
  }
  return plans;
}

export async function saveRoute(
  author: Manager,
  revision: RouteRevision,
): Promise<Checked<RoutePlan>> {
  const saved = theOnly(
    await audited(author, (tx, record) => reviseRoutes(tx, record, author, [revision])),
  );
  if ("value" in saved) await catchUpUnused();
  return saved;
}
