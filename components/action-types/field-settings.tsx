import type { ReactNode } from "react";
import { idleSettings, type DraftField } from "@/lib/action-types/draft";
import { ComparisonInput } from "../conditions/comparison-input";
import { PathInput } from "../conditions/path-input";
import { Choice, Input } from "../ui/field";
import { noted, wholeOr, within, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";
import { DurationInput } from "./duration-input";
import { changeWords, displayHints, displayWords, narrowWords } from "./field-words";

export function FieldSettings({
  value: field,
  mistakes,
  onChange,
}: Editing<DraftField>): ReactNode {
  const set = (change: Partial<DraftField>): void => onChange({ ...field, ...change });
  const note = (key: keyof DraftField, hint?: string): ReturnType<typeof noted> =>
    noted(within(mistakes, key), hint);
  const has = (key: keyof DraftField): boolean => !idleSettings(field).includes(key);
  const flag = (key: "minorUnits" | "destination" | "secret", words: string): ReactNode => (
    <Choice
      checked={field[key] ?? false}
      onChange={({ target }) => set({ [key]: target.checked || undefined })}
    >
      {words}
    </Choice>
  );
  return (
    <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
      <PathInput
        label="Field"
        placeholder="params.amount"
        under={["params.", "facts."]}
        value={field.path}
        onPath={(path) => set({ path })}
        {...noted(wholeOr(mistakes, "path"))}
      />
      <Input
        label="Name in the packet"
        value={field.name ?? ""}
        onChange={({ target }) => set({ name: target.value || undefined })}
        {...note("name")}
      />
      <Options
        label="Show as"
        none="Whatever fits its value"
        words={displayWords}
        value={field.show}
        onPick={(show) => set({ show })}
        {...note("show", field.show && displayHints[field.show])}
      />
      {has("total") && (
        <Input
          label="Column to add up"
          value={field.total ?? ""}
          onChange={({ target }) => set({ total: target.value || undefined })}
          {...note("total")}
        />
      )}
      {has("currency") && (
        <PathInput
          label="Currency"
          under={["params.", "facts."]}
          also={["USD", "EUR", "GBP"]}
          value={field.currency}
          onPath={(currency) => set({ currency: currency || undefined })}
          {...note("currency", "A code, or the field that has it.")}
        />
      )}
      {has("size") && (
        <PathInput
          label="Fact that counts it"
          under={["facts."]}
          value={field.size}
          onPath={(size) => set({ size: size || undefined })}
          {...note("size", "For a rule. That fact’s check is its ceiling.")}
        />
      )}
      {has("before") && (
        <PathInput
          label="Fact with its present value"
          placeholder="The same key, if there is one"
          under={["facts."]}
          value={field.before}
          onPath={(before) => set({ before: before || undefined })}
          {...note("before")}
        />
      )}
      {has("narrow") && (
        <Options
          label="A reviewer may narrow it"
          none="No"
          words={narrowWords}
          value={field.narrow}
          onPick={(narrow) => set({ narrow })}
          {...note("narrow")}
        />
      )}
      <Options
        label="If it changes after approval"
        words={changeWords}
        value={field.change ?? "material"}
        onPick={(change) => set({ change: change === "material" ? undefined : change })}
        {...note("change")}
      />
      {has("while") && <Recheck value={field} mistakes={mistakes} onChange={onChange} />}
      <div className="col-span-full grid gap-0.5">
        {has("minorUnits") && flag("minorUnits", "Counts the smallest unit: 2500 means $25.00")}
        {flag("destination", "Says where something goes")}
        {flag("secret", "Secret: hidden until a reviewer opens it, on the record")}
      </div>
    </div>
  );
}

function Recheck({ value: field, mistakes, onChange }: Editing<DraftField>): ReactNode {
  return (
    <div className="col-span-full grid grid-cols-1 gap-3 rounded-lg bg-page p-3">
      <DurationInput
        label="A time may move by"
        hint="Either way from the approved time."
        value={field.within}
        mistakes={within(mistakes, "within")}
        onChange={(duration) => onChange({ ...field, within: duration })}
      />
      <Choice
        checked={field.while !== undefined}
        onChange={({ target }) =>
          onChange({ ...field, while: target.checked ? { op: "lte" } : undefined })
        }
      >
        The new value must pass a test
      </Choice>
      {field.while && (
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
          <ComparisonInput
            value={field.while}
            mistakes={within(mistakes, "while")}
            onChange={(comparison) => onChange({ ...field, while: comparison })}
          />
        </div>
      )}
    </div>
  );
}
