import { blockedFeedback } from "./block";
import { whyOrphaned } from "./catch-up";
import { defaultReviewSeconds, later, secondsIn } from "./clocks";
import type { Content, Feedback } from "./content";
import { allow } from "./grant";
import { deniedFeedback } from "./overrule";
import { isOpen, type Draft, type Proposal } from "./proposal";
import { attemptKeyOf, type Submission } from "./propose";
import { redeem } from "./redeem";
import { unmetCondition } from "./requires";
import { routingOf } from "./routing";
import type { Allowance, Ruling } from "./ruling";
import { scopeOf } from "./scope";
import { sentenceOf } from "./sentence";
import type { Arrival, Snapshot } from "./snapshot";
import { applied, type Change } from "./verdict";

export interface Creation extends Change {
  proposal: Proposal;
  content: Partial<Content> & Pick<Content, "request" | "sentence">;
}

/** A new proposal: denied, pending, or granted by a rule and perhaps redeemed in the same breath. */
export function create(
  arrival: Arrival,
  draft: Draft,
  submission: Submission,
  ruling: Ruling,
): Creation {
  const { action, facts, modes, profile, keyId, run, claims, state } = submission;
  const feedback = denial(arrival, submission, ruling);
  const attemptKey = draft.connectorId ? attemptKeyOf(submission) : undefined;
  const proposal = pending(arrival, draft, submission);
  const creation: Creation = {
    event: "proposal.created",
    proposal,
    content: {
      request: { action, facts, modes, profile, keyId, run, attemptKey },
      sentence: sentenceOf(arrival.actionType, scopeOf(submission)),
      findings: ruling.findings.length > 0 ? ruling.findings : undefined,
      ...{ claims, state, feedback },
    },
  };
  if (!feedback) {
    if (ruling.allowance) return allowed(arrival, creation, submission, ruling.allowance);
    const regresses = ruling.findings.flatMap(({ unpinned, ruleId }) => (unpinned ? ruleId : []));
    return { ...creation, regresses };
  }
  const { code } = feedback;
  const status = code === "after_unmet" ? "stale" : "denied";
  const rule = code === "denied_by_rule" && ruling.denial;
  return {
    ...creation,
    data: rule
      ? { code, ruleId: rule.ruleId, ruleVersion: rule.version }
      : { code, blockedBy: arrival.blocker?.id ?? null },
    proposal: { ...proposal, status, deadline: null, escalatesAt: null, endedAt: arrival.now },
    content: { ...creation.content, findings: rule ? ruling.findings : undefined },
  };
}

/** Why this proposal is over before anybody is asked, if it is. */
function denial(arrival: Arrival, submission: Submission, ruling: Ruling): Feedback | undefined {
  const { blocker, actionType } = arrival;
  if (blocker) return blockedFeedback(blocker);
  if (ruling.denial) return deniedFeedback(ruling.denial);
  const orphaned = whyOrphaned(arrival);
  if (orphaned) return { code: "after_unmet", reasons: [], message: orphaned };
  const unmet = unmetCondition(actionType, scopeOf(submission));
  if (!unmet) return undefined;
  const message = `This action requires that ${unmet}, which is not so. Nothing ran. Do not try it again unless that changes.`;
  return { code: "requires_unmet", reasons: [], message };
}

function pending(arrival: Arrival, draft: Draft, submission: Submission): Proposal {
  const { now, lastTurn, actionType } = arrival;
  const { expiresInSeconds } = submission;
  const basis = {
    createdAt: now,
    inherits: arrival.inherits ?? [],
    assignments: [],
    audience: [],
    requirements: [],
  };
  const unanswered = { proposal: basis, content: { request: submission }, approvers: [] };
  const reviewSeconds = secondsIn(actionType.reviewWithin) ?? defaultReviewSeconds;
  const expiresAt = later(now, Math.min(expiresInSeconds ?? Infinity, reviewSeconds));
  return {
    ...draft,
    ...basis,
    ...routingOf({ ...arrival, ...unanswered, todaysType: actionType }),
    expiresAt,
    generation: (arrival.latest?.generation ?? 0) + 1,
    turnsBefore: lastTurn
      ? (lastTurn.firstUnknown ?? lastTurn.turn + Number(!isOpen(lastTurn.status))) - 1
      : 0,
    ruleId: null,
    ruleVersion: null,
    share: null,
    version: 1,
    status: "pending",
    narrowed: false,
    approvals: [],
    proofs: {},
    grantSeconds: null,
    deadline: expiresAt,
    grantExpiresAt: null,
    attemptKey: null,
    turn: null,
    leaseSeconds: null,
    redeemedAt: null,
    endedAt: null,
    blockMarks: [],
    blockUntil: null,
    heldKey: null,
    heldUntil: null,
    incident: null,
    recovery: null,
    spotCheck: null,
  };
}

/** The same steps as a later grant and redemption would take, written as one. */
function allowed(
  arrival: Arrival,
  creation: Creation,
  submission: Submission,
  allowance: Allowance,
): Creation {
  const { rule, strikes } = allowance;
  const fresh: Snapshot = {
    ...arrival,
    ...{
      proposal: creation.proposal,
      content: creation.content,
      strikes,
      todaysType: arrival.actionType,
    },
    ...{ approvers: [], decidedBy: null, overtaken: false, revision: null },
  };
  const grant = allow(fresh, allowance);
  const granted = applied(fresh, grant);
  const redemption =
    submission.redemption &&
    redeem(granted, { ...submission, ...submission.redemption, mode: "live" });
  const { proposal } =
    redemption && !redemption.refusal ? applied(granted, redemption.change) : granted;
  return {
    event: creation.event,
    data: { ruleId: rule.id, ruleVersion: rule.version, status: proposal.status },
    proposal: { ...proposal, version: 1 },
    content: { ...creation.content, ...grant.content },
    budgets: grant.budgets,
  };
}
