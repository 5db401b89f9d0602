import { useState, type ReactNode } from "react";
import { Input } from "../ui/field";
import { noted, type Editing } from "../ui/mistakes";
import { Options } from "../ui/options";

const units: Record<string, string> = { s: "seconds", m: "minutes", h: "hours", d: "days" };

/** A duration such as "15m", as a number and a unit. */
export function DurationInput({
  label,
  hint,
  value,
  mistakes,
  onChange,
}: Editing<string | undefined> & { label: string; hint: string }): ReactNode {
  const [pickedUnit, setPickedUnit] = useState("h");
  const [count, unit] = value ? [value.slice(0, -1), value.slice(-1)] : ["", pickedUnit];
  function change(nextCount: string, nextUnit: string): void {
    setPickedUnit(nextUnit);
    onChange(nextCount ? nextCount + nextUnit : undefined);
  }
  return (
    <div className="grid grid-cols-[1fr_7rem] content-start gap-2">
      <Input
        label={label}
        inputMode="numeric"
        value={count}
        onChange={({ target }) => change(target.value.trim(), unit)}
        {...noted(mistakes, hint)}
      />
      <Options
        label={<span className="invisible">Unit</span>}
        aria-label={`Unit of “${label}”`}
        words={units}
        value={unit}
        onPick={(picked = unit) => change(count, picked)}
      />
    </div>
  );
}
