import { nameOf, type Definition } from "./action-type";
import { amountAt, type Place } from "./amounts";
import { budgetFieldOf, type Spent } from "./budget";
import { durationPattern } from "./clocks";
import { describeCondition, type Condition } from "./condition-words";
import { canonical } from "./json";
import { currencyOf, formatMoney } from "./money";
import {
  defaultSpotCheck,
  listOf,
  stopConditionOf,
  stoppedBy,
  type Budget,
  type Lapse,
  type Match,
  type OneOrMore,
  type Pin,
  type RuleDefinition,
  type Strikes,
} from "./rule";
import { discreet } from "./secrets";

export type KeyHints = Partial<Record<string, string>>;

const anyOf = (items: string[]): string =>
  new Intl.ListFormat("en", { type: "disjunction" }).format(items);
const allOf = (items: string[]): string => new Intl.ListFormat("en").format(items);

export const count = (number: number, thing: string): string =>
  `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

/** "24h" is "24 hours". */
export function describeDuration(duration: string): string {
  const [, number, unit = ""] = durationPattern.exec(duration) ?? [];
  return count(Number(number), { s: "second", m: "minute", h: "hour", d: "day" }[unit] ?? "");
}

const actionWords: Record<string, string> = {
  "target.id": "the target",
  "target.type": "the target's type",
  onBehalfOf: "the person acted for",
  params: "the whole of the params",
};

export function nameIn(type: Definition, path: string): string {
  const [, list] = /^(.+\..+)\.length$/.exec(path) ?? [];
  if (list && !type.fields?.[path]) return `the length of ${nameIn(type, list)}`;
  const name = nameOf(type, path);
  return actionWords[path] ?? (path.startsWith("facts.") ? `the fact “${name}”` : name);
}

/** As money where the type says that it is, and the rule or the type says in which currency. */
export function describeAmount(
  value: unknown,
  place: Place,
  match: Match,
  type: Definition,
): string {
  const { isMoney, pins } = amountAt(place, match, type);
  const field = type.fields?.[place.field] ?? {};
  const [code, ...others] = listOf(pins[0]?.value ?? field.currency);
  const known = isMoney && others.length === 0 && typeof code === "string";
  const money = known && formatMoney(value, currencyOf({ ...field, currency: code }, {}));
  return money || String(value);
}

export function describeTest(
  { condition }: { condition: Condition },
  match: Match,
  type: Definition,
): string {
  const { value } = discreet(type, condition);
  const isSingle = typeof value === "string" || typeof value === "number";
  const shown = isSingle ? describeAmount(value, condition, match, type) : value;
  return describeCondition({ ...condition, value: shown }, (path) => nameIn(type, path));
}

const sumOf = (value: unknown, rule: RuleDefinition, type: Definition): string =>
  describeAmount(value, { field: budgetFieldOf(rule) ?? "" }, rule, type);

const spanOf = ({ per, each }: Budget): string =>
  `${each ? "for each target " : ""}${per ? `in any ${describeDuration(per).replace(/^1 /, "")}` : "in all"}`;

export function describeBudget(budget: Budget, rule: RuleDefinition, type: Definition): string {
  const { field = "", limit, uses } = budget;
  const limits = [
    ...(limit === undefined ? [] : [`${sumOf(limit, rule, type)} of ${nameIn(type, field)}`]),
    ...(uses === undefined ? [] : [count(uses, "use")]),
  ];
  return `${allOf(limits)} ${spanOf(budget)}`;
}

export function describeOverrun(
  budget: Budget,
  passed: "uses" | "limit",
  spent: Spent,
  rule: RuleDefinition,
  type: Definition,
): [why: string, detail?: string] {
  if (passed === "uses")
    return [`its budget of ${count(budget.uses ?? 0, "use")} ${spanOf(budget)} is spent`];
  const [limit, sum] = [sumOf(budget.limit, rule, type), sumOf(spent.sum, rule, type)];
  return [`this would pass its budget of ${limit} ${spanOf(budget)}`, `${sum} is already spent.`];
}

export function describeLapse(lapse: Lapse, rule: RuleDefinition, strikes: Strikes): string {
  const cause = {
    incidents: "an incident",
    unknown: count(strikes.unknown, "unknown outcome"),
    failures: count(strikes.failures, "failure"),
  }[stoppedBy(rule, strikes) ?? "incidents"];
  return {
    disabled: "it is disabled",
    expired: "it has expired",
    ownerless: "it has no active owner",
    stopped: `it has stopped after ${cause}`,
    overdue: "its review is overdue",
  }[lapse];
}

export function describeStop(rule: RuleDefinition): string {
  const { failures, unknown, incident } = stopConditionOf(rule);
  const incidents = {
    minor: "any incident",
    major: "a major or severe incident",
    severe: "a severe incident",
  };
  return anyOf([
    count(failures, "failure"),
    count(unknown, "unknown outcome"),
    incidents[incident],
  ]);
}

/** `hints` has the endings by which people know keys, by the keys' ids. */
export function describePin({ profile = {}, key }: Pin, hints: KeyHints = {}): string {
  const parts = Object.entries(profile).map(([name, value]) => `${name} ${canonical(value)}`);
  const hint = key && hints[key];
  const keyed = hint ? `the key ending in ${hint}` : key ? `the key ${key}` : "any key";
  return `${parts.join(", ") || "No profile"}, with ${keyed}`;
}

export const describePins = ({ pin }: RuleDefinition): string | undefined =>
  pin &&
  listOf(pin)
    .map((one) => describePin(one))
    .join("; or ");

export function describeSpotChecks({ spotCheckEvery = defaultSpotCheck }: RuleDefinition): string {
  return spotCheckEvery > 0
    ? `Up to one use in ${spotCheckEvery.toLocaleString("en")} is spot-checked.`
    : "No use is spot-checked.";
}

/** The agents that a match is about, and which of their actions. `also` adds to its conditions. */
export function describeMatch(
  match: Match,
  type: Definition,
  also: string[] = [],
): Record<"who" | "what", string> {
  const { when = [], unless = [] } = match;
  const clause = (lead: string, given: OneOrMore<string> | undefined): string =>
    given === undefined ? "" : ` ${lead} ${anyOf(listOf(given))}`;
  const tests = (conditions: Condition[]): string[] =>
    conditions.map((condition) => describeTest({ condition }, match, type));

  const impact = match.impact === undefined ? "" : `${anyOf(listOf(match.impact))} `;
  const actions =
    match.type === undefined ? `any ${impact}action` : `${impact}${anyOf(listOf(match.type))}`;
  const conditions = [...tests(when), ...also];
  return {
    who: anyOf(listOf(match.agent ?? "any agent")),
    what:
      `${actions}${clause("tagged", match.tag)}${clause("in", match.environment)}${clause("on behalf of", match.onBehalfOf)}` +
      (conditions.length > 0 ? ` when ${allOf(conditions)}` : "") +
      (unless.length > 0 ? `, unless ${anyOf(tests(unless))}` : ""),
  };
}

/** The rule as plain sentences. `type` supplies the names of fields, if the rule is about one type. */
export function describeRule(rule: RuleDefinition, type: Definition = { type: "" }): string {
  const { effect, mode = "live", onlyParams, unusual } = rule;
  const outlier =
    unusual &&
    `${nameIn(type, unusual.field)} is more than ${unusual.times} times the largest that a person has approved`;
  const { who, what } = describeMatch(rule, type, outlier && effect === "ask" ? [outlier] : []);
  const lead = {
    allow: `Allow ${who} to ${{ live: "run", dry_run: "do a dry run of", draft: "save a draft of" }[mode]}`,
    ask: `Ask a person before ${who} runs`,
    deny: `Never let ${who} run`,
  }[effect];
  const budgets = listOf(rule.budget).map((budget) => describeBudget(budget, rule, type));
  return [
    `${lead} ${what}.`,
    onlyParams &&
      (onlyParams.length > 0
        ? `It may have no parameter but ${allOf(onlyParams.map((path) => nameIn(type, path)))}.`
        : "It may have no parameters."),
    budgets.length > 0 && `At most ${budgets.join(", and at most ")}.`,
    outlier && effect === "allow" && `Ask if ${outlier}.`,
    listOf(rule.pin).length > 0 && "Ask if the agent is not as pinned.",
    rule.spotCheckEvery !== undefined && describeSpotChecks(rule),
  ]
    .filter(Boolean)
    .join(" ");
}
