import { z } from "zod";
import { isObject } from "@/lib/gate/json";
import { isFault } from "@/lib/platform/fault";
import { definitionInput, type DefinitionInput } from "./definition-input";
import { idleSettings, type Draft, type DraftField } from "./draft";
import { check, type Checked, type Mistake } from "./mistakes";
import type { Author } from "./owners";
import { readDocument } from "./read-document";
import { saveActionTypes, type Saved } from "./save";

const outline = z.looseObject({
  type: z.string(),
  schema: z.string().optional(),
  fields: z
    .array(z.looseObject({ path: z.string() }))
    .max(5000)
    .optional(),
});

/** Checks only what `readDraft` needs in order to check the rest. */
export const draftInput = z.custom<Draft>(
  (given) => isObject(given) && outline.safeParse(given).success,
  "This is not a draft of an action type",
);

/** The definition that a draft stands for, or its mistakes, with fields named by their position. */
export function readDraft({ schema: text, fields, ...rest }: Draft): Checked<DefinitionInput> {
  const schema = readSchema(text);
  const paths = fields?.map(({ path }) => path) ?? [];
  const checked = check(definitionInput, {
    ...rest,
    schema: "value" in schema ? schema.value : undefined,
    fields: fields && Object.fromEntries(fields.map((field) => [field.path, settingsOf(field)])),
  });
  const repeats = paths.flatMap((path, index) =>
    paths.indexOf(path) < index
      ? [{ path: ["fields", index], message: "This field is listed twice. Remove one." }]
      : [],
  );
  const byPosition = ({ path, message }: Mistake): Mistake => ({
    path: path.map((step, depth) =>
      path[0] === "fields" && depth === 1 ? paths.lastIndexOf(String(step)) : step,
    ),
    message,
  });
  const mistakes = [
    ...("mistakes" in checked ? checked.mistakes.map(byPosition) : []),
    ...repeats,
    ...("mistakes" in schema ? schema.mistakes : []),
  ];
  return mistakes.length > 0 ? { mistakes } : checked;
}

function settingsOf(field: DraftField): object {
  const dropped = ["path", ...idleSettings(field)];
  // An explicit `false` does no harm, and a file that has one should not seem to have changed.
  const kept = Object.entries(field).filter(
    ([key, set]) => set === false || !dropped.includes(key),
  );
  return Object.fromEntries(kept);
}

function readSchema(text = ""): Checked<unknown> {
  const refused = (message: string): Checked<unknown> => ({
    mistakes: [{ path: ["schema"], message }],
  });
  if (text.trim() === "") return { value: undefined };
  try {
    JSON.parse(text);
  } catch (error) {
    const cause = (error as Error).message.replace(
      / in JSON at position (\d+).*/,
      (_, at: string) => ` on line ${text.slice(0, Number(at)).split("\n").length}`,
    );
    return refused(`This is not JSON: ${cause}.`);
  }
  // `JSON.parse` would round a number and drop a repeated key without a word.
  const { value, mistakes } = readDocument(text, () => true);
  const [first] = mistakes;
  return first ? refused(`Line ${first.line}: ${first.message}`) : { value };
}

/** `basedOn` is the version that the draft started from, or 0 for a first description. */
export async function saveDraft(
  author: Author,
  { draft, basedOn }: { draft: Draft; basedOn: number },
): Promise<Checked<Saved>> {
  const read = readDraft(draft);
  if ("mistakes" in read) return read;
  try {
    const [plan] = await saveActionTypes(author, [{ ...read.value, basedOn }]);
    if (!plan) throw new Error("Saving one action type gave no result.");
    return { value: { type: plan.type, version: plan.version, change: plan.change } };
  } catch (error) {
    if (!isFault(error) || typeof error.extra.key !== "string") throw error;
    return { mistakes: [{ path: [error.extra.key], message: error.message }] };
  }
}
