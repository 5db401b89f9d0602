import clsx from "clsx";
import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import { LongText } from "../../ui/folded";
import { Marked } from "../../ui/text";
import type { Line } from "./lines";

const longestMarked = 500;

const looks = {
  same: { sign: "", row: "" },
  note: { sign: "", row: "bg-page text-soft" },
  added: { sign: "+", row: "bg-good-wash" },
  removed: { sign: "−", row: "bg-bad-wash" },
};

/** The line's text, with the words that its partner does not share marked. */
function Words({ line: { kind, text, partner } }: { line: Line }): ReactNode {
  if (text.length > longestMarked) return <LongText first={longestMarked}>{text}</LongText>;
  const [old, next] = kind === "removed" ? [text, partner?.text] : [partner?.text, text];
  const comparable =
    old !== undefined && next !== undefined && old.length + next.length < 2 * longestMarked;
  const words = comparable ? diffWordsWithSpace(old, next, { maxEditLength: 16 }) : undefined;
  if (!words) return <Marked>{text}</Marked>;
  return words.map(({ added, removed, value }, index) => {
    if (!added && !removed) return <Marked key={index}>{value}</Marked>;
    if (added !== (kind === "added")) return null;
    const Mark = added ? "ins" : "del";
    return (
      <Mark
        key={index}
        className={clsx("rounded-sm no-underline", added ? "bg-good/25" : "bg-bad/25")}
      >
        <Marked>{value}</Marked>
      </Mark>
    );
  });
}

export function DiffLine({
  line,
  numbers,
}: {
  line?: Line;
  numbers: ("old" | "next")[];
}): ReactNode {
  if (!line) return <div className="min-w-0 flex-1 bg-page" />;
  const { sign, row } = looks[line.kind];
  return (
    <div className={clsx("flex min-h-[1lh] min-w-0 flex-1", row)}>
      {numbers.map((side) => (
        <span
          key={side}
          aria-hidden
          className="w-9 shrink-0 pr-1.5 text-right text-soft select-none max-sm:hidden"
        >
          {line[side]}
        </span>
      ))}
      <span className="w-4 shrink-0 text-center select-none">{sign}</span>
      <span dir="ltr" className="min-w-0 flex-1 pr-2 wrap-anywhere whitespace-pre-wrap">
        <Words line={line} />
      </span>
    </div>
  );
}
