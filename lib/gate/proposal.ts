import type { Mode } from "./action";

import type { Recovery, Severity } from "./incident-words";
import type { Requirement } from "./seats";

export const grantedStatuses = ["approved", "narrowed", "dry_run_only", "draft_only"] as const;
export const settledStatuses = ["succeeded", "failed", "partial"] as const;
export const statuses = [
  ...["pending", ...grantedStatuses, "executing", "unknown", ...settledStatuses],
  ...["denied", "rejected", "revision_requested", "expired", "withdrawn", "revoked", "stale"],
] as const;

export type Status = (typeof statuses)[number];
export type SettledStatus = (typeof settledStatuses)[number];

const among = <T extends Status>(list: readonly T[]) => {
  return (status: Status): status is T => list.some((member) => member === status);
};

export const isGranted = among(grantedStatuses);
export const isSettled = among(settledStatuses);
/** Nothing has run, and something still may. */
export const isWaiting = among(["pending", ...grantedStatuses]);
export const isOpen = among(["pending", ...grantedStatuses, "executing", "unknown"]);

/** What a proposal's request alone determines. Every key is a hash. */
export interface Draft {
  id: string;
  agentId: string;
  type: string;
  environment: string;
  /** The version of the action type that it is shown under, for as long as it lives. */
  typeId: string | null;
  /** The version of the connector that read its facts and will run it, if its agent will not. */
  connectorId: string | null;
  revisesId: string | null;
  afterId: string | null;
  /** The agent's `key` or, without one, its action. Proposals that share it take turns. */
  joinKey: string;
  actionKey: string;
  effectKey: string;
  targetKey: string | null;
  runKey: string | null;
  /** What this proposal is about. A block matches it when all the block's marks are here. */
  marks: string[];
  hasFacts: boolean;
  mode: Mode;
  digest: string;
}

/** The people who are to fill a requirement's remaining seats. */
export interface Assignment {
  route: string | null;
  to: string[];
  /** Those whom an admin brought in from outside the route, because nobody else could decide. */
  outsiders?: string[];
}

/** Its agent can do nothing but wait: for a person, or for a connector. */
export function isAwaited({ status, connectorId }: Proposal): boolean {
  return (
    status === "pending" || (connectorId !== null && (isGranted(status) || status === "executing"))
  );
}

/** One grant gives one execution, so a proposal, its grant and its execution are one record. */
export interface Proposal extends Draft {
  createdAt: Date;
  /** The review deadline. */
  expiresAt: Date;
  /** Unique within `joinKey`, so that of two racing requests only one makes a proposal. */
  generation: number;
  /** How many executions of this effect had been settled when the proposal was made. */
  turnsBefore: number;
  /** The routes of a proposal that a reviewer edited into this one. */
  inherits: string[];
  /** The rule that granted it, and what it adds to that rule's budgets. */
  ruleId: string | null;
  ruleVersion: number | null;
  share: string | null;

  version: number;
  status: Status;
  /** Whether the offer has lesser params than the request. */
  narrowed: boolean;
  requirements: Requirement[];
  /** The people and teams that it is or was routed to. */
  audience: string[];
  /** While it is pending, it is in the inbox of those `awaiting` names, apart from the `excused`. */
  awaiting: string[];
  excused: string[];
  /** Nobody could give the approvals that it needs. */
  stuck: boolean;
  escalatesAt: Date | null;
  assignments: Assignment[];
  /** The people whose approvals count towards the grant. */
  approvals: string[];
  /** By approver, where step-up was asked of them: the id of their passkey, or "sign_in". */
  proofs: Record<string, string>;
  /** The shortest life that one of them has given the grant. */
  grantSeconds: number | null;
  /** The end of whichever clock is running: the review's, the grant's, or the lease of an execution or a resend. */
  deadline: Date | null;
  grantExpiresAt: Date | null;
  attemptKey: string | null;
  /** Unique within `effectKey`, so that executions of one effect happen one after another. */
  turn: number | null;
  leaseSeconds: number | null;
  redeemedAt: Date | null;
  /** Null exactly while the proposal is open. */
  endedAt: Date | null;
  /** The block that a rejection leaves. */
  blockMarks: string[];
  blockUntil: Date | null;
  /** A person answered with less than yes, so until then no rule allows this effect. */
  heldKey: string | null;
  heldUntil: Date | null;
  /** The worst that anyone has reported of its outcome, and how recovery went. */
  incident: Severity | null;
  recovery: Recovery | null;
  /** A rule allowed it, and it was drawn for a person to look at afterwards. */
  spotCheck: "queued" | "fine" | "wrong" | null;
}
