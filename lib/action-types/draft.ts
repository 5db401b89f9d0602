import type { Field } from "@/lib/gate/action-type";
import type { DefinitionInput } from "./definition-input";

export interface DraftField extends Field {
  path: string;
}

/**
 * A definition while it is being edited. It has the definition's own shape wherever it can, so
 * that what nobody touches is saved exactly as it was.
 */
export interface Draft extends Omit<DefinitionInput, "schema" | "fields"> {
  /** JSON, as typed. */
  schema?: string;
  fields?: DraftField[];
}

export function draftOf({ schema, fields, ...rest }: DefinitionInput): Draft {
  return {
    ...rest,
    schema: schema && JSON.stringify(schema, null, 2),
    fields: fields && Object.entries(fields).map(([path, field]) => ({ path, ...field })),
  };
}

/**
 * The settings that the form hides for this field, since they would mean nothing. A draft keeps
 * their values, in case the author turns back, and saving leaves them out.
 */
export function idleSettings({ path, show, total, change }: DraftField): string[] {
  const groups: [applies: boolean, settings: (keyof Field)[]][] = [
    [show === "money" || (show === "table" && Boolean(total)), ["currency", "minorUnits"]],
    [show === "table", ["total"]],
    [show === "audience", ["size"]],
    [change === "recheck", ["within", "while"]],
    [!path.startsWith("facts."), ["narrow", "before"]],
  ];
  return groups.flatMap(([applies, settings]) => (applies ? [] : settings));
}
