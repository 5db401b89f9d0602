"use client";

import type { ReactNode } from "react";
import type { Json } from "@/lib/gate/json";
import { LongText, useFolded } from "../ui/folded";
import { counted } from "../ui/words";

/** Roughly how many values are drawn at first. What is inside shares it, and the rest folds. */
interface Budget {
  budget?: number;
}

const afterUnfolding = 10_000;

/** For a value that comes from the server as text, because React drops some keys in transit. */
export function JsonValue({ json, budget }: { json: string } & Budget): ReactNode {
  return <Value value={JSON.parse(json) as Json} budget={budget} />;
}

/** Any JSON, with all of it reachable. */
export function Value({ value, budget = 300 }: { value: Json } & Budget): ReactNode {
  if (value === "") return <Absent>empty text</Absent>;
  if (typeof value === "string")
    return <LongText first={Math.min(2000, 200 + Math.floor(budget) * 20)}>{value}</LongText>;
  if (value === null || typeof value !== "object")
    return <code className="font-mono text-sm">{String(value)}</code>;
  return Array.isArray(value) ? (
    <List items={value} budget={budget} />
  ) : (
    <Entries entries={Object.entries(value)} budget={budget} />
  );
}

export function Absent({ children }: { children: string }): ReactNode {
  return <span className="text-soft italic">{children}</span>;
}

function useShare<T>(
  things: T[],
  noun: string,
  most: number,
  budget: number,
): [T[], ReactNode, number] {
  const [shown, more, unfolded] = useFolded(things, noun, Math.min(most, Math.floor(budget)));
  return [shown, more, (unfolded ? afterUnfolding : budget) / Math.max(shown.length, 1)];
}

function List({ items, budget }: { items: Json[] } & Required<Budget>): ReactNode {
  const [shown, more, share] = useShare(items, "item", 10, budget);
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
              <Value value={item} budget={share} />
            </div>
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}

function Entries({ entries, budget }: { entries: [string, Json][] } & Required<Budget>): ReactNode {
  const [shown, more, share] = useShare(entries, "field", 50, budget);
  if (entries.length === 0) return <Absent>empty object</Absent>;
  return (
    <>
      <dl className="grid grid-cols-1 gap-0.5">
        {shown.map(([key, value]) => (
          <div key={key} className="flex flex-wrap gap-x-2">
            <dt className="max-w-full text-soft">
              <LongText first={200}>{key}</LongText>
            </dt>
            <dd className="max-w-full min-w-0 has-[dl]:w-full has-[dl]:border-l has-[dl]:pl-2.5">
              <Value value={value} budget={share} />
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  );
}
