import { posix } from "node:path";
import type { Action } from "./action";
import type { Definition } from "./action-type";
import { canonical, isObject, type Json } from "./json";
import { valueAt } from "./path";

/** A param that says what an action is about, and its value in one spelling. */
type Identifier = [path: string, value: string];

const mostIdentifiers = 200;
/** A longer list counts as one identifier, instead of one for each item. */
const longestListed = 50;

const naming =
  /(^|_)(id|to|cc|bcc|recipient|email|address|path|file|filename|url|account|order|customer|user|channel)s?$/;
/** Prose, quantities, the sender, and ids that a retry would make anew. */
const notNaming =
  /(^|_)(subject|title|body|text|html|message|memo|note|comment|reason|content|description|summary|amount|price|total|count|quantity|qty|size|limit|from|sender|nonce|token|(request|call|trace|correlation|idempotency)_(id|key))$/;
const token = /^[^\s<>{}"]{1,500}$/;
const quantity = /^-?\d+\.\d+$|^\d{4}-\d\d-\d\d|^\d+(ms|s|m|h|d|%)$/;

/** One spelling for the ways in which an agent might rewrite an address, a path or a list. */
export function spelling(value: Json): string {
  if (Array.isArray(value)) return [...new Set(value.map(spelling))].sort().join("\n");
  if (typeof value !== "string") return canonical(value);
  const text = value.trim();
  if (text.includes("/")) return posix.normalize(text);
  return text.includes("@")
    ? text
        .slice(text.lastIndexOf("<") + 1)
        .replace(/>$/, "")
        .toLowerCase()
    : text;
}

/** Those known by their key go to `named`, and those that only look the part to `guessed`. */
function collect(
  value: Json,
  path: string,
  key: string,
  found: Record<"named" | "guessed", Identifier[]>,
): void {
  const name = key
    .slice(-100)
    .replace(/(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase();
  if (notNaming.test(name) && !isObject(value)) return;
  const isNamed = naming.test(name);

  function visit(inner: Json): void {
    if (Array.isArray(inner) && inner.length <= longestListed) inner.forEach(visit);
    else if (isObject(inner)) {
      for (const [next, item] of Object.entries(inner))
        collect(item, `${path}.${next.slice(0, 100)}`.slice(0, 300), next, found);
    } else if (isNamed || Array.isArray(inner)) {
      if (inner !== null && inner !== "" && typeof inner !== "boolean")
        found.named.push([path, spelling(inner)]);
    } else if (
      typeof inner === "string" &&
      token.test(inner) &&
      /[@/\\\d]/.test(inner) &&
      !quantity.test(inner)
    ) {
      found.guessed.push([path, spelling(inner)]);
    }
  }
  visit(value);
}

/** What an action without a target is about: its type's `identity`, or an address, a path, an id. */
export function identifiersOf(action: Action, { identity = [] }: Definition): Identifier[] {
  if (action.target) return [];
  if (identity.length > 0)
    return identity.map((path) => [path, spelling(valueAt(action, path) ?? null)]);
  const found = { named: [] as Identifier[], guessed: [] as Identifier[] };
  collect(action.params, "params", "", found);
  const byPath = ([a]: Identifier, [b]: Identifier): number => (a < b ? -1 : Number(a > b));
  return [...found.named.sort(byPath), ...found.guessed.sort(byPath)].slice(0, mostIdentifiers);
}
