import { beforePathOf, fieldsOf, type Definition } from "./action-type";
import type { Condition } from "./condition-words";
import { isObject, type Json } from "./json";
import { child, overlaps } from "./path";

export const secretMark = "(secret)";

/** A field that is a secret or, if not `whole`, a list whose items hold some. */
export interface Secret {
  steps: string[];
  whole: boolean;
}

/** The fact that is a secret parameter's present value is as secret. */
function pathsOf(type: Definition): string[] {
  return fieldsOf(type, ({ secret }) => secret).flatMap(([path]) =>
    path.startsWith("params.") ? [path, beforePathOf(type, path.split(".")).join(".")] : [path],
  );
}

/** Whether a path leads to a secret, into one, or to what holds one, at any place in a list. */
export function touchesSecret(type: Definition, path: string): boolean {
  const unnumbered = (steps: string): string => steps.replace(/\.\d+(?=\.|$)/g, "");
  return pathsOf(type).some((secret) => overlaps(unnumbered(secret), unnumbered(path)));
}

/** The keys by which a path can go on from here: `db.password` may be one key, or two. */
function waysOn(holder: Json, rest: string[]): [key: string, rest: string[]][] {
  return rest
    .map((_, last): [string, string[]] => [rest.slice(0, last + 1).join("."), rest.slice(last + 1)])
    .filter(([key]) => child(holder, key) !== undefined);
}

/** Whatever stands where the path expected more structure may hold the secret, so it is one. */
function masked(value: Json, rest: string[]): Json {
  if (rest.length === 0 || typeof value !== "object") return secretMark;
  if (value === null) return value;
  if (Array.isArray(value)) {
    const inItem = /^\d+$/.test(rest[0] ?? "") ? rest.slice(1) : rest;
    return value.map((item) => masked(item, inItem));
  }
  return waysOn(value, rest).reduce(
    (copy, [key, more]) => ({ ...copy, [key]: masked(copy[key] ?? null, more) }),
    value,
  );
}

export function withoutSecrets<Root>(type: Definition, scope: Root): Root {
  return pathsOf(type).reduce((rest, path) => masked(rest, path.split(".")), scope as Json) as Root;
}

export function secretsIn(type: Definition, scope: unknown): Secret[] {
  function from(value: Json, steps: string[], rest: string[]): Secret[] {
    if (rest.length === 0) return [{ steps, whole: true }];
    if (!isObject(value)) return value === null ? [] : [{ steps, whole: !Array.isArray(value) }];
    return waysOn(value, rest).flatMap(([key, more]) =>
      from(value[key] ?? null, [...steps, key], more),
    );
  }
  return [...new Set(pathsOf(type))].flatMap((path) => from(scope as Json, [], path.split(".")));
}

/** One definition that keeps the secrets of all. */
export function withSecretsOf<Type extends Definition>(type: Type, others: Definition[]): Type {
  const fields = { ...type.fields };
  for (const path of others.flatMap(pathsOf)) fields[path] = { ...fields[path], secret: true };
  return { ...type, fields };
}

/** The secrets that a later version has and this one lacks, as a definition, if there are any. */
export function secretsAdded(type: Definition, later: Definition): Definition | undefined {
  const known = pathsOf(type);
  const added = pathsOf(later).filter((path) => !known.includes(path));
  const fields = Object.fromEntries(added.map((path) => [path, { secret: true }]));
  return added.length > 0 ? { type: type.type, fields } : undefined;
}

/** A condition fit to show. What a secret is compared with may be the secret. */
export function discreet(type: Definition, condition: Condition): Condition {
  const { field, item, op } = condition;
  const hidden = op !== "exists" && touchesSecret(type, item ? `${field}.${item}` : field);
  return hidden ? { ...condition, value: secretMark } : condition;
}
