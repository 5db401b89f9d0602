import { diffArrays } from "diff";

/** A run of whole lines. Together, the runs hold every line of both texts. */
export interface Segment {
  kind: "same" | "removed" | "added";
  text: string;
}

/** Past this many moved lines, finding the fewest changes would stall the server. */
const mostMoves = 600;

function linesOf(before: string, after: string): [string[], string[]] {
  const texts = [before, after].filter((text) => text !== "");
  // Line ends that both texts share are no change, and need not be drawn.
  const end = texts.every((text) => !/(?<!\r)\n/.test(text)) ? "\r\n" : "\n";
  const closed = texts.every((text) => text.endsWith(end));
  const split = (text: string): string[] =>
    text === "" ? [] : text.split(end).slice(0, closed ? -1 : undefined);
  return [split(before), split(after)];
}

/** The positions at which the two lists have the same line. */
function matches(old: string[], next: string[], timeout: number): [number, number][] {
  // A line that only one side has can match nothing. Without those, most rewrites are trivial.
  const shared = (lines: string[], other: Set<string>): number[] =>
    [...lines.keys()].filter((index) => other.has(lines[index] ?? ""));
  const [left, right] = [shared(old, new Set(next)), shared(next, new Set(old))];
  const comparator = (a: number, b: number): boolean => old[a] === next[b];
  const found: [number, number][] = [];
  let [l, r] = [0, 0];
  for (const { added, removed, count } of diffArrays(left, right, {
    comparator,
    maxEditLength: mostMoves,
    timeout,
  }) ?? []) {
    for (let n = 0; n < count && !added && !removed; n++)
      found.push([left[l + n] ?? 0, right[r + n] ?? 0]);
    if (!added) l += count;
    if (!removed) r += count;
  }
  return found;
}

/** If `milliseconds` do not suffice, every line is removed and added. */
export function textDiff(before: string, after: string, milliseconds = Infinity): Segment[] {
  const [old, next] = linesOf(before, after);
  const segments: Segment[] = [];
  function add(kind: Segment["kind"], lines: string[]): void {
    if (lines.length === 0) return;
    const last = segments.at(-1);
    if (last?.kind === kind) last.text += `\n${lines.join("\n")}`;
    else segments.push({ kind, text: lines.join("\n") });
  }
  let [from, to] = [0, 0];
  for (const [a, b] of [
    ...(milliseconds > 0 ? matches(old, next, milliseconds) : []),
    [old.length, next.length] as const,
  ]) {
    add("removed", old.slice(from, a));
    add("added", next.slice(to, b));
    add("same", old.slice(a, a + 1));
    [from, to] = [a + 1, b + 1];
  }
  return segments;
}
