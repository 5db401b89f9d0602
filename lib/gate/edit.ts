import { nameOf, type Definition } from "./action-type";
import { canonical, type JsonObject } from "./json";
import { currencyOf } from "./money";
import { valueAt, withValueAt, type Steps } from "./path";
import type { Scope } from "./scope";
import { readValue } from "./typed-value";

export const mostEdits = 200;

/** One field of the Edit form. `steps` lead from the params to a value that is already there. */
export interface Edit {
  steps: Steps;
  text: string;
}

export function edited(
  type: Definition,
  scope: Scope,
  edits: Edit[],
): { params: JsonObject } | { problem: string } {
  const placed = edits.map((edit) => {
    const path = ["params", ...edit.steps].join(".");
    const field = type.fields?.[path];
    return { ...edit, path, money: field?.show === "money" ? field : undefined };
  });
  let { params } = scope;
  // Amounts come last, so that each is read in its currency as that has been edited.
  for (const { steps, text, path, money } of placed.toSorted(
    (a, b) => Number(!b.money) - Number(!a.money),
  )) {
    const was = valueAt(scope.params, steps);
    if (was === undefined) return { problem: `The action has no ${path}. Reload the page.` };
    const currency = money && currencyOf(money, { ...scope, params });
    if (money?.minorUnits && !currency)
      return { problem: `${nameOf(type, path)} needs a known currency, such as USD.` };
    const reading = readValue(text, was, currency);
    if ("problem" in reading) return { problem: `${nameOf(type, path)} ${reading.problem}.` };
    params = withValueAt(params, steps, reading.value);
  }
  const unchanged = canonical(params) === canonical(scope.params);
  return unchanged
    ? { problem: "Nothing was changed. Change a field, or approve it as it is." }
    : { params };
}
