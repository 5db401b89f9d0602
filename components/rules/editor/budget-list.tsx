import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Budget } from "@/lib/gate/rule";
import { DurationInput } from "../../action-types/duration-input";
import { PathInput } from "../../conditions/path-input";
import { Button } from "../../ui/button";
import { Choice, Input } from "../../ui/field";
import { noted, within, type Editing } from "../../ui/mistakes";
import { keyOf } from "./draft";
import { NumberInput } from "./number-input";
import { Remarks } from "./remarks";

const mostBudgets = 5;

export function BudgetList({ value: budgets, mistakes, onChange }: Editing<Budget[]>): ReactNode {
  return (
    <>
      {budgets.map((budget, index) => (
        <fieldset
          key={index}
          aria-label={`Budget ${index + 1}`}
          className="grid min-w-0 grid-cols-1 gap-3 rounded-xl border p-3 sm:grid-cols-2"
        >
          <BudgetInput
            value={budget}
            mistakes={within(mistakes, index)}
            onChange={(next) => onChange(budgets.with(index, next))}
          />
          <Button
            small
            className="justify-self-start sm:justify-self-end"
            onClick={() => onChange(budgets.toSpliced(index, 1))}
          >
            <Trash2 aria-hidden /> Remove budget
          </Button>
        </fieldset>
      ))}
      <Remarks mistakes={mistakes} />
      {budgets.length < mostBudgets && (
        <Button
          small
          className="justify-self-start"
          onClick={() => onChange([...budgets, { per: "24h" }])}
        >
          <Plus aria-hidden /> Add a budget
        </Button>
      )}
    </>
  );
}

function BudgetInput(budget: Editing<Budget>): ReactNode {
  const field = keyOf(budget, "field");
  const limit = keyOf(budget, "limit");
  const each = keyOf(budget, "each");
  return (
    <>
      <NumberInput label="Most uses" {...keyOf(budget, "uses")} />
      <DurationInput label="In any" hint="Empty: in all." {...keyOf(budget, "per")} />
      <PathInput
        label="Field to add up"
        under={["params.", "facts."]}
        value={field.value}
        onPath={(path) => field.onChange(path || undefined)}
        {...noted(field.mistakes, "To limit a sum, such as params.amount.")}
      />
      <Input
        label="Largest sum"
        inputMode="decimal"
        autoComplete="off"
        value={limit.value ?? ""}
        onChange={({ target }) => limit.onChange(target.value.trim() || undefined)}
        {...noted(limit.mistakes)}
      />
      <div className="self-center">
        <Choice
          checked={each.value === "target"}
          onChange={({ target }) => each.onChange(target.checked ? "target" : undefined)}
        >
          Count each target apart
        </Choice>
      </div>
    </>
  );
}
