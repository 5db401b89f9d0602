import type { Rule } from "@/lib/gate/rule";
import { describeRule } from "@/lib/gate/rule-words";
import { namesOf } from "@/lib/people/names";
import type { Manager } from "@/lib/people/standing";
import { catalogueFor, type Catalogue } from "@/lib/rules/catalogue";
import { healthOf, type Health } from "@/lib/rules/health";
import { summarise, type RuleSummary } from "./rule-summary";

export interface RuleList {
  /** The first of each group, the most pressing first. */
  rules: RuleSummary[];
  /** How many the search found in each group. */
  counts: Record<Health["group"], number>;
}

export async function listRules(
  viewer: Manager,
  { search = "", perGroup = Infinity } = {},
): Promise<RuleList> {
  const catalogue = await catalogueFor(viewer);
  const all = await healthOf(catalogue.rules);
  const found = search.trim() ? await having(search, all, catalogue) : all;
  const counts = { attention: 0, inForce: 0, retired: 0 };
  const shown = found.filter(({ group }) => ++counts[group] <= perGroup);
  return { rules: await summarise(catalogue, shown), counts };
}

/** Those that have every word in their name, sentence, reason, effect, state or owner. */
async function having(search: string, all: Health[], catalogue: Catalogue): Promise<Health[]> {
  const names = await namesOf(catalogue.rules.map(({ ownerId }) => ownerId));
  const words = search.toLowerCase().split(/\s+/);
  const textsOf = (rule: Rule): unknown[] => [
    ...[rule.name, rule.effect, rule.reason, names.get(rule.ownerId ?? "")],
    describeRule(rule, catalogue.typeOf(rule)),
  ];
  return all.filter(({ rule, state }) => {
    const text = [state, ...textsOf(rule)].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
