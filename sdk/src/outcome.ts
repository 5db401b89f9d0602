import { isDeepStrictEqual } from "node:util";
import type { CountersignError } from "./error.js";
import { isObject, type Json, type JsonObject } from "./json.js";
import {
  describeConnectorWait,
  describeEdit,
  describeEnding,
  describeNarrowing,
  describeRepeat,
  describeUnexecuted,
  subjects,
} from "./messages.js";
import type { EndedStatus, Execution, Item, Mode, Proposal, UnexecutedStatus } from "./protocol.js";

interface Answer {
  /** As the server last described it. After an edit, this is the revision. */
  proposal: Proposal;
  /** What happened and what to do next, fit to hand to a model. */
  message: string;
}

interface Executed extends Answer {
  items?: Item[];
  /** The tool ran and ended as this says, but the server has not recorded that. */
  reportError?: CountersignError;
}

/** What became of one proposal. */
export type Conclusion<Result> =
  | (Executed & { status: "succeeded"; alreadyDone: false; result: Result })
  /** Another call ran it. The result is the recorded one, if that could be kept. */
  | (Executed & { status: "succeeded"; alreadyDone: true; result: Json | undefined })
  | (Executed & { status: "failed" | "partial"; result?: unknown })
  | (Executed & { status: "unknown"; result?: unknown; error?: unknown })
  /** The action itself was not done. `ended` says how the dry run or the draft went. */
  | (Executed & {
      status: "dry_run_only" | "draft_only";
      ended: EndedStatus;
      result?: unknown;
      error?: unknown;
    })
  /** The wait ended and nothing was withdrawn. `refusal` is why a grant cannot be used yet. */
  | (Answer & { status: "pending"; refusal?: string })
  /** Another call or a connector is running it or, with `handedOver`, this call's tool has passed it on. */
  | (Answer & { status: "executing"; handedOver?: Execution })
  | (Answer & { status: UnexecutedStatus });

/** How a guarded call ended. */
export type Outcome<Result = unknown, Params = JsonObject> = Conclusion<Result> & {
  /** The params that `status` is about: the call's own, unless they were narrowed or edited. */
  params: Params;
  narrowed: boolean;
  edited: boolean;
};

interface Ending {
  status: EndedStatus;
  mode: Mode;
  result?: unknown;
  items?: Item[];
  error?: unknown;
}

/** Only a live execution lends its status to the call. */
export function conclusionOfEnding<Result>(proposal: Proposal, ending: Ending): Conclusion<Result> {
  const { status, mode, result, items, ...thrown } = ending;
  const common = { proposal, message: describeEnding(ending, proposal), items };
  if (mode !== "live") {
    return { status: `${mode}_only`, ended: status, result, ...thrown, ...common };
  }
  // A result that succeeded is the tool's own return value, untouched.
  return status === "succeeded"
    ? { status, alreadyDone: false, result: result as Result, ...common }
    : { status, result, ...thrown, ...common };
}

export function conclusionOfHandOver(proposal: Proposal, execution: Execution): Conclusion<never> {
  const status = "executing";
  const message = `Countersign allowed ${subjects[execution.mode]}.`;
  return { status, proposal: { ...proposal, status, execution }, message, handedOver: execution };
}

/** For a call that did not itself run the tool. */
export function conclusionOf(proposal: Proposal, refusal?: CountersignError): Conclusion<never> {
  const { status, execution, url, executor } = proposal;
  const { mode = "live", result, items } = execution ?? {};
  if (status === "succeeded" && mode === "live") {
    const message = "This action was already done, and did not run again.";
    return { status, proposal, message, alreadyDone: true, result, items };
  }

  switch (status) {
    case "pending":
    case "approved":
    case "narrowed":
    case "dry_run_only":
    case "draft_only": {
      const why = refusal?.message ?? `It is waiting for a decision at ${url}.`;
      const message = executor
        ? describeConnectorWait(proposal)
        : `This action has not run yet. ${why} Repeat the same call later to go on.`;
      return { status: "pending", proposal, message, refusal: refusal?.code };
    }
    case "executing": {
      const message = executor
        ? describeConnectorWait(proposal)
        : `Another call is running ${subjects[mode]} now. Do not start it again.`;
      return { status, proposal, message };
    }
    case "succeeded":
    case "failed":
    case "partial":
    case "unknown":
      return conclusionOfEnding(proposal, { status, mode, result, items });
    default:
      return { status, proposal, message: describeUnexecuted(status, proposal) };
  }
}

/** For a call that was there before a connector ran its proposal, and so is no repeat. */
export function conclusionOfConnector<Result>(proposal: Proposal): Conclusion<Result> {
  const { status, execution } = proposal;
  if (status !== "succeeded" || !execution) return conclusionOf(proposal);
  return conclusionOfEnding(proposal, { status, mode: execution.mode, result: execution.result });
}

export function conclusionOfCutOff(proposal: Proposal, error: CountersignError): Conclusion<never> {
  const message =
    `Countersign runs this action through a connector, and its result could not be read. ${error.message} ` +
    `It may have taken effect, or may yet. Do not try it again: the result will be at ${proposal.url}.`;
  return { status: "unknown", proposal, message, error };
}

/** For one call that took two turns at the gate, between which its connector may have run. */
export function asOneCall(outcome: Outcome, params: JsonObject): Outcome {
  const { status, proposal, edited } = outcome;
  if (status !== "succeeded" || !proposal.executor) return outcome;
  return outcomeOf(conclusionOfConnector(proposal), { params, edited, keyed: true });
}

/** The message, and after it the destination's reply if a connector got one. */
export function messageWithReply({ message, proposal: { executor, execution } }: Answer): string {
  const reply = executor && execution?.result;
  return isObject(reply) && "body" in reply
    ? `${message}\nThe destination's reply: ${JSON.stringify(reply)}`
    : message;
}

/** Adds what reviewers changed, ahead of the message, so that a model cannot miss it. */
export function outcomeOf<Result>(
  conclusion: Conclusion<Result>,
  call: { params: JsonObject; edited: boolean; keyed: boolean },
): Outcome<Result> {
  const { status, proposal } = conclusion;
  const { action, grant, feedback, executor } = proposal;
  const { edited, keyed } = call;
  if (proposal.erased) {
    // What ran of a narrowed call is no longer known, and must not be taken for the whole.
    const narrowed = feedback?.code === "narrowed";
    const message = narrowed ? `${feedback.message} ${conclusion.message}` : conclusion.message;
    return { ...conclusion, params: narrowed ? {} : call.params, narrowed, edited, message };
  }
  const params = grant?.action.params ?? action.params;
  const narrowed = !isDeepStrictEqual(params, action.params);
  const message = [
    edited && describeEdit(call.params, action.params),
    narrowed && describeNarrowing(action.params, params),
    conclusion.message,
    // Only a key leads from the original params to their revision.
    edited && !keyed && !executor && status === "pending" && "Use the edited params for that.",
    executor && (status === "pending" || status === "executing") && describeRepeat(proposal, keyed),
    grant && feedback?.note && `The reviewer's note: ${JSON.stringify(feedback.note)}.`,
  ];
  return { ...conclusion, params, narrowed, edited, message: message.filter(Boolean).join(" ") };
}
