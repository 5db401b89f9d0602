import clsx from "clsx";
import { ArrowDown, ArrowUp, ChevronRight, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DraftField } from "@/lib/action-types/draft";
import { Button } from "../ui/button";
import { within, type Editing } from "../ui/mistakes";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { FieldSettings } from "./field-settings";
import { displayWords } from "./field-words";

/** The fields in the packet's order. Each is a line that opens into its settings. */
export function FieldList({ value: fields, mistakes, onChange }: Editing<DraftField[]>): ReactNode {
  // A row's key follows it when it moves, so that it stays open and keeps the focus.
  const [order, setOrder] = useState(() => fields.map((_, index) => index));
  const keys = fields.map((_, index) => order[index] ?? Math.max(-1, ...order) + 1 + index);
  function rearrange(change: <Item>(items: Item[]) => Item[]): void {
    setOrder(change(keys));
    onChange(change(fields));
  }
  const move = (from: number, to: number): void =>
    rearrange((items) => items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1)));
  return (
    <>
      {fields.length > 0 && (
        <ul aria-label="Fields" className="divide-y rounded-xl border">
          {fields.map((field, index) => (
            <FieldRow
              key={keys[index]}
              value={field}
              mistakes={within(mistakes, index)}
              onChange={(next) => onChange(fields.with(index, next))}
            >
              <Button
                small
                aria-disabled={index === 0}
                onClick={() => move(index, Math.max(index - 1, 0))}
              >
                <ArrowUp aria-hidden /> Up
              </Button>
              <Button
                small
                aria-disabled={index === fields.length - 1}
                onClick={() => move(index, index + 1)}
              >
                <ArrowDown aria-hidden /> Down
              </Button>
              <Button
                small
                className="ml-auto"
                onClick={() => rearrange((items) => items.toSpliced(index, 1))}
              >
                <Trash2 aria-hidden /> Remove
              </Button>
            </FieldRow>
          ))}
        </ul>
      )}
      <Button
        small
        className="justify-self-start disabled:hidden"
        onClick={() => onChange([...fields, { path: "" }])}
      >
        <Plus aria-hidden /> Add a field
      </Button>
    </>
  );
}

function FieldRow({
  children,
  ...editing
}: Editing<DraftField> & { children: ReactNode }): ReactNode {
  const { path, name, show, change, narrow, destination, secret } = editing.value;
  const [open, setOpen] = useState(path === "");
  const traits = [
    show && displayWords[show].toLowerCase(),
    change !== "material" && change,
    narrow && "narrowable",
    destination && "destination",
    secret && "secret",
  ];
  return (
    <li aria-label={path || "New field"}>
      <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="flex min-h-11 list-none items-center gap-2 rounded-xl px-3 py-2 -outline-offset-2">
          <ChevronRight
            aria-hidden
            className={clsx("size-3.5 shrink-0 text-soft", open && "rotate-90")}
          />
          <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">
            {name && (
              <span className="font-medium">
                <Text>{name}</Text>
              </span>
            )}
            <span className={clsx("mr-auto font-mono text-sm", name && "text-soft")}>
              <Text>{path || "New field"}</Text>
            </span>
            {traits.map((trait) => trait && <Tag key={trait}>{trait}</Tag>)}
            {editing.mistakes.length > 0 && <Tag tone="bad">to fix</Tag>}
          </span>
        </summary>
        <div className="grid grid-cols-1 gap-3 px-3 pt-1 pb-3">
          <FieldSettings {...editing} />
          <div className="flex gap-2 in-disabled:hidden">{children}</div>
        </div>
      </details>
    </li>
  );
}
