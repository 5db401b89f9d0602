import type { Json } from "./json";

export const operatorWords = {
  eq: "is",
  ne: "is not",
  lt: "is less than",
  lte: "is at most",
  gt: "is more than",
  gte: "is at least",
  in: "is one of",
  notIn: "is none of",
  exists: "is present",
  domain: "is an address at",
  under: "is a path under",
  matches: "matches, as a whole,",
  fingerprint: "is exactly as pinned",
} as const;
export type Operator = keyof typeof operatorWords;

/** Against a fixed `value`, or the `other` field. */
export interface Comparison {
  op: Operator;
  value?: Json;
  other?: string;
}

export interface Condition extends Comparison {
  field: string;
  /** The field is a list, and the comparison is about its items, or one `item` field of them. */
  each?: "every" | "any";
  item?: string;
}

const asItIs = (path: string): string => path;

/** As in "is at most 400". `name` says what to call a field. */
export function describeComparison({ op, value, other }: Comparison, name = asItIs): string {
  if (op === "exists") return value === false ? "is absent" : operatorWords.exists;
  if (op === "eq" && other !== undefined) return `equals ${name(other)}`;
  const values = [value].flat().map((one) => (typeof one === "string" ? one : JSON.stringify(one)));
  // The start of a fingerprint is enough for a person to tell two apart.
  if (op === "fingerprint" && other === undefined)
    return `${operatorWords[op]} (fingerprint ${values.join().slice(0, 8)})`;
  return `${operatorWords[op]} ${other === undefined ? values.join(", ") : name(other)}`;
}

export function describeCondition(condition: Condition, name = asItIs): string {
  const { each, item = "item" } = condition;
  const field = name(condition.field);
  return `${each ? `${each} ${item} of ${field}` : field} ${describeComparison(condition, name)}`;
}
