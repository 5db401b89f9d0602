import { posix } from "node:path";
import { RE2JS } from "re2js";
import type { Comparison, Condition, Operator } from "./condition-words";
import { orderOf } from "./decimal";
import type { Json } from "./json";
import { keyOf } from "./key";
import { valueAt } from "./path";

/** Undefined means that it cannot be evaluated: a field is missing, or has the wrong type. */
export type Truth = boolean | undefined;

export const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

export function allOf(truths: Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}

export const anyOf = (truths: Truth[]): Truth => not(allOf(truths.map(not)));

function equal(actual: Json, wanted: Json): Truth {
  const order = orderOf(actual, wanted);
  if (order !== undefined) return order === 0;
  if (actual === null || wanted === null) return actual === wanted;
  return typeof actual === typeof wanted && typeof actual !== "object"
    ? actual === wanted
    : undefined;
}

const ordered =
  (accepts: (order: number) => boolean) =>
  (actual: Json, wanted: Json): Truth => {
    const order = orderOf(actual, wanted);
    return order === undefined ? undefined : accepts(order);
  };

const onText =
  (test: (actual: string, wanted: string) => Truth) =>
  (actual: Json, wanted: Json): Truth =>
    typeof actual === "string" && typeof wanted === "string" ? test(actual, wanted) : undefined;

const among = (actual: Json, list: Json): Truth =>
  Array.isArray(list) ? anyOf(list.map((item) => equal(actual, item))) : undefined;

/** One address and nothing else. A list or a display name could hide another. */
export const plainAddress = /^[\w.+'=-]+@[a-z\d.-]+$/i;

function hasDomain(address: string, domain: string): Truth {
  return plainAddress.test(address)
    ? address.toLowerCase().endsWith(`@${domain.toLowerCase()}`)
    : undefined;
}

function isUnder(path: string, folder: string): Truth {
  if (/[\\\0]/.test(path) || posix.isAbsolute(path) !== posix.isAbsolute(folder)) return undefined;
  const [inner, outer] = [posix.normalize(`${path}/`), posix.normalize(`${folder}/`)];
  const rest = outer === "./" ? inner : inner.startsWith(outer) && inner.slice(outer.length);
  return rest !== false && !rest.startsWith("../");
}

const patterns = new Map<string, RE2JS>();

/** RE2 takes linear time, whatever the pattern and the text. Throws if it is not a pattern. */
export function patternOf(source: string): RE2JS {
  const compiled = patterns.get(source) ?? RE2JS.compile(source);
  // An editor's preview compiles every half-typed pattern.
  if (patterns.size > 10_000) patterns.clear();
  patterns.set(source, compiled);
  return compiled;
}

/** What each operator is taken to mean. */
export type Reading = Record<Exclude<Operator, "exists">, (actual: Json, wanted: Json) => Truth>;

export const plainly: Reading = {
  eq: equal,
  ne: (actual, wanted) => not(equal(actual, wanted)),
  lt: ordered((order) => order < 0),
  lte: ordered((order) => order <= 0),
  gt: ordered((order) => order > 0),
  gte: ordered((order) => order >= 0),
  in: among,
  notIn: (actual, wanted) => not(among(actual, wanted)),
  domain: onText(hasDomain),
  under: onText(isUnder),
  matches: onText((actual, pattern) => patternOf(pattern).matches(actual)),
  fingerprint: (actual, wanted) => keyOf(actual) === wanted,
};

export function compare(
  actual: Json | undefined,
  { op, value, other }: Comparison,
  scope: unknown,
  reading = plainly,
): Truth {
  if (op === "exists") return (actual !== undefined) === (value ?? true);
  const wanted = other === undefined ? value : valueAt(scope, other);
  return actual === undefined || wanted === undefined ? undefined : reading[op](actual, wanted);
}

/** What a condition compares: its field's value, or that of each item. */
export function operandsOf(
  { field, each, item }: Pick<Condition, "field" | "each" | "item">,
  scope: unknown,
): (Json | undefined)[] {
  const actual = valueAt(scope, field);
  if (!each || !Array.isArray(actual)) return [actual];
  return item ? actual.map((one) => valueAt(one, item)) : actual;
}

/** The one evaluator of conditions, for action types, rules and routes. */
export function evaluate(condition: Condition, scope: unknown, reading = plainly): Truth {
  const actual = valueAt(scope, condition.field);
  if (!condition.each) return compare(actual, condition, scope, reading);
  if (!Array.isArray(actual)) return undefined;
  const truths = operandsOf(condition, scope).map((one) => compare(one, condition, scope, reading));
  return condition.each === "every" ? allOf(truths) : anyOf(truths);
}
