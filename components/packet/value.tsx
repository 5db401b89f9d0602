"use client";

import type { ReactNode } from "react";
import type { Json } from "@/lib/gate/json";
import { LongText, useFolded } from "../ui/folded";
import { Text } from "../ui/text";
import { counted } from "../ui/words";

/** Any JSON, complete. It travels as text, because React drops some keys of objects in transit. */
export function JsonValue({ json }: { json: string }): ReactNode {
  return <Value value={JSON.parse(json) as Json} />;
}

export function Value({ value }: { value: Json }): ReactNode {
  if (value === "") return <Absent>empty text</Absent>;
  if (typeof value === "string") return <LongText>{value}</LongText>;
  if (value === null || typeof value !== "object")
    return <code className="font-mono text-sm">{String(value)}</code>;
  return Array.isArray(value) ? (
    <List items={value} />
  ) : (
    <Entries entries={Object.entries(value)} />
  );
}

export function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-soft italic">{children}</span>;
}

function List({ items }: { items: Json[] }): ReactNode {
  const [shown, more] = useFolded(items, "item");
  if (items.length === 0) return <Absent>empty list</Absent>;
  return (
    <div className="grid grid-cols-1 gap-0.5">
      {items.length > 3 && <p className="font-semibold">{counted(items.length, "item")}</p>}
      <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-0.5">
        {shown.map((item, index) => (
          <li key={index} className="col-span-2 grid grid-cols-subgrid">
            <span aria-hidden className="text-right text-soft tabular-nums select-none">
              {index + 1}.
            </span>
            <div>
              <Value value={item} />
            </div>
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}

function Entries({ entries }: { entries: [string, Json][] }): ReactNode {
  const [shown, more] = useFolded(entries, "field", 50);
  if (entries.length === 0) return <Absent>empty object</Absent>;
  return (
    <>
      <dl className="grid grid-cols-1 gap-0.5 border-l pl-2.5">
        {shown.map(([key, value]) => (
          <div key={key} className="flex flex-wrap gap-x-2">
            <dt className="text-soft">
              <Text>{key}</Text>
            </dt>
            <dd className="max-w-full min-w-0">
              <Value value={value} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  );
}
