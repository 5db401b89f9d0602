import type { Action, Facts, Mode } from "./action";
import type { Json, JsonObject } from "./json";
import type { Proof } from "./proof";
import type { Finding } from "./rule";

export const reasons = {
  wrong_source: "It relies on the wrong source",
  too_broad: "It is too broad",
  wrong_target: "The target is wrong or unclear",
  tone: "The tone is wrong",
  missing_evidence: "Evidence is missing",
  against_policy: "It is against policy",
  person_will_do_it: "A person will do it",
  other: "Another reason",
} as const;
export type Reason = keyof typeof reasons;

/** The part of a proposal that the gate binds. */
export interface Request {
  action: Action;
  facts: Facts;
  modes: Mode[];
  profile?: JsonObject;
  /** The agent's key that it came with. */
  keyId?: string;
  run?: { id: string; next?: string[] };
  /** For a connector: the hash of the `attempt` that came with it, by which a retry finds it. */
  attemptKey?: string;
}

export interface Evidence {
  title: string;
  text?: string;
  url?: string;
  restricted?: boolean;
}

/** What the agent says for itself. Nothing checks it. */
export interface Claims {
  note?: string;
  uncertainty?: string;
  evidence?: Evidence[];
}

/** Why a proposal ended without running, or was granted as less, for the agent. */
export interface Feedback {
  code: string;
  reasons: Reason[];
  note?: string;
  /** The exact params that a reviewer's edit asks for. */
  params?: JsonObject;
  message: string;
}

export interface ItemOutcome {
  id?: string;
  status: "succeeded" | "failed" | "unknown";
  result?: Json;
}

export interface Outcome {
  items?: ItemOutcome[];
  result?: Json;
  /** Why the result was not kept. */
  resultOmitted?: string;
}

/** Every kind of erasable content, by the name that it is stored under. */
export interface Content {
  request: Request;
  sentence: string;
  /** The params after narrowing. */
  offer: { params: JsonObject };
  /** What was presented at redemption, where a label or a recheck field let it differ. */
  executed: Pick<Request, "action" | "facts">;
  claims: Claims;
  /** What the rules that applied made of it, the decisive one first. */
  findings: Finding[];
  /** The agent's run state, which is returned to it alone. */
  state: Json;
  feedback: Feedback;
  outcome: Outcome;
  /** What a person saw when deciding, what they wrote, and how they proved who they are. */
  decision: { digest: string; sentence: string; note?: string; proof?: Proof };
  /** A person's words on an event that is not a decision. */
  remark: string;
  /** A report that came after the outcome was settled, and disagreed. */
  contradiction: Outcome & { status: string };
}
