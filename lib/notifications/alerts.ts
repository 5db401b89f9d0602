import { lostInterval } from "@/lib/agents/lost-interval";
import type { Viewer } from "@/lib/people/standing";
import { logTrouble } from "@/lib/platform/log-trouble";
import { runtime } from "@/lib/platform/runtime";
import { regressionsOf } from "@/lib/proposals/regressions";
import { regressionWords, ruleAlertsFor, type RuleAlerts } from "@/lib/rules/alerts";
import { routeAlertsFor, type RouteAlerts } from "@/lib/rules/route-alerts";
import { currentRulebook } from "@/lib/rules/rulebook";
import { isAdmin } from "./notice";

/** What every page tells this person is amiss. */
export interface Alerts extends RuleAlerts {
  routes?: RouteAlerts;
  failingChannels?: number;
  restored?: boolean;
  log?: "unsound" | "stalled";
}

/** The rules' alerts, with what changed about an agent where this person may know it. */
async function withChange(viewer: Viewer): Promise<RuleAlerts> {
  const { count, first } = await ruleAlertsFor(viewer);
  if (first?.why !== regressionWords.profile) return { count, first };
  const rules = (await currentRulebook()).rules.filter(({ name }) => name === first.name);
  const [{ why } = first] = (await regressionsOf(viewer, rules)).values();
  return { count, first: { ...first, why } };
}

export async function alertsFor(viewer: Viewer): Promise<Alerts> {
  const [rules, routes, failing, lost, log] = await Promise.all([
    withChange(viewer),
    routeAlertsFor(viewer),
    isAdmin(viewer) &&
      runtime().db.channel.count({ where: { enabled: true, problem: { not: null } } }),
    lostInterval(),
    isAdmin(viewer) || viewer.roles.includes("auditor") ? logTrouble() : undefined,
  ]);
  return {
    ...{ ...rules, routes, failingChannels: failing || undefined, restored: lost && true },
    log: log?.problem ? "unsound" : log?.stalled ? "stalled" : undefined,
  };
}
