import type { Comparison, Condition } from "./condition-words";
import type { JsonObject } from "./json";
import { withValueAt } from "./path";

export const impacts = ["read", "reversible", "irreversible"] as const;
export type Impact = (typeof impacts)[number];

export const displays = [
  ...["text", "money", "time", "link", "list", "table", "code", "diff", "patch", "command"],
  ...["sender", "audience", "subject", "body", "html", "attachments"],
] as const;
export type Display = (typeof displays)[number];

/** How one field of `params` or `facts` behaves. With no entry, it is material and plain. */
export interface Field {
  /** What the packet calls it. */
  name?: string;
  show?: Display;
  /** For money and a table's total: a currency's code, or the path of one. */
  currency?: string;
  minorUnits?: boolean;
  /** For a table: the column to add up. */
  total?: string;
  /** The fact that is this parameter's present value, if its key is not the same. */
  before?: string;
  /** For an audience that is a rule: the fact that counts it. */
  size?: string;
  narrow?: "lower" | "subset";
  destination?: boolean;
  secret?: boolean;
  change?: "material" | "recheck" | "label";
  /** For a recheck: how far a time may move from the approved one. */
  within?: string;
  /** For a recheck: what must hold of the new value. */
  while?: Comparison;
}

/** An owner's description of one `type`. Durations are as typed: "15m", "4h". */
export interface Definition {
  type: string;
  consequence?: string;
  doesNot?: string;
  impact?: Impact;
  tags?: string[];
  reviewWithin?: string;
  grantFor?: string;
  recovery?: string;
  /** The destination that demands an action token, by the name that it checks. */
  audience?: string;
  /** The business policy that governs this action. */
  policy?: { name: string; version?: string; url?: string };
  schema?: JsonObject;
  requires?: Condition[];
  /** The params that say what an action without a target is about. */
  identity?: string[];
  /** What a rejection blocks unless the reviewer says otherwise. */
  block?: "subject" | "exact";
  fields?: Record<string, Field>;
}

/** One stored version of a definition. Version 0 is a type that nobody has described. */
export interface ActionType extends Definition {
  id: string | null;
  version: number;
  /** What the schema finds wrong with these params, naming the field. */
  violation: (params: JsonObject) => string | undefined;
}

export function undescribed(type: string): ActionType {
  return { type, id: null, version: 0, violation: () => undefined };
}

/** What nobody has called harmless is taken as irreversible. */
export const impactOf = ({ impact }: Definition): Impact => impact ?? "irreversible";

export function fieldsOf(
  { fields = {} }: Definition,
  which: (field: Field) => unknown,
): [path: string, field: Field][] {
  return Object.entries(fields).filter(([, field]) => which(field));
}

/** A field's name for people: its own, or its key. */
export function nameOf({ fields }: Definition, path: string): string {
  return fields?.[path]?.name ?? path.slice(path.indexOf(".") + 1);
}

/** Where a parameter's present value is: under the nearest `before`, or else at its own key. */
export function beforePathOf({ fields = {} }: Definition, steps: string[]): string[] {
  for (let depth = steps.length; depth > 1; depth--) {
    const before = fields[steps.slice(0, depth).join(".")]?.before;
    if (before) return [...before.split("."), ...steps.slice(depth)];
  }
  return ["facts", ...steps.slice(1)];
}

/** A copy without the fields of these kinds. */
export function without<Root>(type: Definition, root: Root, ...kinds: Field["change"][]): Root {
  const left = fieldsOf(type, ({ change }) => kinds.includes(change));
  return left.reduce((rest, [path]) => withValueAt(rest, path, undefined), root);
}
