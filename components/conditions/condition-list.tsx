import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { describeCondition, type Condition } from "@/lib/gate/condition-words";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { noted, wholeOr, within, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";
import { Text } from "../ui/text";
import { ComparisonInput } from "./comparison-input";
import { PathInput } from "./path-input";

/** Edits a list of conditions, and reads each one back in words. */
export function ConditionList({
  value: conditions,
  mistakes,
  onChange,
}: Editing<Condition[]>): ReactNode {
  return (
    <>
      {conditions.map((condition, index) => (
        <fieldset
          key={index}
          aria-label={`Condition ${index + 1}`}
          className="min-w-0 rounded-xl border"
        >
          <div className="flex min-h-11 items-center justify-between gap-2 border-b py-1.5 pr-1.5 pl-3 font-medium">
            <Text>{condition.field ? describeCondition(condition) : "New condition"}</Text>
            <Button
              small
              aria-label="Remove condition"
              className="disabled:hidden"
              onClick={() => onChange(conditions.toSpliced(index, 1))}
            >
              <Trash2 aria-hidden />
            </Button>
          </div>
          <ConditionInput
            value={condition}
            mistakes={within(mistakes, index)}
            onChange={(next) => onChange(conditions.with(index, next))}
          />
        </fieldset>
      ))}
      <Button
        small
        className="justify-self-start disabled:hidden"
        onClick={() => onChange([...conditions, { field: "", op: "eq" }])}
      >
        <Plus aria-hidden /> Add a condition
      </Button>
    </>
  );
}

function ConditionInput({ value, mistakes, onChange }: Editing<Condition>): ReactNode {
  const { field, each, item } = value;
  return (
    <div className="grid grid-cols-1 gap-3 p-3 sm:grid-cols-6 sm:*:col-span-2">
      <PathInput
        label="Field"
        className={each ? undefined : "sm:col-span-4!"}
        placeholder="facts.refunded"
        value={field}
        onPath={(path) => onChange({ ...value, field: path })}
        {...noted(wholeOr(mistakes, "field"))}
      />
      <Options
        label="Applies to"
        none="the field itself"
        words={{ every: "every item in it", any: "any item in it" }}
        value={each}
        onPick={(picked) => onChange({ ...value, each: picked, item: picked && item })}
      />
      {each && (
        <Input
          label="Key of each item"
          placeholder="The item itself"
          value={item ?? ""}
          onChange={({ target }) => onChange({ ...value, item: target.value || undefined })}
          {...noted(within(mistakes, "item"))}
        />
      )}
      <ComparisonInput
        value={value}
        mistakes={mistakes}
        onChange={(comparison) => onChange({ field, each, item, ...comparison })}
      />
    </div>
  );
}
