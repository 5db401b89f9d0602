import type { Json, JsonObject } from "./json.js";

export type Mode = "live" | "dry_run" | "draft";

export type EndedStatus = "succeeded" | "failed" | "partial" | "unknown";

export type ExecutionStatus = "executing" | EndedStatus;

export type GrantedStatus = "approved" | "narrowed" | "dry_run_only" | "draft_only";

/** The ways in which a proposal ends with nothing having run. */
export type UnexecutedStatus =
  "rejected" | "denied" | "expired" | "withdrawn" | "revoked" | "stale" | "revision_requested";

export type Status = "pending" | GrantedStatus | ExecutionStatus | UnexecutedStatus;

export interface Target {
  type: string;
  id: string;
}

export interface ActionRequest {
  type: string;
  /** `production` when absent. */
  environment?: string;
  target?: Target;
  params: object;
  onBehalfOf?: string;
  /** An ISO 8601 time. */
  notBefore?: string;
}

export interface Action extends ActionRequest {
  environment: string;
  params: JsonObject;
}

/** What the agent is made of. A grant is stale once this changes. */
export interface Profile {
  model?: string;
  tools?: string[];
  repositories?: string[];
}

export interface Evidence {
  title: string;
  text?: string;
  url?: string;
  restricted?: boolean;
}

export interface Run {
  id: string;
  /** The steps that the agent means to take afterwards. */
  next?: string[];
  /** Opaque, and returned to this agent only. */
  state?: Json;
}

/** All that goes with an action when it is proposed, apart from its facts. */
export interface ProposalDetails {
  /** Names this one action. Sent again, from any process, it returns the same proposal. */
  key?: string;
  note?: string;
  uncertainty?: string;
  evidence?: Evidence[];
  run?: Run;
  /** The id of the proposal that this one replaces. */
  revises?: string;
  /** The id of a proposal that must succeed first. */
  after?: string;
  expiresInSeconds?: number;
}

export interface ProposalRequest extends ProposalDetails {
  action: ActionRequest;
  facts?: object;
  modes?: Mode[];
  profile?: Profile;
  /** Redeems at once if a rule allows the action live. Run it only if `execution.attempt` is this. */
  attempt?: string;
  /** The `attempt` of an earlier try whose reply was lost. */
  retries?: string;
  leaseSeconds?: number;
}

export interface Proposal {
  id: string;
  status: Status;
  /** The packet: the page on which a reviewer decides. */
  url: string;
  digest: string;
  /** Countersign runs it. Do not redeem: wait for the result. */
  executor?: "connector";
  action: Action;
  expiresAt: string;
  grant?: Grant;
  feedback?: Feedback;
  /** Its content is gone: `action` has only its type and environment. */
  erased?: true;
  execution?: Execution;
  revisedBy?: string;
  run?: Run;
}

export interface Grant {
  action: Action;
  mode: Mode;
  expiresAt: string;
}

export interface Feedback {
  code: string;
  reasons: string[];
  note?: string;
  /** The exact params that a reviewer's edit asks for. */
  params?: JsonObject;
  /** Fit to hand to a model. */
  message: string;
}

export interface RedemptionRequest {
  /** Random, and never stored. Sent again, it returns the same execution. */
  attempt: string;
  action: ActionRequest;
  facts?: object;
  profile?: Profile;
  mode?: Mode;
  leaseSeconds?: number;
}

export interface Execution {
  id: string;
  status: ExecutionStatus;
  mode: Mode;
  idempotencyKey: string;
  /** Only in the reply to the proposal whose `attempt` began this execution. */
  attempt?: string;
  /** The action token. Only in the reply that redeems, live, a type that has an `audience`. */
  token?: string;
  startedAt: string;
  leaseExpiresAt?: string;
  finishedAt?: string;
  result?: Json;
  /** Why the record holds no result. */
  resultOmitted?: string;
  items?: Item<Json>[];
}

/** A new execution, with the action that it may perform. */
export interface Redemption extends Execution {
  action: Action;
}

export interface ResendRequest {
  /** How long the destination remembers an idempotency key. */
  keptSeconds: number;
  /** Read again. They must be as they were at redemption. */
  facts?: object;
  leaseSeconds?: number;
}

/** Leave to send an unknown execution again, with the action and the facts of the first time. */
export interface Resending extends Redemption {
  facts: JsonObject;
}

/** How one part of a batch ended. */
export interface Item<Result = unknown> {
  id?: string;
  status: "succeeded" | "failed" | "unknown";
  result?: Result;
}

export type Report = ({ status: EndedStatus } | { items: Item[] }) & {
  result?: unknown;
  resultOmitted?: string;
};

/** Action types and rules as a policy file has them, but with no `owner`, `agent` or `expires`. */
export interface Preset {
  name: string;
  actionTypes?: object[];
  rules?: object[];
}

export interface OfferedPreset {
  status: "offered" | "accepted" | "dismissed";
  /** Where the agent's owner reads and accepts it. */
  url: string;
  /** The parts of a new offer that cannot be used, and why. */
  leftOut: string[];
}

export interface Measures {
  /** What the run cost, in any one unit. */
  cost?: number;
  /** An evaluation of it, from 0 to 1, where 1 is best. */
  score?: number;
}
