import type { Definition } from "@/lib/gate/action-type";
import { callFor, idempotencyKeyOf, requestScopeOf } from "@/lib/gate/connector";
import { isGranted, type Proposal } from "@/lib/gate/proposal";
import { shownRequest, type ShownRequest } from "@/lib/gate/shown-request";
import type { Snapshot } from "@/lib/gate/snapshot";
import { runtime } from "@/lib/platform/runtime";
import { connectorOf } from "@/lib/rules/connectors";

/** Where a connector sends, and whether it reads facts there. */
export interface Destination {
  host: string;
  readsFacts: boolean;
}

/** How Countersign itself runs a proposal. */
export interface Connection extends Destination {
  /** Whether the destination refuses the write once its record has changed. */
  conditional: boolean;
  /** For the present offer and mode. A draft may have none. */
  request?: ShownRequest;
}

/** From the version of the connector that it was proposed under, whatever is in force today. */
export async function connectionOf(s: Snapshot, type: Definition): Promise<Connection | undefined> {
  const { connectorId, mode } = s.proposal;
  if (!connectorId) return undefined;
  const connector = connectorOf(
    await runtime().db.connectorVersion.findUniqueOrThrow({
      where: { id: connectorId },
      select: { id: true, definition: true },
    }),
  );
  const call = callFor(connector, mode);
  return {
    host: new URL(connector.url).host,
    readsFacts: connector.facts !== undefined,
    conditional: connector.version !== undefined,
    request: call && shownRequest(connector, call, requestScopeOf(s), type),
  };
}

/** What an execution is known by at its destination. */
export interface Sends {
  /** The grant was unused in a backup that was restored, so `times` has only that restore. */
  lost: boolean;
  idempotencyKey: string;
  /** When each send was let through, the first one first. */
  times: string[];
}

export async function sendsOf({ id, redeemedAt }: Proposal): Promise<Sends | undefined> {
  if (!redeemedAt) return undefined;
  const again = await runtime().db.event.findMany({
    where: { proposalId: id, type: "execution.resent" },
    select: { at: true },
    orderBy: { id: "asc" },
  });
  const restores = await runtime().db.event.count({
    where: { proposalId: id, type: "proposal.unknown", data: { path: ["unused"], equals: true } },
  });
  return {
    lost: restores > 0,
    idempotencyKey: idempotencyKeyOf(id),
    times: [redeemedAt, ...again.map(({ at }) => at)].map((at) => at.toISOString()),
  };
}

/** What last stood in a connector's way, and when it tries next. */
export interface Holdup {
  problem: string;
  nextTry: string;
}

export async function holdupOf({
  id,
  status,
  connectorId,
}: Pick<Proposal, "id" | "status" | "connectorId">): Promise<Holdup | undefined> {
  if (!connectorId || !(isGranted(status) || status === "unknown")) return undefined;
  const found = await runtime().db.dispatch.findUnique({ where: { proposalId: id } });
  if (!found?.problem) return undefined;
  // A refusal ends in advice for an agent that runs the action itself.
  const problem = found.problem.replace(/ (Redeem|Try again) [^.]*\./g, "");
  return { problem, nextTry: found.dueAt.toISOString() };
}
