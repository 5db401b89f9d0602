import { memo, useCallback, type Dispatch, type ReactNode } from "react";
import { isObject, type Json } from "@/lib/gate/json";
import { phraseOf } from "@/lib/gate/sentence";
import { useFound } from "../packet/artifacts/use-found";
import { Button } from "../ui/button";
import { useFolded } from "../ui/folded";
import { Text } from "../ui/text";

export type Unticked = ReadonlySet<number>;

const mostFields = 12;

function labelOf(item: Json): string {
  if (!isObject(item)) return phraseOf(item);
  const fields = Object.entries(item)
    .slice(0, mostFields)
    .map(([key, value]) => `${phraseOf(key)} ${phraseOf(value)}`);
  const rest = Object.keys(item).length - fields.length;
  return [...fields, ...(rest > 0 ? [`and ${rest} more fields, shown above`] : [])].join(" · ");
}

const Item = memo(function Item({
  position,
  item,
  ticked,
  tick,
}: {
  position: number;
  item: Json;
  ticked: boolean;
  tick: (positions: number[], ticked: boolean) => void;
}): ReactNode {
  return (
    <label className="flex min-h-7 cursor-pointer items-start gap-2 px-2.5 py-0.75 hover:bg-page">
      <input
        type="checkbox"
        className="mt-0.75 size-4 shrink-0"
        checked={ticked}
        onChange={() => tick([position], !ticked)}
      />
      <span className="text-soft tabular-nums">{position + 1}.</span>
      <span className={ticked ? "" : "text-soft line-through"}>
        <Text>{labelOf(item)}</Text>
      </span>
    </label>
  );
});

interface Props {
  name: string;
  items: Json[];
  unticked: Unticked;
  summary: string;
  onChange: Dispatch<(before: Unticked) => Unticked>;
}

export function ItemPicker({ name, items, unticked, summary, onChange }: Props): ReactNode {
  const [found, searchBox] = useFound(items, "Find an item");
  const [shown, more] = useFolded(found, "item", 100);
  const tick = useCallback(
    (positions: number[], ticked: boolean) =>
      onChange((before) => {
        const after = new Set(before);
        for (const position of positions) after[ticked ? "delete" : "add"](position);
        return after;
      }),
    [onChange],
  );
  const which =
    found.length < items.length ? `the ${found.length.toLocaleString("en")} found` : "all";
  return (
    <div role="group" aria-label={name} className="grid grid-cols-1 gap-1.5">
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-sm">
          <b className="font-semibold">
            <Text>{name}</Text>
          </b>{" "}
          <span className="text-soft">{summary}</span>
        </p>
        {searchBox}
        <Button small onClick={() => tick(found, true)}>
          Tick {which}
        </Button>
        <Button small onClick={() => tick(found, false)}>
          Untick {which}
        </Button>
      </div>
      <div className="relative max-h-44 overflow-y-auto rounded-lg border bg-card py-1">
        {shown.map((position) => (
          <Item
            key={position}
            position={position}
            item={items[position] ?? null}
            ticked={!unticked.has(position)}
            tick={tick}
          />
        ))}
        {more && <div className="px-2">{more}</div>}
      </div>
    </div>
  );
}
