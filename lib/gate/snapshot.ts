import type { ActionType } from "./action-type";
import type { AgentStanding, Standing } from "./authority";
import type { Content, Feedback } from "./content";
import type { Proposal, Status } from "./proposal";
import type { Strikes } from "./rule";
import type { Rulebook } from "./rulebook";

/** The world around a proposal at one instant of the database's clock. */
export interface Surroundings {
  now: Date;
  authorityVersion: number;
  agent: AgentStanding;
  actionType: ActionType;
  rulebook: Rulebook;
  /** The rejection whose block matches it. */
  blocker: { id: string; feedback: Feedback | null } | null;
  /** The latest execution of its effect, by any agent. Only a restore leaves earlier ones unknown. */
  lastTurn: { turn: number; status: Status; lapsed: boolean; firstUnknown?: number | null } | null;
  /** How far a restore has come that no admin has acknowledged yet. */
  restore?: "unfinished" | "finished" | null;
  /** The agent's proposal that `afterId` names. `asProposed` is live and not narrowed. */
  after: { status: Status; asProposed: boolean } | null;
}

/** All that the gate may know when it changes a proposal. */
export interface Snapshot extends Surroundings {
  proposal: Proposal;
  content: Pick<Content, "request" | "sentence"> &
    Partial<
      Pick<Content, "offer" | "executed" | "state" | "feedback" | "outcome" | "contradiction">
    >;
  /** Its content is gone, and `content` only stands in for it. */
  erased?: boolean;
  /** Those of its approvers who are not disabled, and still have any passkey that they used. */
  approvers: Standing[];
  /** Its type as described today, which may have other tags than the version that it is shown under. */
  todaysType: ActionType;
  /** Those of the rule that granted it. */
  strikes: Strikes | null;
  /** Who made its latest decision. Loaded only when a person is asking. */
  decidedBy: string | null;
  /** A live execution has since succeeded that makes its facts, or the action itself, old. */
  overtaken: boolean;
  revision: { id: string; status: Status } | null;
}

/** What a request for a new proposal meets. */
export interface Arrival extends Surroundings {
  /** The latest proposal with the same join key. */
  latest: { id: string; generation: number } | null;
  /** The agent's open proposal for the identical action, if it keeps this one's `after`. */
  twinId: string | null;
  /** Whether `revisesId` names a proposal of this agent. */
  revisable: boolean;
  /** The routes of a proposal that a reviewer edited, if this revises it or has its effect. */
  inherits: string[] | null;
  openCount: number;
}
