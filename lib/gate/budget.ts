import Big from "big.js";
import { later, secondsIn } from "./clocks";
import { decimalOf } from "./decimal";
import { valueAt } from "./path";
import { listOf, type Budget, type RuleDefinition } from "./rule";

/** One budget at one instant, for one target or for all. */
export interface Window extends Pick<Budget, "uses" | "limit"> {
  since: Date;
  target: string | null;
}

export interface Spent {
  uses: number;
  sum: string;
}

export function windowsOf(rule: RuleDefinition, now: Date, targetKey: string | null): Window[] {
  return listOf(rule.budget).map(({ uses, limit, per, each }) => ({
    uses,
    limit,
    since: per ? later(now, -(secondsIn(per) ?? 0)) : new Date(0),
    target: each ? targetKey : null,
  }));
}

/** A rule's budgets all add up the same field. */
export function budgetFieldOf({ budget }: RuleDefinition): string | undefined {
  return listOf(budget).find(({ field }) => field)?.field;
}

export function shareOf(rule: RuleDefinition, scope: unknown): string | null {
  const field = budgetFieldOf(rule);
  return (field && decimalOf(valueAt(scope, field))?.toFixed()) ?? null;
}

/** Which of a budget's two limits one more use would pass. */
export function overrun(
  { uses, limit }: Budget,
  spent: Spent,
  share: string | null,
): "uses" | "limit" | undefined {
  if (uses !== undefined && spent.uses + 1 > uses) return "uses";
  return limit !== undefined && new Big(spent.sum).plus(share ?? 0).gt(limit) ? "limit" : undefined;
}
