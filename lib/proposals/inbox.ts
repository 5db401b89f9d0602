import { z } from "zod";
import type { Standing } from "@/lib/gate/authority";
import { grantedStatuses } from "@/lib/gate/proposal";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "./catch-up-overdue";
import { findRows, ofOwnAgents, readableBy, routedTo, type Row } from "./rows";

const pageSize = 100;

export const inboxFilter = z.object({
  view: z.enum(["waiting", "granted", "reconcile", "decided"]).catch("waiting"),
  limit: z.coerce.number().int().min(1).max(10_000).catch(pageSize),
});
export type InboxFilter = z.output<typeof inboxFilter>;
export type View = InboxFilter["view"];

export interface Inbox {
  view: View;
  rows: Row[];
  more: boolean;
  counts: Record<Exclude<View, "decided">, number>;
}

function views(person: Standing): Record<View, Prisma.ProposalWhereInput> {
  const mine = { OR: [routedTo(person), ofOwnAgents(person)] };
  const inTime = { deadline: { gt: new Date() } };
  return {
    waiting: { ...routedTo(person), ...inTime, status: "pending" },
    granted: { ...mine, ...inTime, status: { in: [...grantedStatuses] } },
    reconcile: { ...ofOwnAgents(person), endedAt: null, status: "unknown" },
    decided: { ...mine, status: { not: "pending" } },
  };
}

export async function loadInbox(person: Standing, { view, limit }: InboxFilter): Promise<Inbox> {
  await catchUpOverdue(20);
  const where = views(person);
  const count = (name: View): Promise<number> =>
    runtime().db.proposal.count({ where: where[name] });
  const [rows, waiting, granted, reconcile] = await Promise.all([
    findRows(person, {
      where: where[view],
      orderBy: view === "decided" ? { id: "desc" } : [{ deadline: "asc" }, { id: "asc" }],
      take: limit + 1,
    }),
    count("waiting"),
    count("granted"),
    count("reconcile"),
  ]);
  const counts = { waiting, granted, reconcile };
  return { view, rows: rows.slice(0, limit), more: rows.length > limit, counts };
}

/** How an open packet learns that it is out of date. */
export async function versionOf(person: Standing, id: string): Promise<number | undefined> {
  const where = { AND: [readableBy(person), { id }] };
  return (await runtime().db.proposal.findFirst({ where, select: { version: true } }))?.version;
}
