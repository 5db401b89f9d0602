import { nameOf, without, type Definition } from "./action-type";
import {
  amountAt,
  amountIn,
  isCeiling,
  isFloor,
  samePlace,
  type Amount,
  type Place,
} from "./amounts";
import { budgetFieldOf } from "./budget";
import { evaluate, operandsOf } from "./condition";
import { describeCondition } from "./condition-words";
import { isDecimal, orderOf } from "./decimal";
import { isObject, type Json } from "./json";

import { isWithin, valueAt } from "./path";
import { listOf, type RuleDefinition } from "./rule";
import type { Scope } from "./scope";
import { discreet } from "./secrets";
import { compoundCommandIn } from "./shell";

type Check = (rule: RuleDefinition, type: Definition, scope: Scope) => string | undefined;

/** The numbers that a rule limits, in its conditions or its budget. A sum takes exactly one currency. */
function limitedAmounts(rule: RuleDefinition, type: Definition): Amount[] {
  const { when = [], unless = [] } = rule;
  const field = budgetFieldOf(rule);
  const summed = field ? [amountAt({ field }, rule, type)] : [];
  return [
    ...[...when, ...unless].flatMap((one) => amountIn(one, rule, type) ?? []),
    ...summed.map((one) => ({
      ...one,
      pins: one.pins.filter(({ value }) => listOf(value).length === 1),
    })),
  ];
}

const isUnpinned = ({ currency, pins }: Amount): boolean =>
  currency !== undefined && pins.length === 0;

export function unpinnedAmounts(rule: RuleDefinition, type: Definition): Amount[] {
  return limitedAmounts(rule, type).filter(isUnpinned);
}

const nameAt = (type: Definition, { field, item }: Place): string => item ?? nameOf(type, field);

const currency: Check = (rule, type, scope) => {
  const amounts = limitedAmounts(rule, type);
  const open = amounts
    .filter(isUnpinned)
    .find(
      ({ isMoney, currency }) =>
        isMoney || (currency && operandsOf(currency, scope).some((code) => code !== undefined)),
    );
  if (open) return `it limits ${nameAt(type, open.place)} without saying in which currency`;
  const [only = "*", ...more] = listOf(rule.type);
  if (more.length === 0 && !only.includes("*")) return undefined;
  // 5000 may be dollars in one type, and cents or dinars in another.
  const own = amounts.find(
    ({ place, isMoney, currency }) =>
      isMoney && (!currency || type.fields?.[place.field]?.minorUnits),
  );
  return (
    own &&
    `it is about several types, and this one has a unit of its own for ${nameAt(type, own.place)}`
  );
};

/** Money is never admitted below zero, and another number only if the rule gives it a floor. */
const negative: Check = (rule, type, scope) => {
  const conditions = [
    ...(rule.when ?? []).map((one) => [one, false] as const),
    ...(rule.unless ?? []).map((one) => [one, true] as const),
  ];
  const floored = (place: Place): boolean =>
    !amountAt(place, rule, type).isMoney &&
    conditions.some(([one, excluded]) => samePlace(one, place) && isFloor(one, excluded));
  const found = conditions.find(
    ([one, excluded]) =>
      isCeiling(one, excluded) &&
      operandsOf(one, scope).some((value) => (orderOf(value, 0) ?? 0) < 0) &&
      !floored(one),
  );
  return found && `${nameAt(type, found[0])} is negative, and a ceiling does not admit that`;
};

const uncountable: Check = (rule, type, scope) => {
  if (!scope.target && listOf(rule.budget).some(({ each }) => each)) {
    return "its budget is for each target, and this action has none";
  }
  const field = budgetFieldOf(rule);
  if (!field) return undefined;
  const value = valueAt(without(type, scope, "label", "recheck"), field);
  if (isDecimal(value) && Number(value) >= 0) return undefined;
  return `its budget adds up ${nameOf(type, field)}, which here is not a fixed number of zero or more`;
};

const otherParams: Check = ({ onlyParams }, type, scope) => {
  if (!onlyParams) return undefined;
  const isExtra = (value: Json, path: string): boolean =>
    !onlyParams.includes(path) &&
    (!isObject(value) ||
      (path !== "params" && !onlyParams.some((listed) => isWithin(listed, path))) ||
      Object.entries(value).some(
        ([key, inner]) => key.includes(".") || isExtra(inner, `${path}.${key}`),
      ));
  return isExtra(without(type, scope, "label").params, "params")
    ? "this action has a parameter that the rule does not list"
    : undefined;
};

const command: Check = (_, type, scope) => {
  const path = compoundCommandIn(type, scope);
  return (
    path &&
    `${nameOf(type, path).slice(0, 100)} is not one simple command: it has a chain, a substitution or a redirection`
  );
};

const unverified: Check = (_, type, scope) => {
  const open = type.requires?.find((condition) => evaluate(condition, scope) === undefined);
  return (
    open &&
    `the action requires that ${describeCondition(discreet(type, open))}, which cannot be checked`
  );
};

/** Why allowing this would be more than the rule's author meant, although its conditions hold. */
export const whyTooWide: Check = (...given) =>
  currency(...given) ??
  negative(...given) ??
  uncountable(...given) ??
  otherParams(...given) ??
  command(...given) ??
  unverified(...given);
