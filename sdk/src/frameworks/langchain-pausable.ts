import type { RunnableConfig } from "@langchain/core/runnables";
import {
  INTERRUPT,
  interrupt,
  MemorySaver,
  type BaseCheckpointSaver,
  type CheckpointTuple,
} from "@langchain/langgraph";
import type { Countersign } from "../countersign.js";
import type { Answer } from "./answer.js";
import type { Call } from "./call-key.js";
import { pausableBy, type Abortable, type Leg, type Pausable } from "./pausable.js";
import { currentPause, type Pause, type RunOptions } from "./run.js";
import type { ToolGate } from "./tool-gate.js";

interface Config extends Abortable {
  configurable: { thread_id: string };
}

/** An agent from `createAgent`, or any compiled graph. */
interface Graph {
  checkpointer?: unknown;
  invoke: (input: never, config: never) => Promise<unknown>;
}

type InputOf<Agent extends Graph> = Parameters<Agent["invoke"]>[0];

export interface PausableOptions<Agent extends Graph, Result> {
  /** To add to the config, or to stream. Default: `agent.invoke`. */
  run?: (input: InputOf<Agent>, config: Config) => Promise<Result>;
  countersign?: Countersign;
}

/** Where a graph looks for a checkpointer that is lent to it. */
const lent = "__pregel_checkpointer";

/** An agent that pauses with an interrupt when a call needs a person. */
export function pausable<Agent extends Graph, Result = Awaited<ReturnType<Agent["invoke"]>>>(
  agent: Agent,
  options: PausableOptions<Agent, Result> = {},
): Pausable<InputOf<Agent>, NoInfer<Result>> {
  const {
    run = (input, config) => agent.invoke(input as never, config as never) as Promise<Result>,
  } = options;

  async function invoke(
    input: unknown,
    { id, signal }: RunOptions & Abortable,
    state?: string,
  ): Promise<Leg<Result>> {
    // A graph with a checkpointer of its own keeps the thread there, under the run's id.
    const saver = agent.checkpointer ? undefined : await CarriedThread.from(state);
    const configurable = { thread_id: id, ...(saver && { [lent]: saver }) };
    const result = await run(input as InputOf<Agent>, { configurable, signal });
    const last = await (saver ?? (agent.checkpointer as BaseCheckpointSaver)).getTuple({
      configurable,
    });
    const paused = last?.pendingWrites?.some(([, channel]) => channel === INTERRUPT);
    return paused ? { result, state: (await saver?.serialize(id)) ?? "" } : { result };
  }

  // With no input, the interrupted tasks start again, and each asks the gate.
  const resume = (state: string, run: RunOptions): Promise<Leg<Result>> => invoke(null, run, state);

  return pausableBy({ framework: "langchain", start: invoke, resume }, options.countersign);
}

const callsUnderWay = new WeakMap<Pause, Promise<unknown>[]>();

/** Takes a call through the gate, or interrupts the graph if it needs a person and can pause. */
export async function passOrInterrupt(
  { hold, pass }: ToolGate,
  call: Call,
  run: (params: unknown) => unknown,
): Promise<Answer> {
  const pause = currentPause();
  if (!pause) return pass(call, run);

  const own = hold(call).then(async (proposal) => proposal ?? (await pass(call, run)));
  callsUnderWay.set(pause, [...(callsUnderWay.get(pause) ?? []), own]);
  const reached = await own;
  if ("done" in reached) return reached;

  // A `ToolNode` ends at its first interrupt, and the process may then exit under its other calls.
  await Promise.allSettled(callsUnderWay.get(pause) ?? []);
  // This returns for each value that the graph was resumed with, and none of them is a decision.
  for (;;) interrupt({ countersign: { id: reached.id, url: reached.url } });
}

/** The id of the call's thread, if the graph's own checkpointer stores it. */
export function storedThread({ configurable = {} }: RunnableConfig): string | undefined {
  const saver: unknown = configurable[lent];
  return saver && !(saver instanceof CarriedThread) ? String(configurable.thread_id) : undefined;
}

/** A thread that travels in `run.state`. */
class CarriedThread extends MemorySaver {
  static async from(state = "[]"): Promise<CarriedThread> {
    const saver = new CarriedThread();
    const tuples = (await saver.serde.loadsTyped("json", state)) as CheckpointTuple[];
    for (const { config, parentConfig, checkpoint, metadata, pendingWrites = [] } of tuples) {
      const root = { configurable: { ...config.configurable, checkpoint_id: undefined } };
      await saver.put(parentConfig ?? root, checkpoint, metadata as NonNullable<typeof metadata>);
      for (const task of new Set(pendingWrites.map(([id]) => id))) {
        const writes = pendingWrites.filter(([id]) => id === task);
        await saver.putWrites(
          config,
          writes.map(([, channel, value]) => [channel, value]),
          task,
        );
      }
    }
    return saver;
  }

  /** The last checkpoint of each graph, and earlier ones only where it holds deltas from them. */
  async serialize(thread_id: string): Promise<string> {
    const tuples: CheckpointTuple[] = [];
    const complete = new Set<unknown>();
    for await (const tuple of this.list({ configurable: { thread_id } })) {
      const graph: unknown = tuple.config.configurable?.checkpoint_ns;
      if (complete.has(graph)) continue;
      tuples.push(tuple);
      if (!tuple.metadata?.counters_since_delta_snapshot) complete.add(graph);
    }
    const [, bytes] = await this.serde.dumpsTyped(tuples);
    return new TextDecoder().decode(bytes);
  }
}
