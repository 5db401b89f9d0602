import type { Segment } from "@/lib/packet/text-diff";

/** `note` is a line of a patch that is neither old nor new text, such as a hunk's header. */
export interface Line {
  kind: Segment["kind"] | "note";
  text: string;
  old?: number;
  next?: number;
  /** The line that this replaces, or is replaced by. */
  partner?: Line;
}

export interface PatchedFile {
  name: string;
  lines: Line[];
}

/** Pairs each removed line with the added line at the same place in the run that follows. */
function paired(lines: Line[]): Line[] {
  let [removed, taken]: [Line[], number] = [[], 0];
  for (const line of lines) {
    if (line.kind === "added") {
      line.partner = removed[taken++];
      if (line.partner) line.partner.partner = line;
    } else if (line.kind === "removed" && taken === 0) {
      removed.push(line);
    } else {
      [removed, taken] = [line.kind === "removed" ? [line] : [], 0];
    }
  }
  return lines;
}

function numbering(old: number, next: number): (kind: Segment["kind"], text: string) => Line {
  return (kind, text) => ({
    ...{ kind, text },
    old: kind === "added" ? undefined : old++,
    next: kind === "removed" ? undefined : next++,
  });
}

export function linesOfDiff(segments: Segment[]): Line[] {
  const numbered = numbering(1, 1);
  return paired(
    segments.flatMap(({ kind, text }) => text.split("\n").map((line) => numbered(kind, line))),
  );
}

const kinds: Record<string, Segment["kind"]> = {
  "+": "added",
  "-": "removed",
  " ": "same",
  "": "same",
};

/**
 * A unified patch, file by file. Every line of it is kept, since a parser that skips what it does
 * not understand would hide that from the reviewer and not from the tool.
 */
export function filesOfPatch(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let file: PatchedFile = { name: "", lines: [] };
  let [oldLeft, nextLeft, hadHunk] = [0, 0, false];
  let numbered = numbering(0, 0);
  for (const text of patch.replace(/\n$/, "").split("\n")) {
    const kind = kinds[text.charAt(0)];
    if (kind && (oldLeft > 0 || nextLeft > 0)) {
      if (kind !== "added") oldLeft--;
      if (kind !== "removed") nextLeft--;
      file.lines.push(numbered(kind, text.slice(1)));
      continue;
    }
    if (
      file.lines.length > 0 &&
      (text.startsWith("diff ") || (hadHunk && text.startsWith("--- ")))
    ) {
      files.push(file);
      [file, hadHunk] = [{ name: "", lines: [] }, false];
    }
    const name = /^(?:---|\+\+\+|rename to) (?:[ab]\/)?([^\t\r]*)/.exec(text)?.[1];
    if (name && name !== "/dev/null" && !hadHunk) file.name = name;
    const [hunk, old = "", oldCount = "1", next = "", nextCount = "1"] =
      /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(text) ?? [];
    if (hunk)
      [oldLeft, nextLeft, hadHunk, numbered] = [
        +oldCount,
        +nextCount,
        true,
        numbering(+old, +next),
      ];
    // Some tools apply changed lines beyond what a hunk's header counts, so they look like changes.
    const stray = hadHunk && (kind === "added" || kind === "removed");
    file.lines.push(stray ? { kind, text: text.slice(1) } : { kind: "note", text });
  }
  return [...files, file].map(({ name, lines }) => ({ name, lines: paired(lines) }));
}
