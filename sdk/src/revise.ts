import { CountersignError } from "./error.js";
import { isObject } from "./json.js";
import type { Conclusion } from "./outcome.js";
import type { Proposal } from "./protocol.js";

/**
 * Call options for the proposal that follows this outcome's: a revision, the live action after a
 * dry run, or a batch's failed items. Every process derives the same key, so only one is made.
 */
export function revisionOf({ proposal }: { proposal: Proposal }): { key: string; revises: string } {
  return { key: `revision-of/${proposal.id}`, revises: proposal.id };
}

/**
 * The rows of a batch that failed, matched to its items by `id`, or else by position.
 * Take the rows from `outcome.params`, since a reviewer may have removed some.
 */
export function failedRows<Row>(rows: readonly Row[], outcome: Conclusion<unknown>): Row[] {
  const items = ("items" in outcome && outcome.items) || [];
  const byId = new Map(items.map((item) => [item.id, item]));
  const ids = new Set(rows.map(idOf));
  const named =
    byId.size === items.length &&
    ids.size === rows.length &&
    items.every(({ id }) => id !== undefined && ids.has(id));
  if (items.length === 0 || (!named && items.length !== rows.length)) {
    throw new CountersignError(
      "items_unmatched",
      `The outcome's ${items.length} items cannot be matched to these ${rows.length} rows. ` +
        "Pass the rows in outcome.params, and have the tool report one item for each.",
    );
  }
  return rows.filter((row, at) => (named ? byId.get(idOf(row)) : items[at])?.status === "failed");
}

function idOf(row: unknown): string | undefined {
  const id = isObject(row) ? row.id : row;
  return typeof id === "string" || typeof id === "number" ? String(id) : undefined;
}
