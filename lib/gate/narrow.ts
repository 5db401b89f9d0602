import { fieldsOf, nameOf, type Definition, type Field } from "./action-type";
import { decimalOf } from "./decimal";
import { differences } from "./differences";
import { canonical, type Json, type JsonObject } from "./json";
import { currencyOf } from "./money";
import { valueAt, withValueAt } from "./path";
import type { Scope } from "./scope";
import { readAmount, typedAmount } from "./typed-value";

/** What a reviewer asks for: amounts as typed, and for lists the positions of the items to keep. */
export interface Narrowing {
  lower?: Record<string, string>;
  keep?: Record<string, number[]>;
}

const notNarrowable = (type: Definition, path: string): string =>
  `${nameOf(type, path)} cannot be narrowed. Use Edit to ask for another value.`;

/** The fields that can be made less than they are. */
export function narrowable(type: Definition, scope: unknown): [path: string, field: Field][] {
  return fieldsOf(type, ({ narrow }) => narrow).filter(([path, { narrow }]) => {
    const value = valueAt(scope, path);
    return narrow === "lower" ? decimalOf(value)?.gt(0) : Array.isArray(value) && value.length > 1;
  });
}

/** The params that a reviewer's request gives, once they are proved to be less. */
export function narrowed(
  type: Definition,
  offer: Scope,
  { lower = {}, keep = {} }: Narrowing,
): { params: JsonObject } | { problem: string } {
  const stray = Object.keys({ ...lower, ...keep }).find((path) => !type.fields?.[path]?.narrow);
  if (stray) return { problem: notNarrowable(type, stray) };
  let next = offer;
  for (const [path, text] of Object.entries(lower)) {
    const was = valueAt(offer, path);
    const field = type.fields?.[path] ?? {};
    const reading = readAmount(text, was, currencyOf(field, offer));
    if ("problem" in reading) return { problem: `${nameOf(type, path)} ${reading.problem}.` };
    const isCount = field.show !== "money" && /^\d+$/.test(typedAmount(was));
    if (isCount && !Number.isInteger(Number(reading.value)))
      return { problem: `${nameOf(type, path)} must be a whole number.` };
    if (!decimalOf(was)?.eq(decimalOf(reading.value) ?? 0))
      next = withValueAt(next, path, reading.value);
  }
  for (const [path, positions] of Object.entries(keep)) {
    const [list, kept] = [valueAt(offer, path), new Set(positions)];
    if (Array.isArray(list))
      next = withValueAt(
        next,
        path,
        list.filter((_, index) => kept.has(index)),
      );
  }
  const problem = whyNotLess(type, offer, next);
  return problem ? { problem } : { params: next.params };
}

/** The proof: something changed, and each change is a narrowable field made smaller. */
export function whyNotLess(type: Definition, before: object, after: object): string | undefined {
  const changes = differences(before, after);
  if (changes.length === 0)
    return "Nothing is less than before yet. Lower a value or untick an item.";
  for (const { path, before: was, after: now } of changes) {
    // A key with a dot in it has the same path as a nested field, and is not that field.
    const narrow =
      valueAt(before, path) === was && path.startsWith("params.") && type.fields?.[path]?.narrow;
    const name = nameOf(type, path);
    if (!narrow) return notNarrowable(type, path);
    if (narrow === "lower" && !isLower(was, now))
      return `${name} must be above zero and below what was asked.`;
    if (narrow === "subset" && !isSubset(was, now))
      return `${name} must keep at least one item, and gain none.`;
  }
  return undefined;
}

// Zero and the empty list are refused, since many tools read them as "no limit" and "everyone".
function isLower(was: unknown, now: unknown): boolean {
  const [old, next] = [decimalOf(was), decimalOf(now)];
  return (
    typeof was === typeof now &&
    old !== undefined &&
    next !== undefined &&
    next.gt(0) &&
    next.lt(old)
  );
}

/** In the same order, and with no item more often than before. */
function isSubset(was: unknown, now: unknown): boolean {
  if (!Array.isArray(was) || !Array.isArray(now) || now.length === 0) return false;
  const wanted = (now as Json[]).map((item) => canonical(item));
  let found = 0;
  for (const item of was) if (canonical(item) === wanted[found]) found++;
  return found === wanted.length;
}
