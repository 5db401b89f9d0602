import { fieldsOf, without, type Definition, type Field } from "./action-type";
import type { Condition } from "./condition-words";
import { isDecimal } from "./decimal";
import { isObject, type Json } from "./json";
import { keyOf } from "./key";
import { isWithin, overlaps, valueAt } from "./path";
import type { RuleDefinition } from "./rule";
import type { Scope } from "./scope";
import { secretMark, secretsIn, withoutSecrets } from "./secrets";

const longestText = 200;
const mostItems = 50;
const mostKeys = 30;
const mostConditions = 90;
export const plainKey = /^[^\s.{}*[\]\p{C}]{1,60}$/u;

/** A name, a number or an id. More people can read a rule than a proposal, so prose stays out of it. */
export function isPlain(value: Json, { show }: Field = {}): boolean {
  if (typeof value !== "string") return typeof value !== "object" || value === null;
  const text = show === "command" ? value.replace(/(?<=\S) (?=\S)/g, "_") : value;
  return text.length <= longestText && !/[\s\p{C}]/u.test(text);
}

const exactly = (field: string, value: Json): Condition => ({
  field,
  op: "fingerprint",
  value: keyOf(value),
});

/**
 * A match for this action and no wider, but for a lower amount or a shorter list where its type
 * lets a reviewer narrow it. A secret may be anything, since a rule would give it away.
 */
export function pinnedTo(
  scope: Scope,
  type: Definition,
): Pick<RuleDefinition, "type" | "environment" | "when" | "onlyParams"> {
  const { params, target } = without(type, scope, "label");
  const secrets = secretsIn(type, scope).map(({ steps }) => steps.join("."));
  const labels = fieldsOf(type, ({ change }) => change === "label").map(([path]) => path);

  function conditionsOn(field: string, value: Json, depth: number): Condition[] {
    const { narrow, show } = type.fields?.[field] ?? {};
    const holdsSecret = secrets.some((secret) => overlaps(secret, field));
    if (isObject(value) && !secrets.includes(field)) {
      const entries = Object.entries(value);
      const opens = holdsSecret || labels.some((label) => isWithin(label, field));
      const small =
        entries.length <= mostKeys && depth > 0 && (entries.length > 0 || field === "params");
      if ((small || opens) && entries.every(([key]) => plainKey.test(key))) {
        return entries.flatMap(([key, inner]) => conditionsOn(`${field}.${key}`, inner, depth - 1));
      }
    }
    if (holdsSecret) {
      const masked = valueAt(withoutSecrets(type, scope), field) ?? null;
      return [masked === secretMark ? { field, op: "exists" } : exactly(field, masked)];
    }
    if (isPlain(value, { show }))
      return [{ field, op: narrow === "lower" && isDecimal(value) ? "lte" : "eq", value }];
    const listed =
      narrow === "subset" &&
      Array.isArray(value) &&
      value.length <= mostItems &&
      value.every((item) => isPlain(item));
    if (!listed) return [exactly(field, value)];
    return [
      { field, each: "every", op: "in", value },
      { field: `${field}.length`, op: "lte", value: value.length },
    ];
  }

  const [onParams = []] = [3, 1, 0]
    .map((depth) => conditionsOn("params", params, depth))
    .filter(({ length }) => length <= mostConditions);
  const currencies = fieldsOf(type, ({ currency }) => currency?.startsWith("facts.")).map(
    ([, field]) => field.currency ?? "",
  );
  const around = [
    ...(target ? ["target.type"] : []),
    "target.id",
    "onBehalfOf",
    ...new Set(currencies),
  ];
  const paths = onParams.map(({ field }) => field);
  return {
    type: scope.type,
    environment: scope.environment,
    when: [
      ...around.flatMap((field): Condition[] => {
        const value = valueAt(scope, field);
        return value === undefined
          ? [{ field, op: "exists", value: false }]
          : conditionsOn(field, value, 0);
      }),
      ...onParams,
    ],
    onlyParams: paths.filter(
      (path) => !paths.some((outer) => outer !== path && isWithin(path, outer)),
    ),
  };
}
