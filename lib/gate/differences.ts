import { canonical, isObject } from "./json";
import { child } from "./path";

export interface Difference {
  path: string;
  before: unknown;
  after: unknown;
}

/** A path stops growing, or one long key would be repeated for everything under it. */
function extended(path: string, key: string): string {
  return path.length > 300 ? path : path ? `${path}.${key}` : key;
}

/** Each place where two values differ. Objects are compared key by key; lists as a whole. */
export function differences(before: unknown, after: unknown, path = ""): Difference[] {
  if (isObject(before) && isObject(after)) {
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
      differences(child(before, key), child(after, key), extended(path, key)),
    );
  }
  const same =
    before === after ||
    (Array.isArray(before) && Array.isArray(after) && canonical(before) === canonical(after));
  return same ? [] : [{ path, before, after }];
}

export function brief(text: string): string {
  return text.length > 60 ? `${text.slice(0, 59).toWellFormed()}…` : text;
}

function show(value: unknown): string {
  if (value === undefined) return "absent";
  const text = canonical(value);
  return Array.isArray(value) && text.length > 60 ? `${value.length} items` : brief(text);
}

/** A few of many things, for a message: "a, b, c, and 4 more". */
export function listed<T>(things: T[], say: (thing: T) => string): string {
  const rest = things.length > 3 ? [`and ${things.length - 3} more`] : [];
  return [...things.slice(0, 3).map(say), ...rest].join(", ");
}

/** As in "version 7 → 8". */
export function describeDifferences(found: Difference[]): string {
  return listed(
    found,
    ({ path, before, after }) => `${brief(path)} ${show(before)} → ${show(after)}`,
  );
}
