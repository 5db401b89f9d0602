import { beforePathOf, type Definition, type Field } from "@/lib/gate/action-type";
import { isObject, type Json } from "@/lib/gate/json";
import { currencyOf } from "@/lib/gate/money";
import { child, isWithin, valueAt } from "@/lib/gate/path";
import type { Scope } from "@/lib/gate/scope";
import type { Secret } from "@/lib/gate/secrets";
import { viewOf, type View } from "./views";

/** One row of a packet. Its value is in the sheet's `json`, at `steps`. */
export type Artifact = View & {
  steps: string[];
  name: string;
  field: Field;
  /** For a list: its items' secrets are masked, and can be opened. */
  holdsSecrets?: boolean;
  /** For a fact: it is already drawn, as the old side of a parameter. */
  drawnAbove?: boolean;
  /** For a default: what the schema says the tool will use, as JSON. */
  assumed?: string;
};

/** An object with more fields than this is one row, which folds. */
const mostRows = 200;

const startsWith = (steps: string[], start: string[]): boolean =>
  start.every((step, index) => steps[index] === step);

/** The fact to draw a parameter against, if one is there to be seen and is checked again. */
function beforeOf(type: Definition, scope: Scope, steps: string[], field: Field): Json | undefined {
  const beforeSteps = beforePathOf(type, steps);
  const path = beforeSteps.join(".");
  const unfit = Object.entries(type.fields ?? {}).some(
    ([other, { secret, change }]) =>
      (secret === true || change === "label") && isWithin(path, other),
  );
  // An amount in the currency that is being left would be drawn with the new one's sign.
  const oldCurrency =
    field.currency?.includes(".") &&
    currencyOf({ currency: beforePathOf(type, field.currency.split(".")).join(".") }, scope);
  const converted = oldCurrency && oldCurrency.code !== currencyOf(field, scope)?.code;
  return unfit || converted ? undefined : valueAt(scope, beforeSteps);
}

/** Every field under `root`: the described ones first, in the type's order, then the others. */
export function artifactsOf(
  root: "params" | "facts",
  {
    type,
    scope,
    secrets,
    deadline,
  }: { type: Definition; scope: Scope; secrets: Secret[]; deadline: number },
): Artifact[] {
  const described = Object.entries(type.fields ?? {}).map(([path, field]) => ({
    steps: path.split("."),
    field,
  }));
  const placeOf = (steps: string[]): number =>
    described.findIndex((one) => one.steps.length === steps.length && startsWith(steps, one.steps));

  function rows(steps: string[], value: Json): Artifact[] {
    const field = described[placeOf(steps)]?.field ?? {};
    const row = { steps, field, name: field.name ?? (steps.slice(1).join(".") || `all ${root}`) };
    const hidden = secrets.filter((secret) => startsWith(secret.steps, steps));
    if (hidden.some((secret) => secret.whole && secret.steps.length === steps.length)) {
      return [{ ...row, view: "secret" }];
    }
    const inside = described.filter(
      (one) => one.steps.length > steps.length && startsWith(one.steps, steps),
    );
    // A secret, a label or a recheck needs a row of its own, whatever display its parent has.
    const special = hidden.length > 0 || inside.some((one) => one.field.change);
    const opens = steps.length === 1 || special || (!field.show && inside.length > 0);
    if (!opens || !isObject(value)) {
      const before =
        root === "params" && hidden.length === 0 ? beforeOf(type, scope, steps, field) : undefined;
      const view = viewOf(steps.at(-1) ?? "", value, field, { before, deadline });
      return [{ ...row, ...view, holdsSecrets: hidden.length > 0 }];
    }
    const keys = Object.keys(value);
    const crowded = keys.length > mostRows;
    const apart = crowded
      ? [...new Set([...inside, ...hidden].map((one) => one.steps[steps.length] ?? ""))]
      : keys;
    const inner = apart.flatMap((key) => {
      const item = child(value, key);
      return item === undefined ? [] : rows([...steps, key], item);
    });
    const hasOwnRow = crowded || (keys.length === 0 && steps.length > 1);
    return hasOwnRow ? [...inner, { ...row, view: "text" }] : inner;
  }

  const rank = ({ steps }: Artifact): number => placeOf(steps) + 1 || described.length + 1;
  return rows([root], scope[root]).sort((a, b) => rank(a) - rank(b));
}
