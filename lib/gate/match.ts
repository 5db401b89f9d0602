import { impactOf, type ActionType, type Definition } from "./action-type";
import type { AgentStanding } from "./authority";

import { not, type Truth } from "./condition";
import type { Condition } from "./condition-words";

import { spelling } from "./identifiers";
import { listOf, type Match, type OneOrMore } from "./rule";
import type { Scope } from "./scope";
import { pinsOf, truthOf } from "./truth";

/** Who is calling what, and when. */
export interface Occasion {
  now: Date;
  agent: AgentStanding;
  actionType: ActionType;
}

/** One thing that must be true of an action for a rule to apply. */
export interface Test {
  condition: Condition;
  /** It is one of `unless`, so the test is true when the condition is false. */
  excluded: boolean;
  /** Within one action type, tests with the same key are the same test. */
  key: string;
  truthIn: (scope: Scope) => Truth;
}

function fits(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return name === first;
  let end = name.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const start = end < 0 ? -1 : name.indexOf(part, end);
    end = start < 0 ? -1 : start + part.length;
  }
  return end >= 0 && name.endsWith(last) && end <= name.length - last.length;
}

/** A `wary` match, which asks or denies, is not escaped by writing `Production`. */
function named(patterns: OneOrMore<string> | undefined, names: string[], wary = false): boolean {
  const spell = (text: string): string => (wary ? text.toLowerCase() : text);
  return (
    patterns === undefined ||
    listOf(patterns).some((one) => names.some((name) => fits(spell(one), spell(name))))
  );
}

export function selectsType(match: Match, type: Definition, wary: boolean): boolean {
  return (
    named(match.type, [type.type], wary) &&
    named(match.impact, [impactOf(type)]) &&
    named(match.tag, type.tags ?? [], wary)
  );
}

/** All of a match that does not depend on the call's content. */
export function selects(
  match: Match,
  { agent, type, environment }: { agent: string; type: Definition; environment: string },
  wary: boolean,
): boolean {
  return (
    named(match.agent, [agent]) &&
    named(match.environment, [environment], wary) &&
    selectsType(match, type, wary)
  );
}

export function testsOf(match: Match, type: Definition, wary: boolean): Test[] {
  const { when = [], unless = [], onBehalfOf } = match;
  function testOf(condition: Condition, excluded: boolean): Test {
    const [protects, pins] = [wary !== excluded, pinsOf(condition, match, type)];
    const truthIn = truthOf(condition, protects, pins, type);
    return {
      ...{ condition, excluded, key: JSON.stringify([condition, excluded, protects, pins]) },
      truthIn: excluded ? (scope) => not(truthIn(scope)) : truthIn,
    };
  }
  const person: Test = {
    condition: { field: "onBehalfOf", op: "in", value: listOf(onBehalfOf) },
    excluded: false,
    key: JSON.stringify([onBehalfOf, wary]),
    truthIn: (scope) =>
      scope.onBehalfOf === undefined
        ? undefined
        : named(
            onBehalfOf,
            [scope.onBehalfOf, ...(wary ? [spelling(scope.onBehalfOf)] : [])],
            wary,
          ),
  };
  return [
    ...(onBehalfOf === undefined ? [] : [person]),
    ...when.map((condition) => testOf(condition, false)),
    ...unless.map((condition) => testOf(condition, true)),
  ];
}

/**
 * True if all pass, false if one fails, and otherwise the first that cannot be evaluated.
 * Rules have many tests in common, so `known` keeps those already made of this scope.
 */
export function outcomeOf(tests: Test[], scope: Scope, known: Map<Test, Truth>): boolean | Test {
  let outcome: true | Test = true;
  for (const test of tests) {
    if (!known.has(test)) known.set(test, test.truthIn(scope));
    const truth = known.get(test);
    if (truth === false) return false;
    if (truth === undefined && outcome === true) outcome = test;
  }
  return outcome;
}
