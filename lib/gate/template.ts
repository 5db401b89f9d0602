import { isObject, type Json } from "./json";
import { valueAt } from "./path";

/** `{params.amount}`, or `{params.reason?}` for what may be absent. With a space in it, it is text. */
export const slot = /\{([^{}\s?]+)(\?)?\}/g;
const wholeSlot = new RegExp(`^${slot.source}$`);

/** A value does not suit the place where a template puts it. */
export class Unfit extends Error {}

/** The paths that the placeholders anywhere in a template name. */
export function pathsIn(template: unknown): string[] {
  if (typeof template === "string")
    return Array.from(template.matchAll(slot), ([, path = ""]) => path);
  return typeof template === "object" && template ? Object.values(template).flatMap(pathsIn) : [];
}

function valueFor(scope: unknown, path: string, optional: unknown): Json | undefined {
  const value = valueAt(scope, path);
  if (value === undefined && !optional) throw new Unfit(`${path} is missing`);
  return value;
}

/** Text with each placeholder replaced by what `place` makes of its value. A value is never searched for more. */
export function fillText(
  template: string,
  scope: unknown,
  place = (text: string, _path: string): string => text,
): string {
  return template.replace(slot, (_, path: string, optional: unknown) => {
    const value = valueFor(scope, path, optional);
    if (typeof value === "object") throw new Unfit(`${path} must be text, a number, true or false`);
    return place(String(value ?? ""), path);
  });
}

/** A placeholder that stands alone keeps its value's type, and is left out if that is absent. */
export function fillJson(template: Json, scope: unknown): Json | undefined {
  if (typeof template === "string") {
    const [, path, optional] = wholeSlot.exec(template) ?? [];
    return path ? valueFor(scope, path, optional) : fillText(template, scope);
  }
  if (Array.isArray(template))
    return template.map((item) => fillJson(item, scope)).filter((item) => item !== undefined);
  if (!isObject(template)) return template;
  const entries = Object.entries(template).map(
    ([key, inner]) => [key, fillJson(inner, scope)] as const,
  );
  return Object.fromEntries(
    entries.filter((entry): entry is [string, Json] => entry[1] !== undefined),
  );
}
