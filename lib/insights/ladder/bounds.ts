import { fieldsOf, nameOf, type Definition } from "@/lib/gate/action-type";
import { isAmount } from "@/lib/gate/approved-values";
import { day } from "@/lib/gate/clocks";
import type { Condition } from "@/lib/gate/condition-words";
import { isDecimal, orderOf, totalOf } from "@/lib/gate/decimal";
import type { Json } from "@/lib/gate/json";
import type { Budget, RuleDefinition } from "@/lib/gate/rule";
import { nameIn } from "@/lib/gate/rule-words";
import { inUsualCurrency, quantile, valueIn, type Call } from "./calls";

/** The largest tenth of amounts and lists stays with people. */
const usualShare = 0.9;
const mostChoices = 5;

export interface Bounds extends Pick<RuleDefinition, "when" | "onlyParams" | "budget"> {
  /** What may be anything: params and targets that differed too much to be limited, and the items of lists. */
  free: string[];
  /** Those of them that are commands, code or patches, which no evidence makes safe. */
  unbounded: string[];
}

const byValue = (a: Json, b: Json): number => orderOf(a, b) ?? 0;

/** A number that the type does not call an amount. An id says which, and not how much. */
function isQuantity(calls: Call[], type: Definition, path: string): boolean {
  const isNumber = (call: Call): boolean => {
    const value = valueIn(call, path);
    const looksIt =
      typeof value === "number" ||
      (typeof value === "string" && isDecimal(value) && value.includes("."));
    return looksIt && String(value) !== valueIn(call, "target.id");
  };
  return !type.identity?.includes(path) && calls.every(isNumber);
}

/** `calls` all have this field. */
function limitsOn(calls: Call[], type: Definition, field: string): Condition[] {
  const seen = calls.flatMap(({ fields }) => fields.get(field) ?? []);
  const values = seen.flatMap((one) => ("value" in one ? [one.value] : []));
  const lengths = seen.flatMap((one) => ("length" in one ? one.length : []));
  const prints = seen.flatMap((one) =>
    "opaque" in one && one.opaque !== "secret" ? one.opaque : [],
  );
  const [amounts, choices] = [values.filter(isDecimal), [...new Set(values)]];
  const ceiling = (sizes: Json[], path = field): Condition => ({
    ...{ field: path, op: "lte", value: quantile(sizes, usualShare, byValue) },
  });
  if (lengths.length > values.length) return [ceiling(lengths, `${field}.length`)];
  if (amounts.length > 0 && isAmount(type.fields?.[field] ?? {})) return [ceiling(amounts)];
  if (prints.length === seen.length && new Set(prints).size === 1)
    return [{ field, op: "fingerprint", value: prints[0] }];
  if (values.length < seen.length) return [];
  if (choices.length === 1) return [{ field, op: "eq", value: choices[0] }];
  // A few values in a few calls are no habit yet.
  if (choices.length <= mostChoices && choices.length * 3 <= values.length)
    return [{ field, op: "in", value: choices }];
  // Nothing says that less of a price, a port or a count of replicas is safer.
  return isQuantity(calls, type, field)
    ? [{ field, op: "gte", value: amounts.toSorted(byValue)[0] }, ceiling(amounts)]
    : [];
}

/** Such as `checks: passed`. A number that never changed is more likely a version. */
function steadyFacts(calls: Call[], type: Definition, paths: string[]): Condition[] {
  return paths.flatMap((field): Condition[] => {
    const [value, ...others] = new Set(calls.map((call) => valueIn(call, field)));
    const isSteady = others.length === 0 && value !== undefined && !isDecimal(value);
    return isSteady && !type.fields?.[field]?.change ? [{ field, op: "eq", value }] : [];
  });
}

/** No more than people approved in the busiest 24 hours. A budget's window rolls, so this does. */
function budgetOf(calls: Call[], type: Definition, when: Condition[]): Budget {
  const ceiling = when.find(({ field, op }) => {
    const { show, change } = type.fields?.[field] ?? {};
    return op === "lte" && show === "money" && !change;
  });
  const admitted = calls
    .map((call) => ({
      at: call.at.getTime(),
      amount: (ceiling && valueIn(call, ceiling.field)) ?? 0,
    }))
    .filter(({ amount }) => byValue(amount, ceiling?.value ?? 0) <= 0);
  const days = admitted.map(({ at: end }) =>
    admitted.filter(({ at }) => at <= end && end - at < day * 1000).map(({ amount }) => amount),
  );
  const sums = days.map((amounts) => totalOf(amounts)?.toFixed() ?? "0");
  return {
    ...(ceiling && { field: ceiling.field, limit: quantile(sums, 1, byValue) }),
    uses: Math.max(1, ...days.map(({ length }) => length)),
    per: "24h",
  };
}

/** The limits within which these calls, all of which people approved, usually stayed. */
export function boundsOf(clean: Call[], type: Definition): Bounds {
  const calls = fieldsOf(type, isAmount).reduce(
    (some, [path]) => inUsualCurrency(some, type, path),
    clean,
  );
  const having = (path: string): Call[] => calls.filter(({ fields }) => fields.has(path));
  const paths = [...new Set(calls.flatMap(({ fields }) => [...fields.keys()]))];
  // A call with a param that is seldom there goes to a person.
  const params = paths.filter(
    (path) => path.startsWith("params.") && having(path).length * 2 >= calls.length,
  );
  const target = ["target.type", "target.id"].filter((path) => paths.includes(path));
  const limits = new Map(
    [...params, ...target].map((path) => [path, limitsOn(having(path), type, path)]),
  );
  const facts = paths.filter((path) => path.startsWith("facts."));
  const when = [...[...limits.values()].flat(), ...steadyFacts(calls, type, facts)];
  const free = [...limits].flatMap(([path, [limit]]) => {
    const limited = limit?.field;
    if (limited === path || type.fields?.[path]?.destination) return [];
    return limited ? `what is in ${nameOf(type, path)}` : nameIn(type, path);
  });
  const isProgram = (path: string): boolean =>
    ["command", "code", "patch"].includes(type.fields?.[path]?.show ?? "") &&
    !["eq", "in", "fingerprint"].includes(limits.get(path)?.[0]?.op ?? "");
  return {
    ...{ when, onlyParams: params, budget: budgetOf(calls, type, when) },
    free,
    unbounded: params.filter(isProgram).map((path) => nameOf(type, path)),
  };
}
