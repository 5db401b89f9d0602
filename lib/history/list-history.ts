import { validate as isUuid } from "uuid";
import type { Standing } from "@/lib/gate/authority";
import type { DecisionKind } from "@/lib/gate/verdict";
import { namesOf } from "@/lib/people/names";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { findRows, type Row } from "@/lib/proposals/rows";
import type { Filter } from "./filter";
import { findSummaries, type Place } from "./find-summaries";
import { updateSummaries } from "./summaries";

const pageSize = 50;

export interface HistoryRow extends Row {
  decisions: { kind: DecisionKind; by: string; at: string }[];
}

/** Each is what another page gave as `older` or `newer`. */
export type Paging = Partial<Record<"before" | "after", string>>;

export interface HistoryPage {
  rows: HistoryRow[];
  older?: string;
  newer?: string;
  /** The latest changes cannot be searched yet. */
  behind: boolean;
}

const cursorOf = (place?: Place): string | undefined =>
  place && `${place.createdAt.getTime()}_${place.id}`;

function placeOf({ before, after }: Paging): Place | undefined {
  const cursor = before ?? after;
  if (cursor === undefined) return undefined;
  const [, time, id = ""] = /^(\d{1,13})_(.+)$/.exec(cursor) ?? [];
  if (isUuid(id) && !(before && after)) return { createdAt: new Date(Number(time)), id };
  throw new Fault("invalid_input", "This address names no page of the history. Search again.");
}

async function rowsOf(person: Standing, ids: string[]): Promise<HistoryRow[]> {
  const [rows, decisions] = await Promise.all([
    findRows(person, {
      where: { id: { in: ids } },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    }),
    runtime().db.decision.findMany({
      where: { proposalId: { in: ids } },
      orderBy: { version: "asc" },
    }),
  ]);
  const names = await namesOf(decisions.map(({ personId }) => personId));
  return rows.map((row) => ({
    ...row,
    decisions: decisions
      .filter(({ proposalId }) => proposalId === row.id)
      .map(({ kind, personId, at }) => ({
        kind: kind as DecisionKind,
        by: names.get(personId) ?? "",
        at: at.toISOString(),
      })),
  }));
}

/** The proposals that match and that this person may read, newest first, a page at a time. */
export async function listHistory(
  person: Standing,
  filter: Filter = {},
  paging: Paging = {},
): Promise<HistoryPage> {
  const [beyond, toward] = [placeOf(paging), paging.after ? "newer" : "older"] as const;
  await catchUpOverdue(20);
  const behind = !(await updateSummaries(2));
  const found = await findSummaries(person, filter, { toward, beyond, most: pageSize + 1 });
  const shown = found.slice(0, pageSize);
  const onward = found.length > pageSize ? cursorOf(shown.at(-1)) : undefined;
  const back = beyond && cursorOf(shown[0]);
  const [older, newer] = toward === "older" ? [onward, back] : [back, onward];
  const ids = shown.map(({ id }) => id);
  return { rows: await rowsOf(person, ids), older, newer, behind };
}
