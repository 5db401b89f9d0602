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
  let { params } = scope;
  for (const { steps, text } of edits) {
    const path = ["params", ...steps].join(".");
    const was = valueAt(scope.params, steps);
    if (was === undefined) return { problem: `The action has no ${path}. Reload the page.` };
    const field = type.fields?.[path];
    const reading = readValue(
      text,
      was,
      field?.show === "money" ? currencyOf(field, scope) : undefined,
    );
    if ("problem" in reading) return { problem: `${nameOf(type, path)} ${reading.problem}.` };
    params = withValueAt(params, steps, reading.value);
  }
  const unchanged = canonical(params) === canonical(scope.params);
  return unchanged
    ? { problem: "Nothing was changed. Change a field, or approve it as it is." }
    : { params };
}
