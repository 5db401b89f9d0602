import {
  run as runAgent,
  RunContext,
  RunState,
  type Agent,
  type AgentInputItem,
  type RunResult,
  type RunToolApprovalItem,
} from "@openai/agents";
import { getToolCallDisplayName } from "@openai/agents/utils";
import type { Countersign } from "../countersign.js";
import { nameOf } from "./openai-agents-invoke.js";
import { pausableBy, type Abortable, type Leg, type Pausable } from "./pausable.js";

/* eslint-disable @typescript-eslint/no-explicit-any -- the framework's own bounds are `any` */
type AnyAgent = Agent<any, any>;
type State<Start extends AnyAgent> = RunState<any, Start>;
type DefaultResult<Start extends AnyAgent> = RunResult<any, Start>;
/* eslint-enable @typescript-eslint/no-explicit-any */

type Input<Start extends AnyAgent> = string | AgentInputItem[] | State<Start>;

/** What `run` returns, streamed or not. */
interface Ran<Start extends AnyAgent> {
  state: State<Start>;
  completed?: Promise<void>;
  cancelled?: boolean;
}

export interface PausableOptions<Start extends AnyAgent, Result> {
  /** To give a context, a session or a runner of your own, or to stream. Default: `run`. */
  run?: (input: Input<Start>, options: Abortable) => Promise<Result>;
  countersign?: Countersign;
}

/** An interruption for any other tool is the application's to answer. */
export const gatedPolicies = new WeakSet();

/** An agent that pauses with an interruption when a call needs a person. */
export function pausable<Start extends AnyAgent, Result extends Ran<Start> = DefaultResult<Start>>(
  agent: Start,
  { run, countersign }: PausableOptions<Start, Result> = {},
): Pausable<string | AgentInputItem[], NoInfer<Result>> {
  async function start(input: Input<Start>, { signal }: Abortable): Promise<Leg<Result>> {
    const result: Ran<Start> = await (run?.(input, { signal }) ??
      runAgent(agent, input, { signal }));
    await result.completed;
    const { state } = result;
    // The runner also pauses on malformed arguments, which are for the model to put right.
    if (!result.cancelled && (await releaseCalls(state))) return start(state, { signal });
    const paused = state.getInterruptions().length > 0;
    return { result: result as Result, state: paused ? state.toString() : undefined };
  }

  async function resume(kept: string, options: Abortable): Promise<Leg<Result>> {
    const state = await RunState.fromString(agent, kept);
    await releaseCalls(state);
    return start(state, options);
  }

  return pausableBy({ framework: "openai-agents", start, resume }, countersign);
}

/** Approves each paused call that needs no person now, which only leads it to the gate. */
async function releaseCalls<Start extends AnyAgent>(state: State<Start>): Promise<boolean> {
  let released = false;
  for (const item of state.getInterruptions()) {
    if (!(await needsNobody(item))) continue;
    state.approve(item);
    released = true;
  }
  return released;
}

async function needsNobody({ agent, rawItem }: RunToolApprovalItem): Promise<boolean> {
  if (rawItem.type !== "function_call") return false;
  const policy = agent.tools
    .filter((each) => each.type === "function")
    .find((each) => nameOf(each) === getToolCallDisplayName(rawItem))?.needsApproval;
  if (!policy || !gatedPolicies.has(policy)) return false;
  return !(await policy(new RunContext(), jsonIn(rawItem.arguments), rawItem.callId));
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
