import { mayEdit } from "@/lib/action-types/owners";
import type { Standing } from "@/lib/gate/authority";
import type { Rule } from "@/lib/gate/rule";
import { describeLapse } from "@/lib/gate/rule-words";
import type { Viewer } from "@/lib/people/standing";
import { healthOf, type Health } from "./health";
import { currentRulebook } from "./rulebook";

/** How many of a person's rules need their attention, and what is up with the most pressing. */
export interface RuleAlerts {
  count: number;
  first?: { name: string; why: string };
}

/** Admins answer for the rules that nobody else does. */
export function answersForRule(person: Standing, { keepers }: Rule): boolean {
  return keepers.length > 0
    ? keepers.some(({ id }) => id === person.id)
    : person.roles.includes("admin");
}

export const regressionWords = {
  profile: "the agent's profile or key has changed since the rule was pinned to it",
  incident: "it has stopped after a severe incident",
};

export function whyAiling({ rule, state, strikes, lostAgents, regression }: Health): string {
  if (state === "stopped" && regression === "incident") return regressionWords.incident;
  if (state !== "live" && state !== "due") return describeLapse(state, rule, strikes);
  return [
    regression && regressionWords[regression],
    state === "due" && "its review is due",
    lostAgents.length > 0 && `its owner does not own ${lostAgents.join(", ")}`,
  ]
    .filter(Boolean)
    .join(", and ");
}

/** Every page asks this, so it reads little. */
export async function ruleAlertsFor(viewer: Viewer): Promise<RuleAlerts> {
  if (!mayEdit(viewer, viewer.id)) return { count: 0 };
  const own = (await currentRulebook()).rules.filter((rule) => answersForRule(viewer, rule));
  const ailing = (await healthOf(own)).filter(({ group }) => group === "attention");
  const [first] = ailing;
  return { count: ailing.length, first: first && { name: first.rule.name, why: whyAiling(first) } };
}
