import { useState, type ReactNode } from "react";
import { Input } from "../../ui/field";
import { noted, type Editing } from "../../ui/mistakes";

const numberIn = (text: string): number | undefined => (text.trim() ? Number(text) : undefined);

/** What is not a number stays in view and is a mistake, so that a limit never vanishes unseen. */
export function NumberInput({
  label,
  hint,
  placeholder,
  value,
  mistakes,
  onChange,
}: Editing<number | undefined> & {
  label: string;
  hint?: string;
  placeholder?: string;
}): ReactNode {
  const [typed, setTyped] = useState("");
  return (
    <Input
      label={label}
      inputMode="decimal"
      placeholder={placeholder}
      autoComplete="off"
      value={Object.is(numberIn(typed) ?? NaN, value ?? NaN) ? typed : String(value ?? "")}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(numberIn(target.value));
      }}
      {...noted(mistakes, hint)}
    />
  );
}
