import { ChevronUp, Pencil, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { describeCondition, type Condition } from "@/lib/gate/condition-words";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { noted, wholeOr, within, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";
import { Text } from "../ui/text";
import { ComparisonInput } from "./comparison-input";
import { PathInput } from "./path-input";

const nouns = {
  condition: { title: "Condition", add: "Add a condition" },
  exclusion: { title: "Exclusion", add: "Add an exclusion" },
};

/**
 * Edits a list of conditions, and reads each one back in words. A list that `folds` shows only
 * those words, but for the condition in hand and those with mistakes.
 */
export function ConditionList({
  value: conditions,
  mistakes,
  onChange,
  noun = "condition",
  folds = false,
}: Editing<Condition[]> & { noun?: keyof typeof nouns; folds?: boolean }): ReactNode {
  const [inHand, setInHand] = useState<number>();
  function change(next: Condition[], index?: number): void {
    setInHand(index);
    onChange(next);
  }
  return (
    <>
      {conditions.map((condition, index) => {
        const own = within(mistakes, index);
        const isOpen = !folds || index === inHand || own.length > 0;
        return (
          <fieldset
            key={index}
            aria-label={`${nouns[noun].title} ${index + 1}`}
            className="min-w-0 divide-y rounded-xl border"
          >
            <div className="flex min-h-11 items-center gap-1.5 py-1.5 pr-1.5 pl-3 font-medium">
              <span className="mr-auto min-w-0">
                <Text>{condition.field ? describeCondition(condition) : `New ${noun}`}</Text>
              </span>
              {folds && (
                <Button
                  small
                  aria-label={`Edit ${noun}`}
                  aria-expanded={isOpen}
                  onClick={() => setInHand(isOpen ? undefined : index)}
                >
                  {isOpen ? <ChevronUp aria-hidden /> : <Pencil aria-hidden />}
                </Button>
              )}
              <Button
                small
                aria-label={`Remove ${noun}`}
                className="disabled:hidden"
                onClick={() => change(conditions.toSpliced(index, 1))}
              >
                <Trash2 aria-hidden />
              </Button>
            </div>
            {isOpen && (
              <ConditionInput
                value={condition}
                mistakes={own}
                onChange={(next) => change(conditions.with(index, next), index)}
              />
            )}
          </fieldset>
        );
      })}
      <Button
        small
        className="justify-self-start disabled:hidden"
        onClick={() => change([...conditions, { field: "", op: "eq" }], conditions.length)}
      >
        <Plus aria-hidden /> {nouns[noun].add}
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
