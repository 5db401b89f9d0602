import type { Condition } from "@/lib/gate/condition-words";
import { listOf, type Match, type OneOrMore, type Pin } from "@/lib/gate/rule";
import type { PinAdvice } from "@/lib/policy/pins";
import type { RuleInput } from "@/lib/rules/rule-input";
import { within, type Editing } from "../../ui/mistakes";

// A draft is the rule as a policy file has it, and a control changes only its own key. So whatever
// the form does not touch is saved as it was.

export const unlessEmpty = <Item>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? items : undefined;

/** The editing of one key of an object that is being edited. */
export function keyOf<Value extends object, Key extends keyof Value & string>(
  { value, mistakes, onChange }: Editing<Value>,
  key: Key,
): Editing<Value[Key]> {
  return {
    value: value[key],
    mistakes: within(mistakes, key),
    onChange: (next) => onChange({ ...value, [key]: next }),
  };
}

/** The editing of none, one or more as a list. */
export function asList<Item>({
  value,
  mistakes,
  onChange,
}: Omit<Editing<Item[] | undefined>, "value"> & { value?: OneOrMore<Item> }): Editing<Item[]> {
  return { value: listOf(value), mistakes, onChange: (items) => onChange(unlessEmpty(items)) };
}

/** The editing of the keys that say which calls a rule or a route is about. */
export function matchOf<Draft extends Match>(draft: Editing<Draft>): Editing<Match> {
  return { ...draft, onChange: (match) => draft.onChange({ ...draft.value, ...match }) };
}

export function suggestedName({ effect, agent, type }: RuleInput): string {
  const words = [effect, listOf(agent)[0], listOf(type)[0] ?? "all"].join(" ");
  return (words.match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 80);
}

/** A draft keeps the terms of an allow rule while another effect is tried. The rule does not. */
export function ruleOf(draft: RuleInput): RuleInput {
  const named = { ...draft, name: draft.name || suggestedName(draft) };
  if (draft.effect === "allow") return named;
  const {
    mode,
    onlyParams,
    budget,
    reviewEvery,
    stopAfter,
    pin,
    spotCheckEvery,
    unusual,
    ...rest
  } = named;
  return draft.effect === "ask" ? { ...rest, unusual } : rest;
}

/** What saving would pin it to. An empty list follows the agents and types as they are edited. */
export const pinsOf = (pin: RuleInput["pin"], { now }: PinAdvice): Pin[] =>
  pin && listOf(pin).length === 0 ? now : listOf(pin);

/** For reading back: what has yet to be filled in is a gap, or left out. */
export function matchWithGaps<Draft extends Match>(draft: Draft): Draft {
  const filled = (one: Condition): Condition => ({
    ...one,
    field: one.field || "…",
    value: one.value === undefined ? "…" : one.value,
  });
  return { ...draft, when: draft.when?.map(filled), unless: draft.unless?.map(filled) };
}

export function withGaps(rule: RuleInput): RuleInput {
  const { budget, unusual, spotCheckEvery } = rule;
  return {
    ...matchWithGaps(rule),
    spotCheckEvery: Number.isInteger(spotCheckEvery) ? spotCheckEvery : undefined,
    budget: listOf(budget).filter(({ uses, limit }) => uses ?? limit !== undefined),
    unusual: unusual?.field && unusual.times ? unusual : undefined,
  };
}
