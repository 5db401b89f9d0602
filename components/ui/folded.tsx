"use client";

import { ChevronsUpDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "./button";
import { Text } from "./text";
import { counted } from "./words";

/** Says exactly how much is out of sight, and brings it in. */
export function Unfold({ hidden, onClick }: { hidden: string; onClick: () => void }): ReactNode {
  return (
    <Button small look="warn" className="my-1 justify-self-start" onClick={onClick}>
      <ChevronsUpDown aria-hidden />
      Show {hidden}
    </Button>
  );
}

/** The first of many things, and a control for the next. Each step shows five times as many. */
export function useFolded<T>(things: T[], noun: string, first = 20): [shown: T[], more: ReactNode] {
  const [limit, setLimit] = useState(first);
  const rest = things.length - limit;
  if (rest <= first / 4) return [things, null];
  const step = Math.max(limit * 4, 500);
  const hidden =
    rest <= step
      ? counted(rest, `more ${noun}`)
      : `${step.toLocaleString("en")} of ${counted(rest, `more ${noun}`)}`;
  return [
    things.slice(0, limit),
    <Unfold key="more" hidden={hidden} onClick={() => setLimit(limit + step)} />,
  ];
}

export function LongText({ children }: { children: string }): ReactNode {
  const [limit, setLimit] = useState(2000);
  const rest = children.length - limit;
  if (rest <= 500) return <Text>{children}</Text>;
  const step = 200_000;
  const hidden = `${rest > step ? "more of the remaining" : "the remaining"} ${counted(rest, "character")}`;
  return (
    <span className="grid grid-cols-1">
      <Text>{children.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "")}</Text>
      <Unfold hidden={hidden} onClick={() => setLimit(limit + step)} />
    </span>
  );
}
