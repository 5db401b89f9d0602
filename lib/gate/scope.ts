import type { Action, Facts } from "./action";
import { fieldsOf, type Definition } from "./action-type";
import { isObject } from "./json";
import { valueAt, withValueAt } from "./path";

/** What paths in sentences and conditions start from: `params.amount`, `facts.paid`, `target.id`. */
export type Scope = Action & { facts: Facts };

export function scopeOf({ action, facts }: { action: Action; facts: Facts }): Scope {
  return { ...action, facts };
}

export const secretMark = "(secret)";

/**
 * Where this scope's secrets are. A secret inside a list makes the whole list one, and the fact
 * that is a secret parameter's present value is as secret.
 */
export function secretPaths(type: Definition, scope: unknown): string[] {
  const paths = fieldsOf(type, ({ secret }) => secret).flatMap(([path, { before }]) => [
    path,
    before ?? path.replace(/^params\./, "facts."),
  ]);
  const reached = paths.map((path) => {
    const steps = path.split(".");
    const holder = steps.findIndex((_, depth) => !isObject(valueAt(scope, steps.slice(0, depth))));
    return (holder < 0 ? steps : steps.slice(0, holder)).join(".");
  });
  return [...new Set(reached)].filter((path) => valueAt(scope, path) !== undefined);
}

export function withoutSecrets<Root>(type: Definition, scope: Root): Root {
  return secretPaths(type, scope).reduce(
    (rest, path) => withValueAt(rest, path, secretMark),
    scope,
  );
}
