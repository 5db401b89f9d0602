import { nameOf } from "@/lib/gate/action-type";
import { mostEdits } from "@/lib/gate/edit";
import type { Json } from "@/lib/gate/json";
import { currencyOf } from "@/lib/gate/money";
import { valueAt, type Steps } from "@/lib/gate/path";
import { isEditable, typedAmount } from "@/lib/gate/typed-value";
import type { Sheet } from "@/lib/packet/sheet";
import { scopeOfSheet } from "../packet/scope-of-sheet";

/** One input of the Edit form. */
export interface Editable {
  steps: Steps;
  name: string;
  kind: "text" | "long" | "number" | "yes-no" | "lines";
  text: string;
  hint?: string;
}

const mostPerField = 40;

const isLine = (item: Json, first: Json | undefined): boolean =>
  typeof item === typeof first &&
  (typeof item === "number" || (typeof item === "string" && /^\S(.*\S)?$/.test(item)));

function* inputsOf(sheet: Sheet, steps: Steps, value: Json): Generator<Editable> {
  const path = ["params", ...steps].join(".");
  const field = sheet.type.fields?.[path] ?? {};
  const input = { steps, name: nameOf(sheet.type, path) };
  const currency = field.show === "money" ? currencyOf(field, scopeOfSheet(sheet)) : undefined;
  if (!isEditable(value) || value === null) return;
  if (typeof value === "number" || (currency && typeof value === "string")) {
    yield {
      ...input,
      kind: "number",
      text: typedAmount(value, currency),
      hint: currency && "In the currency’s main unit, such as dollars and not cents.",
    };
  } else if (typeof value === "boolean") {
    yield { ...input, kind: "yes-no", text: String(value) };
  } else if (typeof value === "string") {
    const text = value;
    yield { ...input, kind: text.length > 80 || /[\r\n]/.test(text) ? "long" : "text", text };
  } else if (Array.isArray(value) && value.every((item) => isLine(item, value[0]))) {
    const lines = value.map((item) => (typeof item === "string" ? item : typedAmount(item)));
    yield { ...input, kind: "lines", text: lines.join("\n"), hint: "One on each line." };
  } else {
    const inner = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [step, item] of inner) yield* inputsOf(sheet, [...steps, step], item);
  }
}

/** The form's inputs, and the names of the fields that it leaves as they are. */
export function editableIn(sheet: Sheet): { inputs: Editable[]; left: string[] } {
  const inputs: Editable[] = [];
  const left: string[] = [];
  for (const { steps, name, view, holdsSecrets } of sheet.params.filter(
    (row) => row.view !== "default",
  )) {
    const own: Editable[] = [];
    const value =
      view === "secret" || holdsSecrets || steps.length < 2
        ? undefined
        : valueAt(scopeOfSheet(sheet), steps);
    for (const input of value === undefined ? [] : inputsOf(sheet, steps.slice(1), value)) {
      if (own.push(input) > mostPerField) break;
    }
    const fits =
      own.length > 0 && own.length <= mostPerField && inputs.length + own.length <= mostEdits;
    if (fits) inputs.push(...own);
    else left.push(name);
  }
  return { inputs, left };
}
