import Big from "big.js";
import { mayEdit } from "@/lib/action-types/owners";
import type { Definition } from "@/lib/gate/action-type";
import { owns } from "@/lib/gate/authority";
import type { Spent } from "@/lib/gate/budget";
import { listOf, reviewDateOf, type Budget, type Rule } from "@/lib/gate/rule";
import { describeAmount, describeBudget, describeLapse, describeRule } from "@/lib/gate/rule-words";
import { namesOf } from "@/lib/people/names";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { regressionsOf, type Regression } from "@/lib/proposals/regressions";
import type { Catalogue } from "@/lib/rules/catalogue";
import type { Health } from "@/lib/rules/health";
import { usageOf } from "@/lib/rules/usage";

/** One limit of one budget. */
export interface Gauge {
  /** As in "$200.00 of amount in any 24 hours". */
  limit: string;
  /** `part` runs from 0 to 1. A budget for each target has no one figure. */
  left?: { amount: string; part: number };
}

export interface RuleSummary
  extends Pick<Rule, "name" | "effect" | "version">, Pick<Health, "state" | "group"> {
  sentence: string;
  /** Why it is not in force, as in "it has expired". */
  lapse?: string;
  /** Agents for which it allows nothing, because its owner does not own them any more. */
  lostAgents: string[];
  regression?: Regression & { mayOpenRung: boolean };
  owner?: string;
  uses: number;
  gauges: Gauge[];
  reviewBy?: string;
  expires?: string;
  editable: boolean;
}

/** However many rules these are, it takes the same few queries. */
export async function summarise(catalogue: Catalogue, shown: Health[]): Promise<RuleSummary[]> {
  const rules = shown.map(({ rule }) => rule);
  // A grant that ran out unused returns its share once that is recorded.
  await catchUpOverdue(20);
  const person = catalogue.viewer.kind === "person" ? catalogue.viewer : undefined;
  const [usage, names, regressions] = await Promise.all([
    usageOf(rules),
    namesOf(rules.map(({ ownerId }) => ownerId)),
    regressionsOf(person, rules),
  ]);
  const seesLadderOf = (name?: string): boolean =>
    catalogue.agents.some(
      (agent) =>
        agent.name === name && person && (owns(person, agent) || person.roles.includes("auditor")),
    );
  return shown.map(({ rule, strikes, state, lostAgents, group }) => {
    const { name, effect, version, expires } = rule;
    const { uses = 0, spent = [] } = usage.get(rule.id) ?? {};
    const type = catalogue.typeOf(rule);
    const isInForce = state === "live" || state === "due";
    const regression = group === "retired" ? undefined : regressions.get(rule.id);
    return {
      ...{ name, effect, version, state, lostAgents, group, uses },
      sentence: describeRule(rule, type),
      lapse: isInForce ? undefined : describeLapse(state, rule, strikes),
      regression: regression && {
        ...regression,
        mayOpenRung: regression.earned && seesLadderOf(regression.proposal?.agent),
      },
      owner: names.get(rule.ownerId ?? ""),
      gauges: listOf(rule.budget).flatMap((budget, index) =>
        gaugesOf(budget, budget.each ? undefined : spent[index], rule, type),
      ),
      reviewBy: effect === "allow" ? reviewDateOf(rule).toISOString() : undefined,
      expires: expires && new Date(expires).toISOString(),
      editable: mayEdit(catalogue.viewer, rule.ownerId),
    };
  });
}

function gaugesOf(budget: Budget, spent: Spent | undefined, rule: Rule, type: Definition): Gauge[] {
  const { field = "", limit, uses } = budget;
  const gauge = (only: Budget, most: Big, used: Big, write: (left: Big) => string): Gauge => {
    const left = used.gt(most) ? new Big(0) : most.minus(used);
    return {
      limit: describeBudget(only, rule, type),
      left: spent && { amount: write(left), part: left.eq(0) ? 0 : left.div(most).toNumber() },
    };
  };
  return [
    limit !== undefined &&
      gauge({ ...budget, uses: undefined }, new Big(limit), new Big(spent?.sum ?? 0), (left) =>
        describeAmount(left.toFixed(), { field }, rule, type),
      ),
    uses !== undefined &&
      gauge({ ...budget, limit: undefined }, new Big(uses), new Big(spent?.uses ?? 0), (left) =>
        left.toNumber().toLocaleString("en"),
      ),
  ].filter((one) => one !== false);
}
