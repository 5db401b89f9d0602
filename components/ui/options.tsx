import type { ComponentProps, ReactNode } from "react";
import { Select } from "./field";

/** A choice among named values. `none` names the choice of nothing, if that is one. */
export function Options<Value extends string>({
  words,
  none,
  value,
  onPick,
  ...props
}: {
  words: Record<Value, string>;
  none?: string;
  value: NoInfer<Value> | undefined;
  onPick: (value: NoInfer<Value> | undefined) => void;
} & ComponentProps<typeof Select>): ReactNode {
  const values = Object.keys(words) as Value[]; // A record's keys lose their type.
  return (
    <Select
      value={value ?? ""}
      onChange={({ target }) => onPick(values.find((one) => one === target.value))}
      {...props}
    >
      {none && <option value="">{none}</option>}
      {values.map((one) => (
        <option key={one} value={one}>
          {words[one]}
        </option>
      ))}
    </Select>
  );
}
