import { mayDecide, owns } from "@/lib/gate/authority";
import { identifiersOf, isBlocking } from "@/lib/gate/block";
import { day, defaultGrantSeconds, later } from "@/lib/gate/clocks";
import type { Claims, Feedback, Outcome, Request } from "@/lib/gate/content";
import { mayRevoke } from "@/lib/gate/decide";
import { isWaiting, type Proposal } from "@/lib/gate/proposal";
import type { Snapshot } from "@/lib/gate/snapshot";
import { namesOf } from "@/lib/people/names";
import type { Viewer } from "@/lib/people/standing";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { executionView } from "./agent-view";
import { readProposal } from "./change";
import { contentOf } from "./contents";
import { findRows, type Row } from "./rows";
import { timelineOf, type Moment } from "./timeline";

/** Another proposal that bears on this one. `row` is absent if the viewer may not read it. */
export interface Precedent {
  at: string;
  row?: Row;
}

/** Everything on the page that a reviewer decides on. */
export interface Packet {
  proposal: Proposal;
  request: Request;
  sentence: string;
  agent: { name: string; owner: string; paused: boolean };
  /** Restricted evidence has only its title here. */
  claims: Claims;
  feedback?: Feedback;
  outcome?: Outcome;
  idempotencyKey?: string;
  timeline: Moment[];
  alreadyDone?: Precedent;
  rejectedOnTarget?: Precedent;
  unresolved?: Precedent;
  linked: { revises?: Row; revisedBy?: Row; after?: Row };
  /** The params that a rejection would block, where there is no target. */
  identifiers: string[];
  blocking: boolean;
  grantSeconds: number;
  may: Record<"decide" | "revoke" | "reconcile", boolean>;
}

export async function loadPacket(viewer: Viewer, id: string): Promise<Packet> {
  const s = await readProposal(viewer, id);
  const { proposal, content, agent } = s;
  const linkedIds = [proposal.revisesId, s.revision?.id, proposal.afterId];
  const [claims, names, timeline, precedents, rows] = await Promise.all([
    contentOf("claims", [proposal.id]).then((found) => found.get(proposal.id) ?? {}),
    namesOf([agent.owner]),
    timelineOf(proposal.id),
    isWaiting(proposal.status) ? precedentsOf(viewer, s) : {},
    findRows(viewer, { where: { id: { in: linkedIds.filter((one) => one != null) } } }),
  ]);
  const [revises, revisedBy, after] = linkedIds.map((one) => rows.find((row) => row.id === one));
  return {
    proposal,
    request: content.request,
    sentence: content.sentence,
    agent: { ...agent, owner: names.get(agent.owner) ?? "" },
    claims: withoutRestricted(claims),
    feedback: content.feedback,
    outcome: content.outcome,
    idempotencyKey: executionView(s)?.idempotencyKey,
    timeline,
    ...precedents,
    linked: { revises, revisedBy, after },
    identifiers: identifiersOf(content.request.action, s.actionType).map(([path]) => path),
    blocking: isBlocking(s),
    grantSeconds: defaultGrantSeconds,
    may: {
      decide: mayDecide(viewer, agent),
      revoke: mayRevoke(s, viewer),
      reconcile: owns(viewer, agent),
    },
  };
}

function withoutRestricted(claims: Claims): Claims {
  const evidence = claims.evidence?.map((item) =>
    item.restricted ? { title: item.title, restricted: true } : item,
  );
  return { ...claims, evidence };
}

async function precedentsOf(
  viewer: Viewer,
  { proposal: { effectKey, actionKey, targetKey }, now }: Snapshot,
): Promise<Pick<Packet, "alreadyDone" | "rejectedOnTarget" | "unresolved">> {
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
  const executed = { effectKey, turn: { not: null }, mode: "live" } as const;
  const [alreadyDone, unresolved, rejectedOnTarget] = await Promise.all([
    latest({
      ...executed,
      actionKey,
      status: { in: ["succeeded", "partial"] },
      endedAt: { gt: later(now, -day) },
    }),
    latest({ ...executed, endedAt: null, status: "unknown" }),
    targetKey ? latest({ targetKey, blockUntil: { gt: now } }) : undefined,
  ]);
  return { alreadyDone, unresolved, rejectedOnTarget };
}
