import type { Action, Mode } from "@/lib/gate/action";
import { idempotencyKeyOf } from "@/lib/gate/connector";
import type { Feedback, Outcome } from "@/lib/gate/content";
import type { Json } from "@/lib/gate/json";
import { keyOf } from "@/lib/gate/key";
import { offeredAction } from "@/lib/gate/offer";
import { isGranted, type Status } from "@/lib/gate/proposal";
import type { Snapshot } from "@/lib/gate/snapshot";
import { runtime } from "@/lib/platform/runtime";

export type Viewable = Pick<Snapshot, "proposal" | "content" | "revision" | "erased">;

export interface ExecutionView extends Outcome {
  id: string;
  status: Status;
  mode: Mode;
  idempotencyKey: string;
  attempt?: string;
  token?: string;
  startedAt: string;
  leaseExpiresAt?: string;
  finishedAt?: string;
}

export interface ProposalView {
  id: string;
  status: Status;
  url: string;
  digest: string;
  executor?: "connector";
  erased?: true;
  action: Action;
  expiresAt: string;
  grant?: { action: Action; mode: Mode; expiresAt: string };
  feedback?: Feedback;
  execution?: ExecutionView;
  revisedBy?: string;
  run?: { id: string; next?: string[]; state?: Json };
}

export function executionView(
  { proposal, content }: Viewable,
  attempt?: string,
): ExecutionView | undefined {
  if (!proposal.redeemedAt) return undefined;
  // A repeated call also finds an execution, and must be able to tell that it is another's.
  const isOwn =
    attempt && proposal.status === "executing" && proposal.attemptKey === keyOf(attempt);
  return {
    id: proposal.id,
    status: proposal.status,
    mode: proposal.mode,
    idempotencyKey: idempotencyKeyOf(proposal.id),
    attempt: isOwn ? attempt : undefined,
    startedAt: proposal.redeemedAt.toISOString(),
    leaseExpiresAt: proposal.deadline?.toISOString(),
    finishedAt: proposal.endedAt?.toISOString(),
    ...content.outcome,
  };
}

/** A proposal as its agent sees it. */
export function agentView(viewable: Viewable, attempt?: string): ProposalView {
  const { id, status, digest, mode, expiresAt, grantExpiresAt, redeemedAt } = viewable.proposal;
  const { request, feedback, state } = viewable.content;
  const { action, run } = request;
  const { erased } = viewable;
  const granted = !erased && grantExpiresAt !== null && (isGranted(status) || redeemedAt !== null);
  return {
    id,
    status,
    url: `${runtime().config.url}/proposals/${id}`,
    digest,
    executor: viewable.proposal.connectorId ? "connector" : undefined,
    erased: erased || undefined,
    action,
    expiresAt: expiresAt.toISOString(),
    grant: granted
      ? { action: offeredAction(viewable), mode, expiresAt: grantExpiresAt.toISOString() }
      : undefined,
    feedback,
    execution: executionView(viewable, attempt),
    revisedBy: viewable.revision?.id,
    run: run && { ...run, state },
  };
}
