import { nameOf, type Definition } from "@/lib/gate/action-type";
import { isObject, type Json, type JsonObject } from "@/lib/gate/json";
import { child, valueAt } from "@/lib/gate/path";
import { secretMark } from "@/lib/gate/secrets";
import type { Artifact } from "./artifacts";

/** A schema and those that it includes through a local `$ref` or `allOf`. */
function expanded(
  root: Json | undefined,
  node: Json | undefined,
  found = new Set<JsonObject>(),
): JsonObject[] {
  if (isObject(node) && !found.has(node)) {
    found.add(node);
    const { $ref, allOf } = node;
    const referred =
      typeof $ref === "string" && $ref.startsWith("#")
        ? [valueAt(root, $ref.split("/").slice(1))]
        : [];
    for (const inner of [...referred, ...(Array.isArray(allOf) ? allOf : [])])
      expanded(root, inner, found);
  }
  return [...found];
}

/** Countersign adds nothing to an action, but its tool may: the reviewer should know what. */
export function defaultsOf(type: Definition, params: JsonObject): Artifact[] {
  // The items of a list share their steps, so a default that many of them leave out is one row.
  const found = new Map<string, Artifact>();

  function visit(node: Json | undefined, value: Json | undefined, steps: string[]): void {
    for (const { default: assumed, properties, items } of expanded(type.schema, node)) {
      if (value === undefined && assumed !== undefined) {
        const path = steps.join(".");
        const shown = JSON.stringify(type.fields?.[path]?.secret ? secretMark : assumed);
        found.set(path, {
          steps,
          field: {},
          name: nameOf(type, path),
          view: "default",
          assumed: shown,
        });
      } else if (Array.isArray(value) && items) {
        for (const item of value) visit(items, item, steps);
      } else if (isObject(value) && isObject(properties)) {
        for (const [key, inner] of Object.entries(properties))
          visit(inner, child(value, key), [...steps, key]);
      }
    }
  }
  visit(type.schema, params, ["params"]);
  return [...found.values()];
}
