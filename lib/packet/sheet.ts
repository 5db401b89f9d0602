import type { Action, Facts } from "@/lib/gate/action";
import type { Definition, Field } from "@/lib/gate/action-type";
import { evaluate, type Truth } from "@/lib/gate/condition";
import { describeCondition } from "@/lib/gate/condition-words";
import { isObject, type Json } from "@/lib/gate/json";
import { child, valueAt } from "@/lib/gate/path";
import { scopeOf, secretPaths, withoutSecrets, type Scope } from "@/lib/gate/scope";
import { fill, sentenceParts, type Part } from "@/lib/gate/sentence";
import { lookAlikesIn, type LookAlike } from "./look-alikes";
import { viewOf, type View } from "./views";

/** One row of a packet. Its value is in the sheet's `json`, at `steps`. */
export type Artifact = View & {
  steps: string[];
  name: string;
  field: Field;
  /** For a fact: it is already drawn, as the old side of a parameter. */
  drawnAbove?: boolean;
  /** For a default: what the schema says the tool will use, as JSON. */
  assumed?: string;
};

/** An action and its facts as a reviewer reads them. It holds no secret. */
export interface Sheet {
  type: Omit<Definition, "schema">;
  action: Omit<Action, "params">;
  sentence: Part[];
  doesNot?: Part[];
  /** The scope as text, because React drops some keys of objects in transit. */
  json: string;
  params: Artifact[];
  facts: Artifact[];
  conditions: { text: string; truth: Truth }[];
  lookAlikes: LookAlike[];
}

export interface SheetOptions {
  /** Other versions of the type, whose secrets are kept too. */
  alsoSecret?: Definition[];
  /** Addresses and domains that a look-alike might pass for. */
  familiar?: unknown;
}

/** An object with more fields than this is one row, which folds. */
const mostRows = 200;

/** One definition that keeps the secrets of all. */
export function withSecretsOf<Type extends Definition>(type: Type, others: Definition[]): Type {
  const fields = { ...type.fields };
  for (const [path, { secret, before }] of others.flatMap((other) =>
    Object.entries(other.fields ?? {}),
  )) {
    if (!secret) continue;
    fields[path] = { ...fields[path], secret };
    if (before) fields[before] = { ...fields[before], secret };
  }
  return { ...type, fields };
}

export function buildSheet(
  described: Definition,
  request: { action: Action; facts: Facts },
  { alsoSecret = [], familiar }: SheetOptions = {},
): Sheet {
  const { schema, ...definition } = withSecretsOf(described, alsoSecret);
  // A compiled type also holds a function, which cannot go to the browser.
  const type = JSON.parse(JSON.stringify(definition)) as Sheet["type"];
  const whole = scopeOf(request);
  const scope = withoutSecrets(type, whole);
  const secrets = secretPaths(type, whole);
  const { params, facts, ...action } = scope;

  const paramRows = rowsOf(type, scope, secrets, "params");
  const drawn = paramRows
    .filter(({ view }) => view === "diff" || view === "change")
    .map((row) => pathOfBefore(row).join("."));
  return {
    type,
    action,
    sentence: sentenceParts(type, scope),
    doesNot: type.doesNot === undefined ? undefined : fill(type.doesNot, type, scope),
    json: JSON.stringify(scope),
    params: [...paramRows, ...defaultsOf(schema, type, scope)],
    facts: rowsOf(type, scope, secrets, "facts").map((row) => ({
      ...row,
      drawnAbove: drawn.includes(row.steps.join(".")),
    })),
    conditions: (type.requires ?? []).map((condition) => ({
      text: describeCondition(condition, (path) => `“${type.fields?.[path]?.name ?? path}”`),
      truth: evaluate(condition, whole),
    })),
    lookAlikes: lookAlikesIn([params, action.target], [facts, familiar]).slice(0, 20),
  };
}

function pathOfBefore({ steps, field }: Pick<Artifact, "steps" | "field">): string[] {
  return field.before?.split(".") ?? ["facts", ...steps.slice(1)];
}

/** Every field under `root`: the described ones first, in the type's order, then the others. */
function rowsOf(
  type: Definition,
  scope: Scope,
  secrets: string[],
  root: "params" | "facts",
): Artifact[] {
  const named = [...Object.keys(type.fields ?? {}), ...secrets];
  // A key with a dot in it is not the nested field that has the same path.
  const pathOf = (steps: string[]): string =>
    steps.some((step) => step.includes(".")) ? "" : steps.join(".");

  function rows(steps: string[], value: Json): Artifact[] {
    const path = pathOf(steps);
    const field = type.fields?.[path] ?? {};
    const row = { steps, field, name: field.name ?? (steps.slice(1).join(".") || `all ${root}`) };
    if (secrets.includes(path)) return [{ ...row, view: "secret" }];
    const inside = named.filter((one) => one.startsWith(`${path}.`));
    // A secret, a label or a recheck needs a row of its own, whatever display its parent has.
    const special = inside.some((one) => secrets.includes(one) || type.fields?.[one]?.change);
    const opens = steps.length === 1 || special || (!field.show && inside.length > 0);
    if (!opens || !isObject(value)) {
      const before = root === "params" ? valueAt(scope, pathOfBefore(row)) : undefined;
      return [{ ...row, ...viewOf(steps.at(-1) ?? "", value, field, before) }];
    }
    const keys = Object.keys(value);
    const crowded = keys.length > mostRows;
    const apart = crowded
      ? [...new Set(inside.map((one) => one.split(".")[steps.length] ?? ""))]
      : keys;
    const inner = apart.flatMap((key) => {
      const item = child(value, key);
      return item === undefined ? [] : rows([...steps, key], item);
    });
    return crowded || (keys.length === 0 && steps.length > 1)
      ? [...inner, { ...row, view: "text" }]
      : inner;
  }

  const place = ({ steps }: Artifact): number => named.indexOf(pathOf(steps)) + 1 || Infinity;
  return rows([root], scope[root]).sort((a, b) => place(a) - place(b) || 0);
}

/** Countersign adds nothing to an action, but its tool may: the reviewer should know what. */
function defaultsOf(schema: Json | undefined, type: Definition, { params }: Scope): Artifact[] {
  function under(node: Json | undefined, value: Json | undefined, steps: string[]): Artifact[] {
    if (value !== undefined) {
      const properties = child(node, "properties");
      if (!isObject(value) || !isObject(properties)) return [];
      return Object.entries(properties).flatMap(([key, inner]) =>
        under(inner, child(value, key), [...steps, key]),
      );
    }
    const assumed = child(node, "default");
    const field = type.fields?.[steps.join(".")] ?? {};
    if (assumed === undefined) return [];
    const name = field.name ?? steps.slice(1).join(".");
    return [
      {
        steps,
        field: {},
        name,
        view: "default",
        assumed: JSON.stringify(field.secret ? "(secret)" : assumed),
      },
    ];
  }
  return under(schema, params, ["params"]);
}
