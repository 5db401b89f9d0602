"use client";

import { ChevronsUpDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "./button";
import { Text } from "./text";
import { counted } from "./words";

/** Says exactly how much is out of sight, and brings it in. */
export function Unfold({ hidden, onClick }: { hidden: string; onClick: () => void }): ReactNode {
  return (
    <Button small look="warn" className="my-1 justify-self-start font-sans" onClick={onClick}>
      <ChevronsUpDown aria-hidden />
      Show {hidden}
    </Button>
  );
}

/** The first of many things, and a control for the next. Each step shows up to a thousand more. */
export function useFolded<T>(
  things: T[],
  noun: string,
  first = 20,
): [shown: T[], more: ReactNode, unfolded: boolean] {
  const [added, setAdded] = useState(0);
  const limit = first + added;
  const rest = things.length - limit;
  if (rest <= first / 4) return [things, null, added > 0];
  const step = 1000;
  const all = counted(rest, limit > 0 ? `more ${noun}` : noun);
  const more = (
    <Unfold
      hidden={rest <= step ? all : `1,000 of ${all}`}
      onClick={() => setAdded(added + step)}
    />
  );
  return [things.slice(0, limit), more, added > 0];
}

export function LongText({
  first = 2000,
  children,
}: {
  first?: number;
  children: string;
}): ReactNode {
  const [limit, setLimit] = useState(first);
  const rest = children.length - limit;
  if (rest <= first / 4) return <Text>{children}</Text>;
  const step = 100_000;
  const hidden = `${rest > step ? "more of the remaining" : "the remaining"} ${counted(rest, "character")}`;
  return (
    <span className="grid grid-cols-1">
      <Text>{children.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "")}</Text>
      <Unfold hidden={hidden} onClick={() => setLimit(limit + step)} />
    </span>
  );
}
