import type { ActionType } from "./action-type";
import { marksOf } from "./block";
import { day, later } from "./clocks";
import { serves } from "./connector";
import type { Claims, Request } from "./content";
import { describeDifferences } from "./differences";
import { outsideDrill } from "./drill";
import { discreetDifferences } from "./drift";
import { digestOf, effectKeyOf, runKeyOf, targetKeyOf } from "./identity";
import type { Json } from "./json";
import { keyOf, paramsKeyOf } from "./key";
import { isOpen, isWaiting, type Draft } from "./proposal";
import type { Redemption } from "./redeem";
import type { Arrival, Snapshot } from "./snapshot";
import { paused, type Refusal } from "./verdict";

export const mostOpenProposals = 10_000;

export interface Submission extends Request {
  key?: string;
  claims?: Claims;
  state?: Json;
  revises?: string;
  after?: string;
  expiresInSeconds?: number;
  /** With it, a rule's live grant is redeemed at once. */
  redemption?: Pick<Redemption, "attempt" | "leaseSeconds">;
  /** The `attempt` of an earlier try whose reply was lost. */
  retries?: string;
  /** The connector whose facts and modes these are. */
  connectorId?: string;
  /** Whether that connector's request may change something, whatever the action type says. */
  writes?: boolean;
}

export type Admission = { joins: Snapshot } | { refusal: Refusal } | { admits: Draft };

export function draftOf(
  id: string,
  agentId: string,
  submission: Submission,
  type: ActionType,
): Draft {
  const { action, facts, key, run, after, revises } = submission;
  const onlyReads = type.impact === "read" && !submission.writes;
  const actionKey = keyOf({ ...action, params: paramsKeyOf(action.params) });
  return {
    id,
    agentId,
    type: action.type,
    environment: action.environment,
    typeId: type.id,
    connectorId: submission.connectorId ?? null,
    revisesId: revises ?? null,
    afterId: after ?? null,
    joinKey: keyOf(agentId, key === undefined ? { actionKey, after, revises } : { key }),
    actionKey,
    // Reading changes nothing, so no read waits for another or makes it stale.
    effectKey: onlyReads ? keyOf(id) : effectKeyOf(action, type),
    targetKey: targetKeyOf(action),
    runKey: run ? runKeyOf(agentId, run.id) : null,
    marks: marksOf(agentId, action, type),
    hasFacts: Object.keys(facts).length > 0,
    mode: "live",
    digest: digestOf(agentId, type, { action, facts, mode: "live" }),
  };
}

/** The proposal that this submission may be a repeat of. */
export function earlierIdOf(arrival: Arrival, { key }: Submission): string | undefined {
  return (key === undefined ? arrival.twinId : null) ?? arrival.latest?.id;
}

/** Whether a submission repeats a proposal, cannot be made, or makes a new one. */
export function admit(
  arrival: Arrival,
  draft: Draft,
  submission: Submission,
  earlier: Snapshot | undefined,
): Admission {
  let revisesId = draft.revisesId;
  if (earlier && submission.key !== undefined) {
    if (earlier.proposal.actionKey !== draft.actionKey) {
      return { refusal: keyReused(earlier, submission) };
    }
    if (!["expired", "stale", "withdrawn"].includes(earlier.proposal.status)) {
      const loosens =
        isWaiting(earlier.proposal.status) &&
        draft.afterId &&
        draft.afterId !== earlier.proposal.afterId;
      return loosens ? { refusal: otherPrerequisite } : { joins: earlier };
    }
    revisesId = earlier.proposal.id;
  } else if (
    earlier &&
    (isJoinable(earlier) || awaitsRevision(earlier) || isRetried(earlier, submission))
  ) {
    return { joins: earlier };
  }
  const refusal =
    outsideDrill(arrival.agent, draft.type) ??
    notServed(arrival, draft) ??
    misfit(arrival, submission) ??
    unknownLink(arrival, draft) ??
    paused(arrival) ??
    tooManyOpen(arrival);
  return refusal ? { refusal } : { admits: { ...draft, revisesId } };
}

/** Reading twice does no harm, so a read does not hang on another that is running or was lost. */
function isJoinable({ proposal: { id, effectKey, status } }: Snapshot): boolean {
  const onlyReads = effectKey === keyOf(id);
  return (onlyReads ? isWaiting : isOpen)(status);
}

export function attemptKeyOf({ retries, redemption }: Submission): string | undefined {
  const attempt = retries ?? redemption?.attempt;
  return attempt && keyOf(attempt);
}

/** A connector does not wait for its agent, so it may have finished before the retry comes. */
function isRetried({ content: { request } }: Snapshot, submission: Submission): boolean {
  return request.attemptKey !== undefined && request.attemptKey === attemptKeyOf(submission);
}

/** A call that polls without a key must learn of an edit, or it would ask for the old action again. */
function awaitsRevision({ proposal, revision, now }: Snapshot): boolean {
  const recent = proposal.endedAt !== null && now < later(proposal.endedAt, day);
  return (
    proposal.status === "revision_requested" && recent && (!revision || isOpen(revision.status))
  );
}

const otherPrerequisite: Refusal = {
  code: "key_reused",
  message:
    "This key already names a proposal that does not wait for that `after`. Withdraw it, or use a new key.",
};

function keyReused(earlier: Snapshot, { action }: Submission): Refusal {
  const changed = earlier.erased
    ? "since erased"
    : describeDifferences(
        discreetDifferences(earlier.actionType, earlier.content.request.action, action),
      );
  return {
    code: "key_reused",
    message: `This key already names a different action (${changed}). Send the new action with a new key.`,
  };
}

/** Otherwise any owner could register an agent, approve for it, and so use the credential. */
function notServed(
  { rulebook, agent }: Arrival,
  { type, environment }: Draft,
): Refusal | undefined {
  const connector = rulebook.connectorFor(type, environment);
  if (!connector || serves(connector, agent.name)) return undefined;
  return {
    code: "out_of_scope",
    message: `${type} in ${environment} is run by a connector that is not for this agent. Ask an admin to add it.`,
  };
}

function misfit({ actionType }: Arrival, { action }: Submission): Refusal | undefined {
  const violation = actionType.violation(action.params);
  if (!violation) return undefined;
  return {
    code: "invalid_input",
    message: `action.${violation} The schema of ${action.type} says so.`,
  };
}

function unknownLink(arrival: Arrival, draft: Draft): Refusal | undefined {
  const field =
    (draft.revisesId && !arrival.revisable && "revises") ||
    (draft.afterId && !arrival.after && "after");
  if (!field) return undefined;
  return {
    code: "invalid_input",
    message: `${field}: this agent has no proposal with that id. Send the id of one of its own.`,
  };
}

function tooManyOpen({ openCount }: Arrival): Refusal | undefined {
  if (openCount < mostOpenProposals) return undefined;
  return {
    code: "too_many_open",
    message: "This agent has 10,000 open proposals. Withdraw some, or wait for decisions.",
  };
}
