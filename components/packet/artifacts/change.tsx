import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { canonical, isObject, type Json, type JsonObject } from "@/lib/gate/json";
import { child } from "@/lib/gate/path";
import type { Comparison } from "@/lib/packet/views";
import { Disclosure } from "../../ui/disclosure";
import { LongText, useFolded } from "../../ui/folded";
import { counted } from "../../ui/words";
import { Absent, Value } from "../value";
import { Diff } from "./diff";

interface Sides {
  before?: Json;
  after?: Json;
  /** An amount in words, where the field is money. */
  say?: (value: Json) => string | undefined;
  budget?: number;
}

const same = (a: Json | undefined, b: Json | undefined): boolean =>
  a === undefined || b === undefined ? a === b : canonical(a) === canonical(b);

export function Compared({
  comparison,
  say,
  share = 1,
}: { comparison: Comparison; share?: number } & Pick<Sides, "say">): ReactNode {
  if (comparison.view === "diff") return <Diff segments={comparison.segments} share={share} />;
  const [before, after] = [comparison.before, comparison.after].map((json) =>
    json === undefined ? json : (JSON.parse(json) as Json),
  );
  if (isObject(before) && isObject(after))
    return <RecordChange before={before} after={after} budget={300 * share} />;
  return <Change {...{ before, after, say }} budget={150 * share} />;
}

function Change({ before, after, say, budget }: Sides): ReactNode {
  // "25" and 25 look alike, so a change of type is spelled out.
  const retyped = before !== undefined && after !== undefined && typeof before !== typeof after;
  const side = (value: Json | undefined): ReactNode => {
    if (value === undefined) return <Absent>not set</Absent>;
    return (
      say?.(value) ?? (
        <Value
          value={retyped && typeof value === "string" ? JSON.stringify(value) : value}
          budget={budget}
        />
      )
    );
  };
  if (same(before, after))
    return (
      <div>
        {side(after)} <span className="text-soft">(unchanged)</span>
      </div>
    );
  if (isShortList(before) && isShortList(after) && !sameItems(before, after))
    return <ListChange before={before} after={after} />;
  return (
    <div className="flex flex-wrap items-center gap-1.5 *:max-w-full">
      <del className="rounded bg-bad-wash px-1.25 text-bad no-underline">{side(before)}</del>
      <ArrowRight aria-label="becomes" role="img" className="size-3.5 text-soft" />
      <ins className="rounded bg-good-wash px-1.25 text-good no-underline">{side(after)}</ins>
    </div>
  );
}

const isShortList = (value: Json | undefined): value is string[] =>
  Array.isArray(value) && value.length <= 20 && value.every((item) => typeof item === "string");

const sameItems = (a: string[], b: string[]): boolean =>
  a.every((item) => b.includes(item)) && b.every((item) => a.includes(item));

function ListChange({ before, after }: { before: string[]; after: string[] }): ReactNode {
  return (
    <ul className="grid justify-items-start gap-0.5">
      {after.map((item, index) => (
        <li key={index}>
          {before.includes(item) ? (
            <Value value={item} budget={1} />
          ) : (
            <ins className="rounded bg-good-wash px-1.25 text-good no-underline">
              + <Value value={item} budget={1} />
            </ins>
          )}
        </li>
      ))}
      {before
        .filter((item) => !after.includes(item))
        .map((item, index) => (
          <li key={-index - 1}>
            <del className="rounded bg-bad-wash px-1.25 text-bad no-underline">
              − <Value value={item} budget={1} />
            </del>
          </li>
        ))}
    </ul>
  );
}

function RecordChange({
  before,
  after,
  budget,
}: {
  before: JsonObject;
  after: JsonObject;
  budget: number;
}): ReactNode {
  const keys = [...new Set([...Object.keys(after), ...Object.keys(before)])];
  const differs = (key: string): boolean => !same(child(before, key), child(after, key));
  const [shown, more] = useFolded(keys.filter(differs), "changed field", Math.ceil(budget / 6));
  const unchanged = Object.entries(after).filter(([key]) => !differs(key));
  return (
    <>
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3 gap-y-1">
        {shown.map((key) => (
          <div key={key} className="col-span-2 grid grid-cols-subgrid">
            <dt className="text-soft">
              <LongText first={200}>{key}</LongText>
            </dt>
            <dd>
              <Change
                before={child(before, key)}
                after={child(after, key)}
                budget={budget / Math.min(shown.length, 20)}
              />
            </dd>
          </div>
        ))}
      </dl>
      {more}
      {unchanged.length > 0 && (
        <Disclosure
          summary={
            <span className="text-soft">{counted(unchanged.length, "unchanged field")}</span>
          }
        >
          <Value value={Object.fromEntries(unchanged)} />
        </Disclosure>
      )}
    </>
  );
}
