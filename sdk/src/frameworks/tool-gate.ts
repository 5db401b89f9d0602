import type { Countersign } from "../countersign.js";
import { CountersignError } from "../error.js";
import type { CallOptions } from "../guard.js";
import { isObject, type JsonObject } from "../json.js";
import { asOneCall, conclusionOf, type Outcome } from "../outcome.js";
import type { Proposal } from "../protocol.js";
import { isGranted } from "../terms.js";
import { answerOf, errorIn, failureOf, type Answer } from "./answer.js";
import { keyOf, type Call } from "./call-key.js";
import type { GateOptions, ToolOptions } from "./options.js";
import { asExecution, currentPause, scope } from "./run.js";

/** The guard, as an adapter uses it for one tool. */
export interface ToolGate {
  /** The undecided proposal for which to pause the run, if it can pause. Runs no tool. */
  hold: (call: Call) => Promise<Proposal | undefined>;
  /** Waits for the decision, and calls `run` if it is a grant. Nothing else runs a tool. */
  pass: (call: Call, run: (params: unknown) => unknown) => Promise<Answer>;
}

/** Proposing these again would ask afresh, which is for the model to choose. */
const lapsed: unknown[] = ["expired", "stale", "withdrawn"];

/** Errors that are about one call, and that a model may be able to put right. */
const mistakes: unknown[] = [
  ...["not_json", "invalid_input", "too_large"],
  ...["facts_unreadable", "destination_failed", "out_of_scope"],
];

export function toolGate(
  countersign: Countersign,
  name: string,
  options: ToolOptions,
  onPending: GateOptions<unknown>["onPending"],
): ToolGate {
  const { type = name, details, connector, errorIn: errorOf = errorIn, ...tool } = options;

  const keyFor = (call: Call): string => keyOf([name, type], call, scope.getStore()?.run);

  async function ask(
    call: Call,
    how: CallOptions,
    runTool?: (params: JsonObject) => unknown,
  ): Promise<Outcome> {
    const run = scope.getStore()?.run;
    const key = keyFor(call);
    // The guard refuses whatever is not JSON.
    const params = run?.pause?.params.get(key) ?? (boxed(call.params) as JsonObject);
    run?.pause?.params.set(key, params);

    const held = run?.pause?.held.get(key);
    if (held && lapsed.includes(held.status)) {
      return { ...conclusionOf(held), params, narrowed: false, edited: false };
    }

    const guarded = connector
      ? countersign.connector<JsonObject>(type, tool)
      : countersign.guard<JsonObject, unknown, object>(type, {
          ...tool,
          async run(granted, execution) {
            const result = await asExecution(execution, () => runTool?.(granted));
            const error = errorOf(result);
            return error === undefined ? result : failureOf(error, result);
          },
        });
    const runId = run?.id ?? call.thread;
    const outcome = await guarded(params, {
      ...details?.(params),
      ...how,
      key,
      run: runId === undefined ? undefined : { id: runId },
      onBehalfOf: run?.onBehalfOf,
      signal: call.signal ?? run?.pause?.signal,
    });
    return held ? asOneCall(outcome, params) : outcome;
  }

  return {
    async hold(call) {
      const pause = currentPause();
      if (!pause) return undefined;
      const key = keyFor(call);
      // Frameworks ask more than once, and the answer must not change under them.
      if (pause.waiting.has(key)) return pause.held.get(key);
      try {
        const { proposal } = await ask(call, { proposeOnly: true });
        // A connector may have run a rule's grant by the time that `pass` asks.
        if (proposal.executor && isGranted(proposal.status)) pause.held.set(key, proposal);
        if (proposal.status !== "pending") return undefined;
        pause.held.set(key, proposal);
        pause.waiting.add(key);
        return proposal;
      } catch (error) {
        // `pass` meets the same mistake, and tells the model.
        if (error instanceof CountersignError && mistakes.includes(error.code)) return undefined;
        throw error;
      }
    },

    async pass(call, run) {
      const unboxed = (params: JsonObject): unknown =>
        isObject(call.params) ? params : params.input;
      const onProposed = (proposal: Proposal): unknown =>
        proposal.status === "pending" && onPending?.(proposal);
      try {
        const outcome = await ask(call, { onProposed }, (params) => run(unboxed(params)));
        const answer = answerOf(outcome);
        return answer.done ? { ...answer, params: unboxed(outcome.params) } : answer;
      } catch (error) {
        if (!(error instanceof CountersignError)) throw error;
        return { done: false, message: `This call ran nothing. ${error.message}` };
      }
    },
  };
}

/** Params are an object, and some tools take a bare string. */
const boxed = (params: unknown): object => (isObject(params) ? params : { input: params });
