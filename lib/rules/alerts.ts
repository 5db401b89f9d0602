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

export function whyAiling({ rule, state, strikes, lostAgents }: Health): string {
  if (state === "live") return `its owner does not own ${lostAgents.join(", ")}`;
  return state === "due" ? "its review is due" : describeLapse(state, rule, strikes);
}

/** Every page asks this, so it reads little. */
export async function ruleAlertsFor(viewer: Viewer): Promise<RuleAlerts> {
  if (!mayEdit(viewer, viewer.id)) return { count: 0 };
  const own = (await currentRulebook()).rules.filter((rule) => answersForRule(viewer, rule));
  const ailing = (await healthOf(own)).filter(({ group }) => group === "attention");
  const [first] = ailing;
  return { count: ailing.length, first: first && { name: first.rule.name, why: whyAiling(first) } };
}
