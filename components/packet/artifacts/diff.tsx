import clsx from "clsx";
import { ChevronsUpDown } from "lucide-react";
import { memo, useMemo, useState, type ReactNode } from "react";
import type { Segment } from "@/lib/packet/text-diff";
import { LongText, useFolded } from "../../ui/folded";
import { counted } from "../../ui/words";
import { DiffLine } from "./diff-line";
import { filesOfPatch, linesOfDiff, type Line } from "./lines";

const context = 3;
const firstLines = 300;

/** A line, or a run of unchanged lines that is folded away. */
type Entry = Line | { gap: Line[] };

function withGaps(lines: Line[], opened: Set<Line | undefined>): Entry[] {
  const entries: Entry[] = [];
  for (let start = 0, end; start < lines.length; start = end) {
    const same = lines[start]?.kind === "same";
    for (end = start + 1; same && lines[end]?.kind === "same";) end++;
    const [from, to] = [
      start === 0 ? 0 : start + context,
      end === lines.length ? end : end - context,
    ];
    const folds = to - from > context && !opened.has(lines[from]);
    for (let index = start; index < end; index++) {
      const line = lines[index];
      if (folds && index === from) entries.push({ gap: lines.slice(from, to) });
      else if (line && !(folds && index > from && index < to)) entries.push(line);
    }
  }
  return entries;
}

const Row = memo(function Row({ line, split }: { line: Line; split: boolean }): ReactNode {
  const { kind, partner } = line;
  if (split && kind === "added" && partner) return null;
  return (
    <div className="flex divide-x [contain-intrinsic-size:auto_1lh] [content-visibility:auto]">
      {split && kind !== "note" ? (
        <>
          <DiffLine line={kind === "added" ? undefined : line} numbers={["old"]} />
          <DiffLine line={kind === "removed" ? partner : line} numbers={["next"]} />
        </>
      ) : (
        <DiffLine line={line} numbers={["old", "next"]} />
      )}
    </div>
  );
});

function Lines({
  lines,
  split,
  first,
}: {
  lines: Line[];
  split: boolean;
  first: number;
}): ReactNode {
  const [opened, setOpened] = useState(new Set<Line | undefined>());
  const [shown, more] = useFolded(
    useMemo(() => withGaps(lines, opened), [lines, opened]),
    "line",
    first,
  );
  return (
    <div className="font-mono text-sm [tab-size:4]">
      {shown.map((entry, index) =>
        "gap" in entry ? (
          <button
            key={index}
            type="button"
            onClick={() => setOpened(new Set(opened).add(entry.gap[0]))}
            className="flex min-h-6 w-full items-center gap-1.5 bg-accent-wash px-3 font-sans text-accent -outline-offset-2"
          >
            <ChevronsUpDown aria-hidden className="size-3.5" />
            Show {counted(entry.gap.length, "unchanged line")}
          </button>
        ) : (
          <Row key={index} line={entry} split={split} />
        ),
      )}
      {more && <div className="px-2">{more}</div>}
    </div>
  );
}

function Counts({ lines }: { lines: Line[] }): ReactNode {
  const count = (kind: Line["kind"]): string =>
    lines.filter((line) => line.kind === kind).length.toLocaleString("en");
  return (
    <span className="font-mono text-sm whitespace-nowrap">
      <span className="text-good">+{count("added")}</span>{" "}
      <span className="text-bad">−{count("removed")}</span>
    </span>
  );
}

function Frame({
  summary,
  children,
}: {
  summary: ReactNode;
  children: (split: boolean) => ReactNode;
}): ReactNode {
  const [split, setSplit] = useState(false);
  return (
    <div className="divide-y overflow-hidden rounded-lg border">
      <div className="flex min-h-8 items-center gap-2 bg-page pr-1 pl-3 text-sm">
        {summary}
        <div role="group" aria-label="Layout" className="ml-auto flex">
          {[false, true].map((choice) => (
            <button
              key={String(choice)}
              type="button"
              aria-pressed={choice === split}
              onClick={() => setSplit(choice)}
              className={clsx(
                "h-6 rounded-md px-2 -outline-offset-2",
                choice === split ? "bg-card font-semibold ring ring-line" : "text-soft",
              )}
            >
              {choice ? "Split" : "Unified"}
            </button>
          ))}
        </div>
      </div>
      {children(split)}
    </div>
  );
}

/** `share` is this diff's part of the lines that a packet draws at first. */
export function Diff({ segments, share = 1 }: { segments: Segment[]; share?: number }): ReactNode {
  const lines = useMemo(() => linesOfDiff(segments), [segments]);
  const first = Math.ceil(firstLines * share);
  return (
    <Frame summary={<Counts lines={lines} />}>
      {(split) => <Lines {...{ lines, split, first }} />}
    </Frame>
  );
}

export function Patch({ patch, share = 1 }: { patch: string; share?: number }): ReactNode {
  const files = useMemo(() => filesOfPatch(patch), [patch]);
  const [shown, more] = useFolded(files, "file", Math.ceil(30 * share));
  const first = Math.ceil(share * Math.max(20, firstLines / files.length));
  return (
    <Frame
      summary={
        <>
          {counted(files.length, "file")} <Counts lines={files.flatMap(({ lines }) => lines)} />
        </>
      }
    >
      {(split) => (
        <>
          {shown.map(({ name, lines }, index) => (
            <div key={index}>
              <p className="flex justify-between gap-3 border-b px-3 py-1.5 font-mono text-sm font-semibold">
                <LongText first={300}>{name || "(no file named)"}</LongText>{" "}
                <Counts lines={lines} />
              </p>
              <Lines {...{ lines, split, first }} />
            </div>
          ))}
          {more && <div className="px-2">{more}</div>}
        </>
      )}
    </Frame>
  );
}
