import type { Standing } from "@/lib/gate/authority";
import type { DecisionKind } from "@/lib/gate/verdict";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { findRows, type Row } from "@/lib/proposals/rows";

const pageSize = 50;

export interface HistoryRow extends Row {
  decisions: { kind: DecisionKind; by: string; at: string }[];
}

/** The proposals that this person may read, newest first, a page at a time. */
export async function listHistory(
  person: Standing,
  before?: string,
): Promise<{ rows: HistoryRow[]; older?: string }> {
  await catchUpOverdue(20);
  const found = await findRows(person, {
    where: { id: { lt: before } },
    orderBy: { id: "desc" },
    take: pageSize + 1,
  });
  const rows = found.slice(0, pageSize);
  const decisions = await runtime().db.decision.findMany({
    where: { proposalId: { in: rows.map(({ id }) => id) } },
    orderBy: { version: "asc" },
  });
  const names = await namesOf(decisions.map(({ personId }) => personId));
  return {
    rows: rows.map((row) => ({
      ...row,
      decisions: decisions
        .filter(({ proposalId }) => proposalId === row.id)
        .map(({ kind, personId, at }) => ({
          kind: kind as DecisionKind,
          by: names.get(personId) ?? "",
          at: at.toISOString(),
        })),
    })),
    older: found.length > pageSize ? rows.at(-1)?.id : undefined,
  };
}
