import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { findViewer, type Viewer } from "@/lib/people/standing";
import { audited } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { csvHeader, csvRow } from "./csv";
import { exportedProposals, type ExportedProposal } from "./exported-proposal";
import type { Filter } from "./filter";
import { findSummaries, type Place } from "./find-summaries";
import { frugally } from "./frugally";
import { updateSummaries } from "./summaries";

const atOnce = 250;
const chunkCharacters = 65_536;

export const formats = {
  csv: { type: "text/csv", header: csvHeader, line: csvRow },
  jsonl: {
    type: "application/x-ndjson",
    header: "",
    line: (proposal: ExportedProposal): string => `${JSON.stringify(proposal)}\n`,
  },
};
export type Format = keyof typeof formats;

/** An export can take minutes, and ends when its reader's access changes. */
async function requireUnchanged({ email, roles, teams }: Viewer): Promise<void> {
  if (runtime().draining) throw new Error("Countersign is stopping.");
  const now = await findViewer({ email });
  const kept = [roles, teams].map((list) => new Set(list));
  if (!isDeepStrictEqual([new Set(now?.roles), new Set(now?.teams)], kept))
    throw new Fault("forbidden", "Your access changed during the export. Start it again.");
}

async function* chunksOf(viewer: Viewer, filter: Filter, format: Format): AsyncGenerator<Buffer> {
  let [text, found]: [string, Place[]] = [formats[format].header, []];
  try {
    do {
      await requireUnchanged(viewer);
      const stretch = { toward: "older", beyond: found.at(-1), most: atOnce } as const;
      found = await findSummaries(viewer, filter, stretch);
      for await (const proposal of exportedProposals(found.map(({ id }) => id))) {
        text += formats[format].line(proposal);
        if (text.length < chunkCharacters) continue;
        yield Buffer.from(text);
        text = "";
      }
    } while (found.length === atOnce);
    if (text) yield Buffer.from(text);
  } catch (error) {
    // The connection breaks too, but a proxy may hide that. Neither format can parse this line.
    yield Buffer.from('"INCOMPLETE: this export failed here. Download it again.\n');
    // Breaking it discards what has not yet been sent.
    await sleep(250);
    throw error;
  }
}

/** Records the export, and gives its bytes, which are read only as fast as they are taken. */
export async function exportHistory(
  viewer: Viewer,
  filter: Filter,
  format: Format,
): Promise<AsyncGenerator<Buffer>> {
  await catchUpOverdue();
  if (!(await updateSummaries(20))) {
    throw new Fault(
      "unavailable",
      "The history is still taking in the latest changes, so an export would miss some. Try again in a minute.",
    );
  }
  if ((await findSummaries(viewer, filter, { toward: "older", most: 1 })).length === 0)
    throw new Fault("not_found", "Nothing that you may read matches. Widen the search.");
  // The log is never erased, so it says of typed text only which fields had some.
  const { q, target, type, environment, ...coded } = filter;
  const typed = Object.entries({ q, target, type, environment }).flatMap(([name, text]) =>
    text ? [name] : [],
  );
  await audited(viewer, (_, record) =>
    record("history.exported", { format, filter: coded, typed }),
  );
  return frugally(chunksOf(viewer, filter, format));
}
