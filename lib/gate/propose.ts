import { digestOf, effectKeyOf, runKeyOf, sentenceOf, targetKeyOf } from "./action";
import { requirementsOf } from "./authority";
import { blockedFeedback, marksOf } from "./block";
import { defaultReviewSeconds, later } from "./clocks";
import type { Claims, Content, Request } from "./content";
import { describeDifferences, differences } from "./differences";
import { keyOf, type Json } from "./json";
import { isOpen, type Draft, type Proposal } from "./proposal";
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

export function draftOf(id: string, agentId: string, submission: Submission): Draft {
  const { action, facts, key, run } = submission;
  const actionKey = keyOf(action);
  return {
    id,
    agentId,
    type: action.type,
    environment: action.environment,
    revisesId: submission.revises ?? null,
    afterId: submission.after ?? null,
    joinKey: keyOf(agentId, key === undefined ? { actionKey } : { key }),
    actionKey,
    effectKey: effectKeyOf(action),
    targetKey: targetKeyOf(action),
    runKey: run ? runKeyOf(agentId, run.id) : null,
    marks: marksOf(agentId, action),
    hasFacts: Object.keys(facts).length > 0,
    mode: "live",
    digest: digestOf(agentId, action, facts, "live"),
  };
}

/** The proposal that this submission may be a repeat of. */
export function earlierIdOf(arrival: Arrival, { key }: Submission): string | undefined {
  return (key === undefined ? arrival.twinId : arrival.latest?.id) ?? undefined;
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
      return { joins: earlier };
    }
    revisesId = earlier.proposal.id;
  } else if (earlier && isOpen(earlier.proposal.status)) {
    return { joins: earlier };
  }
  const refusal = unknownLink(arrival, draft) ?? paused(arrival) ?? tooManyOpen(arrival);
  return refusal ? { refusal } : create(arrival, { ...draft, revisesId }, submission);
}

function keyReused(earlier: Snapshot, { action }: Submission): Refusal {
  const changed = describeDifferences(differences(earlier.content.request.action, action));
  return {
    code: "key_reused",
    message: `This key already names a different action (${changed}). Send the new action with a new key.`,
  };
}

function unknownLink(arrival: Arrival, draft: Draft): Refusal | undefined {
  const field =
    (draft.revisesId && !arrival.revisable && "revises") ||
    (draft.afterId && !arrival.afterStatus && "after");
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
  const { now, blocker, lastTurn } = arrival;
  const { action, facts, modes, profile, run, claims, state, expiresInSeconds } = submission;
  const requirements = requirementsOf(arrival.agent);
  const expiresAt = later(now, Math.min(expiresInSeconds ?? Infinity, defaultReviewSeconds));
  const proposal: Proposal = {
    ...draft,
    createdAt: now,
    expiresAt,
    generation: (arrival.latest?.generation ?? 0) + 1,
    turnsBefore: lastTurn ? lastTurn.turn - Number(isOpen(lastTurn.status)) : 0,
    version: 1,
    status: blocker ? "denied" : "pending",
    requirements,
    audience: requirements.map(({ from }) => from),
    approvals: [],
    deadline: blocker ? null : expiresAt,
    grantExpiresAt: null,
    attemptKey: null,
    turn: null,
    leaseSeconds: null,
    redeemedAt: null,
    endedAt: blocker ? now : null,
    blockMarks: [],
    blockUntil: null,
  };
  return {
    creates: {
      event: "proposal.created",
      data: blocker ? { code: "blocked", blockedBy: blocker.id } : {},
      proposal,
      content: {
        request: { action, facts, modes, profile, run },
        sentence: sentenceOf(action),
        claims,
        state,
        feedback: blocker ? blockedFeedback(blocker) : undefined,
      },
    },
  };
}
