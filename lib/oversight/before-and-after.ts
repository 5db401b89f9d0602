import { isObject } from "@/lib/gate/json";
import { secretMark } from "@/lib/gate/secrets";
import type { Lookup, Told } from "./change-words";

/** A side is absent where the part was not set. */
export interface Altered {
  part: string;
  before?: string;
  after?: string;
}

/** A connector's header may have been given a key by mistake, and a version cannot be erased. */
const isHeader = (path: string): boolean =>
  /^((run|facts|dryRun|draft|lookup)\.)?headers\./.test(path);

/** `teamIds` reads "teams". A longer path is as its definition spells it. */
const labelOf = (path: string): string =>
  path.includes(".")
    ? path
    : path.replace(/Id(?=s?$)/, "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

function leavesOf(value: unknown, path: string[] = []): [string, unknown][] {
  if (value === null || value === undefined) return [];
  const isLeaf = Array.isArray(value) ? !value.some(isObject) : typeof value !== "object";
  if (isLeaf) return [[path.join("."), value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

/** Each part that differs, with names in place of ids. */
export function alterationsOf({ before, after }: Told, name: Lookup["name"]): Altered[] {
  function show(value: unknown): string {
    if (Array.isArray(value)) return value.map(show).join(", ") || "none";
    if (typeof value === "boolean") return value ? "yes" : "no";
    return typeof value === "string" ? name(value) : JSON.stringify(value);
  }
  const [old, next] = [new Map(leavesOf(before)), new Map(leavesOf(after))];
  return [...new Set([...next.keys(), ...old.keys()])]
    .filter((path) => JSON.stringify(old.get(path)) !== JSON.stringify(next.get(path)))
    .map((path) => {
      const side = (value: unknown): string | undefined =>
        value === undefined ? undefined : isHeader(path) ? secretMark : show(value);
      return { part: labelOf(path), before: side(old.get(path)), after: side(next.get(path)) };
    });
}
