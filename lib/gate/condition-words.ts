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

/** As in "is at most 400". */
export function describeComparison({ op, value, other }: Comparison): string {
  if (op === "exists") return value === false ? "is absent" : operatorWords.exists;
  const values = [value].flat().map((one) => (typeof one === "string" ? one : JSON.stringify(one)));
  return `${operatorWords[op]} ${other ?? values.join(", ")}`;
}

export function describeCondition(condition: Condition): string {
  const { field, each, item = "item" } = condition;
  return `${each ? `${each} ${item} of ${field}` : field} ${describeComparison(condition)}`;
}
