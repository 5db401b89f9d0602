import { fieldsOf, type Definition } from "./action-type";
import type { Condition } from "./condition-words";
import { isDecimal } from "./decimal";
import { listOf, type Match } from "./rule";

/** A field, or one field of every item of a list. */
export type Place = Pick<Condition, "field" | "each" | "item">;

/** A number that a rule sets a limit on, and where its currency is if it may be money. */
export interface Amount {
  place: Place;
  /** Whether the action type says that it is money. */
  isMoney: boolean;
  /** Absent if it is not money, or if its type fixes the currency. */
  currency?: Place;
  /** The conditions by which the rule says which currency it means. */
  pins: Condition[];
}

export const samePlace = (a: Place, b: Place): boolean => a.field === b.field && a.item === b.item;

const orderings: unknown[] = ["lt", "lte", "gt", "gte"];

/** Where a type describes no money, a key called `currency` beside a number is taken for its own. */
function guessedCurrency({ field, each, item }: Place, type: Definition): Place | undefined {
  if (field.endsWith(".length") || fieldsOf(type, (one) => one.currency).length > 0)
    return undefined;
  const beside = (path: string): string => path.replace(/[^.]*$/, "currency");
  return item ? { field, each, item: beside(item) } : { field: beside(field) };
}

export function amountAt(place: Place, { when = [] }: Match, type: Definition): Amount {
  const { field, item } = place;
  const described = type.fields?.[field];
  const code = described?.total === item ? described?.currency : undefined;
  const currency =
    code === undefined
      ? guessedCurrency(place, type)
      : code.includes(".")
        ? { field: code }
        : undefined;
  const pins = when.filter(
    (one) =>
      currency &&
      samePlace(one, currency) &&
      one.each !== "any" &&
      (one.op === "eq" || one.op === "in") &&
      one.value !== undefined,
  );
  return { place, isMoney: code !== undefined, currency, pins };
}

/** The amount that a condition compares with a fixed number, if it does. */
export function amountIn(condition: Condition, match: Match, type: Definition): Amount | undefined {
  if (!listOf(condition.value).some(isDecimal)) return undefined;
  const amount = amountAt(condition, match, type);
  return amount.isMoney || orderings.includes(condition.op) ? amount : undefined;
}

export const isCeiling = ({ op }: Condition, excluded: boolean): boolean =>
  excluded ? op === "gt" || op === "gte" : op === "lt" || op === "lte";

export const isFloor = (condition: Condition, excluded: boolean): boolean =>
  isCeiling(condition, !excluded);
