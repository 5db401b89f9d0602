import type { Definition } from "@/lib/gate/action-type";
import type { Place } from "@/lib/gate/amounts";
import { operandsOf, type Truth } from "@/lib/gate/condition";
import type { Test } from "@/lib/gate/match";
import { currencyOf, formatMoney } from "@/lib/gate/money";
import { valueAt } from "@/lib/gate/path";
import type { Match } from "@/lib/gate/rule";
import { describeTest } from "@/lib/gate/rule-words";
import type { Scope } from "@/lib/gate/scope";
import { secretMark, withoutSecrets } from "@/lib/gate/secrets";

/** What the action had in one place. */
export interface Reading {
  /** As JSON text, or absent if it had nothing there. */
  json?: string;
}

/** One condition, held against one action. */
export interface Check {
  text: string;
  excluded: boolean;
  /** Whether it let the rule apply. An exclusion does so by not holding. */
  passed: Truth;
  /** Its field and, if it compares two, the other. */
  readings: Reading[];
}

export type Checker = (tests: Omit<Test, "key">[], match?: Match) => Check[];

/** Conditions are judged on the whole action, and shown with what is left without its secrets. */
export function checkerOf(type: Definition, whole: Scope): Checker {
  const scope = withoutSecrets(type, whole);

  function valueIn(place: Place): unknown {
    const value = valueAt(scope, place.field);
    // A path into a secret leads nowhere once that is masked.
    if (value === undefined && valueAt(whole, place.field) !== undefined) return secretMark;
    if (place.each && Array.isArray(value)) return operandsOf(place, scope);
    const field = type.fields?.[place.field];
    return (field?.show === "money" && formatMoney(value, currencyOf(field, scope))) || value;
  }

  // React sends an object once however often it occurs, so a large value is not repeated.
  const known = new Map<string, Reading>();
  function read(place: Place): Reading {
    const key = JSON.stringify([place.field, place.each, place.item]);
    const reading = known.get(key) ?? { json: JSON.stringify(valueIn(place)) };
    known.set(key, reading);
    return reading;
  }

  return (tests, match = {}) =>
    tests.map(({ condition, excluded, truthIn }) => ({
      text: describeTest({ condition }, match, type),
      excluded,
      passed: truthIn(whole),
      readings: [condition, ...(condition.other ? [{ field: condition.other }] : [])].map(read),
    }));
}
