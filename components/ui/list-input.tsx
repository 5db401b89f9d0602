import { useState, type ReactNode } from "react";
import { Input, TextArea } from "./field";

/** A list of short texts, typed one to a line or, if `inline`, with commas between them. */
export function ListInput({
  items,
  onItems,
  inline = false,
  ...props
}: {
  items: string[];
  onItems: (items: string[]) => void;
  inline?: boolean;
  label: string;
  hint?: ReactNode;
  "aria-invalid"?: boolean;
}): ReactNode {
  const [typed, setTyped] = useState("");
  const itemsIn = (text: string): string[] =>
    text
      .split(inline ? /[,\s]/ : "\n")
      .map((item) => item.trim())
      .filter(Boolean);
  const joined = (list: string[]): string => list.join(inline ? ", " : "\n");
  const Control = inline ? Input : TextArea;
  return (
    <Control
      // A separator that has just been typed is not yet part of the list, and must stay.
      value={joined(itemsIn(typed)) === joined(items) ? typed : joined(items)}
      onChange={({ target }: { target: { value: string } }) => {
        setTyped(target.value);
        onItems(itemsIn(target.value));
      }}
      {...props}
    />
  );
}
