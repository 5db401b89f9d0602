import { use, type ReactNode } from "react";
import type { Draft } from "@/lib/action-types/draft";
import { ConditionList } from "../conditions/condition-list";
import { KnownPaths } from "../conditions/path-input";
import { Choice, Choices, Input, Select, TextArea } from "../ui/field";
import { ListInput } from "../ui/list-input";
import { noted, within, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";
import { Part } from "../ui/part";
import { Text } from "../ui/text";
import { DurationInput } from "./duration-input";
import { FieldList } from "./field-list";
import { SentenceInput } from "./sentence-input";

const impactWords = {
  read: "It only reads",
  reversible: "It can be undone",
  irreversible: "It cannot be undone",
};
const blockWords = { subject: "The same target or subject", exact: "Only the exact request" };
const pair = "grid grid-cols-1 gap-3 sm:grid-cols-2";

const unlessEmpty = <Item,>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? items : undefined;

/** Every setting of an action type. `isNew` asks for its name too. */
export function DraftForm({
  value: draft,
  mistakes,
  onChange,
  owners,
  isNew,
}: Editing<Draft> & { owners: string[]; isNew: boolean }): ReactNode {
  const set = (change: Partial<Draft>): void => onChange({ ...draft, ...change });
  const editing = <Key extends keyof Draft>(key: Key): Editing<Draft[Key]> => ({
    value: draft[key],
    mistakes: within(mistakes, key),
    onChange: (value) => set({ [key]: value }),
  });
  return (
    <>
      <Part title="What it does">
        {isNew && (
          <Input
            label="Type"
            placeholder="billing.refund"
            autoComplete="off"
            autoCapitalize="none"
            value={draft.type}
            onChange={({ target }) => set({ type: target.value.trim() })}
            {...noted(within(mistakes, "type"), "The name that agents propose it under.")}
          />
        )}
        <SentenceInput
          label="Consequence"
          hint="The packet’s headline: what happens if a reviewer approves."
          {...editing("consequence")}
        />
        <SentenceInput
          label="What it does not do"
          hint="What a reviewer might wrongly assume, as in “Send the customer a message.”"
          {...editing("doesNot")}
        />
        <div className={pair}>
          <Options
            label="Impact"
            none="Not stated"
            words={impactWords}
            value={draft.impact}
            onPick={(impact) => set({ impact })}
            hint={!draft.impact && "Shown as irreversible until stated."}
          />
          <ListInput
            inline
            label="Tags"
            items={draft.tags ?? []}
            onItems={(tags) => set({ tags: unlessEmpty(tags) })}
            {...noted(within(mistakes, "tags"), "Such as money, customer-data.")}
          />
        </div>
        <TextArea
          label="Recovery"
          value={draft.recovery ?? ""}
          onChange={({ target }) => set({ recovery: target.value || undefined })}
          {...noted(within(mistakes, "recovery"), "What to do if it turns out wrong.")}
        />
      </Part>
      <Part
        title="Fields"
        lead="In the packet’s order. Any other field still appears, and may not change."
      >
        <FieldList
          value={draft.fields ?? []}
          mistakes={within(mistakes, "fields")}
          onChange={(fields) => set({ fields: unlessEmpty(fields) })}
        />
      </Part>
      <Part
        title="What must hold"
        lead="A proposal that fails a condition is denied. Each is checked again just before the action runs."
      >
        <ConditionList
          value={draft.requires ?? []}
          mistakes={within(mistakes, "requires")}
          onChange={(requires) => set({ requires: unlessEmpty(requires) })}
        />
        <TextArea
          label="JSON Schema of the params"
          className="[&_textarea]:font-mono md:[&_textarea]:text-sm"
          rows={Math.min(14, (draft.schema ?? "").split("\n").length + 2)}
          dir="ltr"
          spellCheck={false}
          value={draft.schema ?? ""}
          onChange={({ target }) => set({ schema: target.value || undefined })}
          {...noted(
            within(mistakes, "schema"),
            "Optional. Draft 2020-12, or draft-07 if $schema says so.",
          )}
        />
      </Part>
      <Part
        title="Action tokens"
        lead="A destination that demands a token for each action also stops an agent that skips the guard."
      >
        <Input
          label="Audience"
          placeholder="https://billing.example.com"
          autoComplete="off"
          autoCapitalize="none"
          value={draft.audience ?? ""}
          onChange={({ target }) => set({ audience: target.value.trim() || undefined })}
          {...noted(
            within(mistakes, "audience"),
            "The name that the destination checks. Leave it empty unless it refuses requests without a token.",
          )}
        />
      </Part>
      <Part title="Deadlines">
        <div className={pair}>
          <DurationInput
            label="Time to decide"
            hint="24 hours if empty."
            {...editing("reviewWithin")}
          />
          <DurationInput
            label="Time to use a grant"
            hint="1 hour if empty."
            {...editing("grantFor")}
          />
        </div>
      </Part>
      <Part title="Repeats" lead="What counts as the same thing, when an agent asks again.">
        <Options
          label="A rejection blocks"
          words={blockWords}
          value={draft.block ?? "subject"}
          onPick={(block) => set({ block: block === "exact" ? block : undefined })}
          hint="The reviewer can choose otherwise."
        />
        <Identity {...editing("identity")} />
      </Part>
      <Part title="Who answers for it">
        <Select
          label="Owner"
          value={draft.owner ?? ""}
          onChange={({ target }) => set({ owner: target.value })}
          {...noted(within(mistakes, "owner"), "Only they and admins can edit this type.")}
        >
          {!draft.owner && <option value="">The admins</option>}
          {owners.map((owner) => (
            <option key={owner} value={owner}>
              {owner}
            </option>
          ))}
        </Select>
        <BusinessPolicy {...editing("policy")} />
      </Part>
    </>
  );
}

function Identity({
  value: chosen = [],
  mistakes,
  onChange,
}: Editing<Draft["identity"]>): ReactNode {
  const paths = new Set([
    ...use(KnownPaths).filter((path) => path.startsWith("params.")),
    ...chosen,
  ]);
  const toggled = (path: string): string[] =>
    chosen.includes(path) ? chosen.filter((one) => one !== path) : [...chosen, path];
  const advice =
    paths.size > 0
      ? "With none ticked, Countersign decides from the params."
      : "Add fields above to choose from.";
  const { hint, ...validity } = noted(mistakes, advice);
  return (
    <Choices
      legend="With no target, the params that say what it is about"
      className="grid gap-0.5 sm:grid-cols-2"
    >
      {[...paths].map((path) => (
        <Choice
          key={path}
          checked={chosen.includes(path)}
          onChange={() => onChange(unlessEmpty(toggled(path)))}
          {...validity}
        >
          <Text>{path}</Text>
        </Choice>
      ))}
      <p className="col-span-full text-sm text-soft">{hint}</p>
    </Choices>
  );
}

function BusinessPolicy({
  value: policy,
  mistakes,
  onChange,
}: Editing<Draft["policy"]>): ReactNode {
  const input = (key: "name" | "version" | "url", label: string, className?: string): ReactNode => (
    <Input
      {...{ label, className }}
      value={policy?.[key] ?? ""}
      onChange={({ target }) => {
        const { name = "", ...rest } = { ...policy, [key]: target.value || undefined };
        onChange(name || rest.version || rest.url ? { ...rest, name } : undefined);
      }}
      {...noted(within(mistakes, key))}
    />
  );
  return (
    <div className={pair}>
      {input("name", "Governing policy")}
      {input("version", "Policy version")}
      {input("url", "Link to the policy", "col-span-full")}
    </div>
  );
}
