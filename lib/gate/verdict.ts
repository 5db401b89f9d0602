import type { ApprovedValue } from "./approved-values";
import type { Window } from "./budget";
import type { Content, Feedback, Reason } from "./content";
import { isOpen, type Proposal, type Status } from "./proposal";
import type { Strikes } from "./rule";
import type { Snapshot } from "./snapshot";

export const redemptionRefusals = [
  ...["not_granted", "expired", "revoked", "already_redeemed", "action_mismatch", "wrong_mode"],
  ...["facts_changed", "facts_missing", "authority_lost", "agent_paused", "denied_by_rule"],
  ...["effect_in_progress", "outcome_unresolved", "too_early", "stale"],
] as const;

export interface Refusal {
  code:
    | (typeof redemptionRefusals)[number]
    | "invalid_input"
    | "out_of_scope"
    | "key_reused"
    | "too_many_open"
    | "not_executing"
    | "outcome_settled"
    | "forbidden"
    | "conflict"
    | "too_late";
  message: string;
}

export type DecisionKind =
  | "approve"
  | "narrow"
  | "draft_only"
  | "dry_run"
  | "request_revision"
  | "edit"
  | "reroute"
  | "reject"
  | "revoke";

export type EventType =
  | `proposal.${"created" | "rerouted" | Status}`
  | `execution.${"renewed" | "measured" | "resent" | "unanswered" | "restored" | "reconciled" | "contradicted"}`
  | `incident.${"reported" | "followed_up"}`
  | `spot_check.${"drawn" | "answered"}`
  | "approval.recorded"
  | "redemption.refused"
  | "revocation.too_late"
  | `content.${"opened" | "erased"}`
  | "run.state_kept"
  | "block.lifted";

/** One commit: an audit event, and whatever comes with it. Nothing changes without an event. */
export interface Change {
  event: EventType;
  /** Ids and codes only. */
  data?: Record<string, string | string[] | number | boolean | null>;
  /** The proposal as it becomes. Absent when the event only records something. */
  proposal?: Proposal;
  content?: Partial<Content>;
  decision?: { kind: DecisionKind; reasons: Reason[] };
  /** For a rule's grant: the budgets that it must still fit when it is written. */
  budgets?: Window[];
  /** For a person's grant: what rules may take as familiar from now on. */
  approvedValues?: ApprovedValue[];
  /** What it counts as, towards the stop condition of the rule that granted it. */
  strike?: keyof Strikes;
  /** The pinned rules that a new profile holds back or, after a severe incident, that stop. */
  regresses?: string[];
}

/** A refusal may come with a change: changed facts both refuse a redemption and end the grant. */
export interface Verdict {
  change?: Change;
  refusal?: Refusal;
}

export function refuse(code: Refusal["code"], message: string): Verdict {
  return { refusal: { code, message } };
}

/** The proposal's next version. */
export function amend({ proposal }: Snapshot, changes: Partial<Proposal>): Proposal {
  return { ...proposal, ...changes, version: proposal.version + 1 };
}

const strikes: Partial<Record<Status, keyof Strikes>> = {
  failed: "failures",
  partial: "failures",
  unknown: "unknown",
};

/** Moves to a status. The clock that was running stops, unless `changes` starts another. */
export function become(s: Snapshot, status: Status, changes: Partial<Proposal> = {}): Change {
  const endedAt = isOpen(status) ? null : s.now;
  return {
    event: `proposal.${status}`,
    // A missing file or a cancelled search is an everyday end for a read, and harms nothing.
    strike: s.actionType.impact === "read" ? undefined : strikes[status],
    proposal: amend(s, { status, deadline: null, escalatesAt: null, endedAt, ...changes }),
  };
}

/** Ends a proposal that has not run, and tells the agent why. */
export function end(s: Snapshot, status: Status, code: string, message: string): Change {
  const feedback: Feedback = { code, reasons: [], message };
  return { ...become(s, status), data: { code }, content: { feedback } };
}

/** The snapshot as it stands once a change is committed. */
export function applied(s: Snapshot, change: Change | undefined): Snapshot {
  const written = Object.entries<unknown>(change?.content ?? {}).filter(
    ([, value]) => value !== undefined,
  );
  return {
    ...s,
    proposal: change?.proposal ?? s.proposal,
    content: { ...s.content, ...Object.fromEntries(written) },
  };
}

export function paused({
  agent,
  restore,
}: Pick<Snapshot, "agent" | "restore">): Refusal | undefined {
  if (restore) {
    return {
      code: "agent_paused",
      message:
        "Every agent is paused, because Countersign was restored from a backup. Try again once an admin has acknowledged that.",
    };
  }
  if (!agent.paused) return undefined;
  return {
    code: "agent_paused",
    message: `The agent ${agent.name} is paused. Try again once its owner has resumed it.`,
  };
}
