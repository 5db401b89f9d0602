import type { ActionType } from "./action-type";
import { requirementsOf } from "./authority";
import { blockedFeedback, marksOf } from "./block";
import { whyOrphaned } from "./catch-up";
import { day, defaultReviewSeconds, later, secondsIn } from "./clocks";
import type { Claims, Content, Feedback, Request } from "./content";
import { describeDifferences } from "./differences";
import { discreetDifferences } from "./drift";
import { digestOf, effectKeyOf, runKeyOf, targetKeyOf } from "./identity";
import type { Json } from "./json";
import { keyOf, paramsKeyOf } from "./key";
import { isOpen, isWaiting, type Draft, type Proposal } from "./proposal";
import { unmetCondition } from "./requires";
import { scopeOf } from "./scope";
import { sentenceOf } from "./sentence";
import type { Arrival, Snapshot } from "./snapshot";
import type { Change, Refusal } from "./verdict";

export const mostOpenProposals = 10_000;

export interface Submission extends Request {
  key?: string;
  claims?: Claims;
  state?: Json;
  revises?: string;
  after?: string;
  expiresInSeconds?: number;
}

export type Admission =
  | { joins: Snapshot }
  | { refusal: Refusal }
  | { creates: Change & { proposal: Proposal; content: Pick<Content, "request" | "sentence"> } };

export function draftOf(
  id: string,
  agentId: string,
  submission: Submission,
  type: ActionType,
): Draft {
  const { action, facts, key, run, after, revises } = submission;
  const actionKey = keyOf({ ...action, params: paramsKeyOf(action.params) });
  return {
    id,
    agentId,
    type: action.type,
    environment: action.environment,
    typeId: type.id,
    revisesId: revises ?? null,
    afterId: after ?? null,
    joinKey: keyOf(agentId, key === undefined ? { actionKey, after, revises } : { key }),
    actionKey,
    // Reading changes nothing, so no read waits for another or makes it stale.
    effectKey: type.impact === "read" ? keyOf(id) : effectKeyOf(action, type),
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

export function propose(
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
  } else if (earlier && (isOpen(earlier.proposal.status) || awaitsRevision(earlier))) {
    return { joins: earlier };
  }
  const refusal =
    misfit(arrival, submission) ??
    unknownLink(arrival, draft) ??
    paused(arrival) ??
    tooManyOpen(arrival);
  return refusal ? { refusal } : create(arrival, { ...draft, revisesId }, submission);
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
  const changed = describeDifferences(
    discreetDifferences(earlier.actionType, earlier.content.request.action, action),
  );
  return {
    code: "key_reused",
    message: `This key already names a different action (${changed}). Send the new action with a new key.`,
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

/** Why this proposal is over before anybody is asked, if it is. */
function denial(arrival: Arrival, submission: Submission): Feedback | undefined {
  const { blocker, actionType } = arrival;
  if (blocker) return blockedFeedback(blocker);
  const orphaned = whyOrphaned(arrival);
  if (orphaned) return { code: "after_unmet", reasons: [], message: orphaned };
  const unmet = unmetCondition(actionType, scopeOf(submission));
  if (!unmet) return undefined;
  const message = `This action requires that ${unmet}, which is not so. Nothing ran. Do not try it again unless that changes.`;
  return { code: "requires_unmet", reasons: [], message };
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

export function paused({ agent }: Pick<Arrival, "agent">): Refusal | undefined {
  if (!agent.paused) return undefined;
  return {
    code: "agent_paused",
    message: `The agent ${agent.name} is paused. Try again once its owner has resumed it.`,
  };
}

function tooManyOpen({ openCount }: Arrival): Refusal | undefined {
  if (openCount < mostOpenProposals) return undefined;
  return {
    code: "too_many_open",
    message: "This agent has 10,000 open proposals. Withdraw some, or wait for decisions.",
  };
}

function create(arrival: Arrival, draft: Draft, submission: Submission): Admission {
  const { now, blocker, lastTurn, actionType } = arrival;
  const denied = denial(arrival, submission);
  const { action, facts, modes, profile, run, claims, state, expiresInSeconds } = submission;
  const requirements = requirementsOf(arrival.agent);
  const reviewSeconds = secondsIn(actionType.reviewWithin) ?? defaultReviewSeconds;
  const expiresAt = later(now, Math.min(expiresInSeconds ?? Infinity, reviewSeconds));
  const proposal: Proposal = {
    ...draft,
    createdAt: now,
    expiresAt,
    generation: (arrival.latest?.generation ?? 0) + 1,
    turnsBefore: lastTurn ? lastTurn.turn - Number(isOpen(lastTurn.status)) : 0,
    version: 1,
    status: !denied ? "pending" : denied.code === "after_unmet" ? "stale" : "denied",
    narrowed: false,
    requirements,
    audience: requirements.map(({ from }) => from),
    approvals: [],
    deadline: denied ? null : expiresAt,
    grantExpiresAt: null,
    attemptKey: null,
    turn: null,
    leaseSeconds: null,
    redeemedAt: null,
    endedAt: denied ? now : null,
    blockMarks: [],
    blockUntil: null,
  };
  return {
    creates: {
      event: "proposal.created",
      data: denied && { code: denied.code, blockedBy: blocker?.id ?? null },
      proposal,
      content: {
        request: { action, facts, modes, profile, run },
        sentence: sentenceOf(actionType, scopeOf(submission)),
        claims,
        state,
        feedback: denied,
      },
    },
  };
}
