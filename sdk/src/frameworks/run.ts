import { AsyncLocalStorage } from "node:async_hooks";
import { CountersignError } from "../error.js";
import type { RunContext } from "../guard.js";
import type { JsonObject } from "../json.js";
import type { Proposal } from "../protocol.js";

export interface RunOptions {
  /** Names one request to the agent. Under the same id, a retry repeats no action. */
  id: string;
  /** Whom its actions are for. */
  onBehalfOf?: string;
}

/** What the gated calls of one run share. */
export interface Run extends RunOptions {
  /** For each action, the calls that have asked for it, in order. */
  callers: Record<string, string[]>;
  /** `withRun` named it. The id that `pausable` takes may be a whole thread's. */
  explicit?: boolean;
  /** Absent where calls wait in place. */
  pause?: Pause;
}

/** What a run that can pause knows of its calls, by key. */
export interface Pause {
  /** The params as first parsed, since a default may be the time or a random id. */
  params: Map<string, JsonObject>;
  /** The proposal of each call that has paused the run or gone to a connector, as it was last seen. */
  held: Map<string, Proposal>;
  /** Those that have been seen undecided since the run started or resumed. */
  waiting: Set<string>;
  signal?: AbortSignal;
}

export const scope = new AsyncLocalStorage<{ run?: Run; execution?: RunContext<object> }>();

/** Makes the gated calls in `work` one run. To retry it, call this again with the same id. */
export function withRun<Result>(run: string | RunOptions, work: () => Result): Result {
  const { id, onBehalfOf } = typeof run === "string" ? { id: run, onBehalfOf: undefined } : run;
  return scope.run({ run: { id, onBehalfOf, callers: {}, explicit: true } }, work);
}

export function currentPause(): Pause | undefined {
  return scope.getStore()?.run?.pause;
}

/** Inside a gated tool: its `idempotencyKey`, and the `facts` that were checked. */
export function currentExecution(): RunContext<object> {
  const execution = scope.getStore()?.execution;
  if (execution) return execution;
  throw new CountersignError("bad_setting", "Call currentExecution() inside a gated tool.");
}

/** Runs a granted tool. It cannot be resumed halfway, so gated calls inside it wait in place. */
export function asExecution<Result>(execution: RunContext<object>, work: () => Result): Result {
  const run = scope.getStore()?.run;
  return scope.run({ run: run && { ...run, pause: undefined }, execution }, work);
}
