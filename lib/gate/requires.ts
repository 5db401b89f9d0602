import type { Definition } from "./action-type";
import { evaluate } from "./condition";
import { describeCondition } from "./condition-words";
import type { Scope } from "./scope";
import { discreet } from "./secrets";

/**
 * The first of a type's `requires` conditions that stands in the way, in words. One that cannot
 * be evaluated is for the reviewer to settle, unless it could be when they were shown it.
 */
export function unmetCondition(type: Definition, scope: Scope, shown = scope): string | undefined {
  const unmet = type.requires?.find((condition) => {
    const truth = evaluate(condition, scope);
    return truth === false || (truth === undefined && evaluate(condition, shown) !== undefined);
  });
  return unmet && describeCondition(discreet(type, unmet));
}
