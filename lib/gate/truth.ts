import { fieldsOf, type Definition } from "./action-type";
import { amountIn } from "./amounts";
import { isAmount } from "./approved-values";
import { evaluate, type Truth } from "./condition";
import type { Condition } from "./condition-words";
import { isDecimal } from "./decimal";
import { currencyOf } from "./money";
import { overlaps } from "./path";
import { literally, loosely } from "./readings";
import { listOf, type Match } from "./rule";
import type { Scope } from "./scope";
import { touchesSecret, withoutSecrets } from "./secrets";

type Check = (scope: Scope) => boolean;

/** An approval does not cover a label, so nothing may turn on one. */
export function labelIn({ field, other = field }: Condition, type: Definition): string | undefined {
  const labels = fieldsOf(type, ({ change }) => change === "label").map(([path]) => path);
  return labels.find((label) => overlaps(label, field) || overlaps(label, other));
}

/** The conditions that say in which currency this one is meant: itself, if it is one of them. */
export function pinsOf(condition: Condition, match: Match, type: Definition): Condition[] {
  const { when = [], unless = [] } = match;
  const isPin = [...when, ...unless].some((one) =>
    amountIn(one, match, type)?.pins.includes(condition),
  );
  return isPin ? [condition] : (amountIn(condition, match, type)?.pins ?? []);
}

/** In another currency, a limit is neither met nor missed. */
function currencyChecks(condition: Condition, pins: Condition[], type: Definition): Check[] {
  const checks = pins.map(
    (pin): Check =>
      (scope) =>
        evaluate(pin, scope) === true,
  );

  const [a, b] = [condition.field, condition.other ?? ""].map((path) => type.fields?.[path]);
  if (!a?.currency || !b?.currency) return checks;
  const sameUnit = Boolean(a.minorUnits) === Boolean(b.minorUnits);
  const sameCode: Check = (scope) =>
    a.currency === b.currency || (currencyOf(a, scope)?.code ?? "") === currencyOf(b, scope)?.code;
  return [...checks, (scope) => sameUnit && sameCode(scope)];
}

/**
 * How a rule evaluates a condition: as `evaluate` does, but with doubt wherever the answer could
 * mislead. A condition `protects` if its being false lets an action through.
 */
export function truthOf(
  condition: Condition,
  protects: boolean,
  pins: Condition[],
  type: Definition,
): (scope: Scope) => Truth {
  const { field, op, value, other } = condition;
  if (labelIn(condition, type)) return () => undefined;
  // A fingerprint leaves secrets out, or it could be used to guess them.
  if (op === "fingerprint" && touchesSecret(type, field)) {
    return (scope) => evaluate(condition, withoutSecrets(type, scope));
  }
  const checks = currencyChecks(condition, pins, type);
  const equates = ["eq", "ne", "in", "notIn"].includes(op);
  const hasText = other !== undefined || listOf(value).some((one) => typeof one === "string");
  const mayBeDigits = other !== undefined || listOf(value).some(isDecimal);
  const mayBeNoNumber = equates && hasText && mayBeDigits && !isAmount(type.fields?.[field] ?? {});
  const mayBeRespelled =
    protects && hasText && ["eq", "in", "domain", "under", "matches"].includes(op);

  return (scope) => {
    if (!checks.every((check) => check(scope))) return undefined;
    const truth = evaluate(condition, scope);
    if (truth === false && mayBeRespelled && evaluate(condition, scope, loosely)) return undefined;
    return mayBeNoNumber && evaluate(condition, scope, literally) !== truth ? undefined : truth;
  };
}
