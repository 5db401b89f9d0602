import type { Definition } from "./action-type";
import { differences } from "./differences";
import type { JsonObject } from "./json";
import { child, valueAt } from "./path";

const mostFields = 10;
/** As a programmer would name a parameter, and unlike an address, a file or a number. */
const plainName = /^[a-z_]{1,40}\d?$/i;

const differ = (before: unknown, after: unknown): boolean => differences(before, after).length > 0;

/**
 * Where a reviewer changed the params, for an event. Events are never erased, and a key can be
 * content, so a path is one that an owner described, a plain top-level name, or just `params`.
 */
export function changedFields(type: Definition, before: JsonObject, after: JsonObject): string[] {
  const described = Object.keys(type.fields ?? {}).filter((path) =>
    differ(valueAt({ params: before }, path), valueAt({ params: after }, path)),
  );
  const hasPart = (path: string): boolean => described.some((one) => one.startsWith(`${path}.`));
  const others = Object.keys(before)
    .filter((key) => differ(child(before, key), child(after, key)))
    .filter((key) => !described.includes(`params.${key}`) && !hasPart(`params.${key}`))
    .map((key) => (plainName.test(key) ? `params.${key}` : "params"));
  return [...new Set([...described.filter((path) => !hasPart(path)), ...others])].slice(
    0,
    mostFields,
  );
}
