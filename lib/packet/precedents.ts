import type { Standing } from "@/lib/gate/authority";
import { day, later } from "@/lib/gate/clocks";
import { isWaiting, type Proposal } from "@/lib/gate/proposal";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { findRows, readableBy, type Row } from "@/lib/proposals/rows";
import { holdupOf, type Holdup } from "./sending";

/** Another proposal that bears on this one. `row` is absent if the viewer may not read it. */
export interface Precedent {
  at: string;
  row?: Row;
}

export type Precedents = Partial<
  Record<"alreadyDone" | "sameEffectDone" | "rejected" | "unresolved", Precedent>
>;

type Keys = Pick<
  Proposal,
  "agentId" | "status" | "effectKey" | "actionKey" | "targetKey" | "marks"
>;

export async function precedentsOf(
  viewer: Standing,
  { agentId, status, effectKey, actionKey, targetKey, marks }: Keys,
): Promise<Precedents> {
  if (!isWaiting(status)) return {};
  const now = new Date();
  async function latest(where: Prisma.ProposalWhereInput): Promise<Precedent | undefined> {
    const found = await runtime().db.proposal.findFirst({
      where,
      select: { id: true, endedAt: true, redeemedAt: true },
      orderBy: { endedAt: "desc" },
    });
    if (!found) return undefined;
    const [row] = await findRows(viewer, { where: { id: found.id } });
    return { at: (found.endedAt ?? found.redeemedAt ?? now).toISOString(), row };
  }
  const executed = { effectKey, turn: { not: null } };
  const done = {
    ...executed,
    mode: "live",
    status: { in: ["succeeded", "partial"] },
    endedAt: { gt: later(now, -day) },
  } satisfies Prisma.ProposalWhereInput;
  const [alreadyDone, sameEffectDone, unresolved, rejected] = await Promise.all([
    latest({ ...done, actionKey, narrowed: false, status: "succeeded" }),
    latest(done),
    latest({ ...executed, endedAt: null, status: "unknown" }),
    latest({
      blockUntil: { gt: now },
      ...(targetKey ? { targetKey } : { agentId, blockMarks: { hasSome: marks } }),
    }),
  ]);
  return {
    alreadyDone,
    sameEffectDone: alreadyDone ? undefined : sameEffectDone,
    unresolved,
    rejected,
  };
}

/** Changes whenever a packet that is on screen should be drawn again. */
export interface Freshness {
  token: string;
  revisedBy?: string;
}

export function freshness(
  version: number,
  precedents: Precedents,
  revisedBy: string | undefined,
  holdup: Holdup | undefined,
): Freshness {
  const times = Object.values<Precedent | undefined>(precedents).map((one) => one?.at);
  return { token: JSON.stringify([version, times, revisedBy, holdup]), revisedBy };
}

export async function freshnessOf(viewer: Standing, id: string): Promise<Freshness | undefined> {
  const { db } = runtime();
  const proposal = await db.proposal.findFirst({ where: { AND: [readableBy(viewer), { id }] } });
  if (!proposal) return undefined;
  const [precedents, revision, holdup] = await Promise.all([
    precedentsOf(viewer, proposal),
    db.proposal.findFirst({
      where: { revisesId: id },
      select: { id: true },
      orderBy: { createdAt: "desc" },
    }),
    holdupOf(proposal),
  ]);
  return freshness(proposal.version, precedents, revision?.id, holdup);
}
