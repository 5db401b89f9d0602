import { fieldsOf, type Definition, type Field } from "./action-type";
import { plainAddress } from "./condition";
import { decimalOf } from "./decimal";
import type { Json } from "./json";
import { keyOf } from "./key";
import { currencyOf } from "./money";
import { child, isWithin, valueAt } from "./path";
import type { RuleDefinition } from "./rule";
import type { Scope } from "./scope";
import { touchesSecret } from "./secrets";

/** A destination, or an amount, that a person let one agent use in one environment. */
export interface ApprovedValue {
  key: string;
  /** Zero for a destination. */
  amount: string;
}

export interface Destination {
  path: string;
  key: string;
}

/** A path may lead through lists, as `params.rows.email` does. */
function valuesAt(value: Json | undefined, steps: string[]): Json[] {
  const [step, ...rest] = steps;
  if (Array.isArray(value) && !/^\d+$/.test(step ?? "")) {
    return value.flatMap((item) => valuesAt(item, steps));
  }
  if (value === undefined || value === null) return [];
  return step === undefined || typeof value !== "object"
    ? [value]
    : valuesAt(child(value, step), rest);
}

/** Only the case of one plain address is overlooked: anything looser could hide another. */
const spelled = (value: Json): Json =>
  typeof value === "string" && plainAddress.test(value) ? value.toLowerCase() : value;

export function destinationsOf(agentId: string, type: Definition, scope: Scope): Destination[] {
  return fieldsOf(type, ({ destination }) => destination).flatMap(([path]) =>
    valuesAt(scope as unknown as Json, path.split(".")).map((value) => ({
      path,
      key: keyOf(agentId, scope.environment, spelled(value)),
    })),
  );
}

/** Whether the rule itself says where this may go: to a list, a domain, a folder, or a fact. */
export function fixesDestination(
  { when = [] }: RuleDefinition,
  type: Definition,
  path: string,
): boolean {
  return when.some(({ field, each, item, op, other }) => {
    const place = item ? `${field}.${item}` : field;
    if (op === "fingerprint")
      return each !== "any" && isWithin(path, place) && !touchesSecret(type, path);
    const restricts = ["eq", "in", "domain", "under"].includes(op);
    return place === path && restricts && each !== "any" && (other?.startsWith("facts.") ?? true);
  });
}

export const isAmount = ({ show, narrow, secret }: Field): boolean =>
  !secret && (show === "money" || narrow === "lower");

/** Amounts are compared only with those of the same type, field and currency. */
export function amountKeyOf(agentId: string, type: Definition, scope: Scope, path: string): string {
  const field = type.fields?.[path] ?? {};
  const { currency = "" } = field;
  const unit = currencyOf(field, scope) ?? valueAt(scope, currency);
  return keyOf(agentId, scope.environment, type.type, path, unit);
}

export function approvedValuesOf(agentId: string, type: Definition, scope: Scope): ApprovedValue[] {
  const destinations = new Set(destinationsOf(agentId, type, scope).map(({ key }) => key));
  return [
    ...[...destinations].map((key) => ({ key, amount: "0" })),
    ...fieldsOf(type, isAmount).flatMap(([path]) => {
      const amount = decimalOf(valueAt(scope, path))?.toFixed();
      return amount ? { key: amountKeyOf(agentId, type, scope, path), amount } : [];
    }),
  ];
}
