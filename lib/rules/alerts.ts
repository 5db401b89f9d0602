import { mayEdit } from "@/lib/action-types/owners";
import { describeLapse } from "@/lib/gate/rule-words";
import type { Viewer } from "@/lib/people/standing";
import { healthOf } from "./health";
import { routeAlertsFor, type RouteAlerts } from "./route-alerts";
import { currentRulebook } from "./rulebook";

/** How many of a person's rules need their attention, and what is up with the most pressing. */
export interface Alerts {
  count: number;
  first?: { name: string; why: string };
  routes?: RouteAlerts;
}

export async function alertsFor(viewer: Viewer): Promise<Alerts> {
  const [rules, routes] = await Promise.all([ruleAlertsFor(viewer), routeAlertsFor(viewer)]);
  return { ...rules, routes };
}

/** Admins answer for the rules that nobody else does. Every page asks this, so it reads little. */
async function ruleAlertsFor(viewer: Viewer): Promise<Alerts> {
  if (!mayEdit(viewer, viewer.id)) return { count: 0 };
  const own = (await currentRulebook()).rules.filter(({ keepers }) =>
    keepers.length > 0 ? keepers.some(({ id }) => id === viewer.id) : mayEdit(viewer, null),
  );
  const ailing = (await healthOf(own)).filter(({ group }) => group === "attention");
  if (!ailing[0]) return { count: 0 };
  const { rule, state, strikes } = ailing[0];
  const why =
    state === "due" || state === "live" ? "its review is due" : describeLapse(state, rule, strikes);
  return { count: ailing.length, first: { name: rule.name, why } };
}
