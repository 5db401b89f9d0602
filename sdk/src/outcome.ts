import { CountersignError } from "./error.js";
import { isObject, type Json } from "./json.js";
import type { ExecutionStatus, Item, Proposal, UnexecutedStatus } from "./protocol.js";

interface Answer {
  /** As the server last described it. */
  proposal: Proposal;
  /** What happened and what to do next, fit to hand to a model. */
  message: string;
}

interface Executed extends Answer {
  items?: Item[];
  /** The tool ran and ended as `status` says, but the server has not recorded that. */
  reportError?: CountersignError;
}

/** How a guarded call ended. */
export type Outcome<Result = unknown> =
  | (Executed & { status: "succeeded"; alreadyDone: false; result: Result })
  /** Another call ran it. The result is the recorded one, if that could be kept. */
  | (Executed & { status: "succeeded"; alreadyDone: true; result: Json | undefined })
  | (Executed & { status: "failed" | "partial"; result?: unknown })
  | (Executed & { status: "unknown"; result?: unknown; error?: unknown })
  /** The wait ended and nothing was withdrawn. `refusal` is why a grant cannot be used yet. */
  | (Answer & { status: "pending"; refusal?: string })
  | (Answer & { status: "executing" })
  | (Answer & { status: UnexecutedStatus });

export interface Ending {
  status: Exclude<ExecutionStatus, "executing">;
  result?: unknown;
  items?: Item[];
}

const unexecuted: Record<UnexecutedStatus, string> = {
  rejected: "A reviewer rejected this action. Do not try it again, in these words or others.",
  denied: "This action is not allowed. Do not try it again, in these words or others.",
  expired: "The time for this action ran out. Propose it again if it is still needed.",
  withdrawn: "This proposal was withdrawn. Propose it again if it is still needed.",
  revoked: "The approval for this action was revoked. Ask the agent's owner before trying again.",
  stale: "Something changed after this action was proposed. Check it, then propose it again.",
  revision_requested: "A reviewer asked for changes. Propose a revision of this action.",
};

/** The outcome of a call that did not itself run the tool. */
export function outcomeOf(proposal: Proposal, refusal?: CountersignError): Outcome<never> {
  const { status, execution, url } = proposal;
  if (execution && execution.mode !== "live") throw unsupportedGrant(proposal, execution.mode);

  switch (status) {
    case "narrowed":
    case "dry_run_only":
    case "draft_only":
      throw unsupportedGrant(proposal, status);
    case "pending":
    case "approved": {
      const why = refusal?.message ?? `It is waiting for a decision at ${url}.`;
      const message = `This action has not run yet. ${why} Repeat the same call later to go on.`;
      return { status: "pending", proposal, message, refusal: refusal?.code };
    }
    case "executing": {
      const message = "Another call is running this action now. Do not start it again.";
      return { status, proposal, message };
    }
    case "succeeded": {
      const message = "This action was already done, and did not run again.";
      const { result, items } = execution ?? {};
      return { status, proposal, message, alreadyDone: true, result, items };
    }
    case "failed":
    case "partial":
    case "unknown": {
      const ending = { status, result: execution?.result, items: execution?.items };
      return { ...ending, proposal, message: describeEnding(ending, proposal) };
    }
    default: {
      const message = proposal.feedback?.message ?? `Nothing ran. ${unexecuted[status]}`;
      return { status, proposal, message };
    }
  }
}

export function describeEnding({ status, result }: Ending, { url }: Proposal): string {
  const reason = status !== "succeeded" && isObject(result) ? result.error : undefined;
  const cause = typeof reason === "string" ? ` (${reason})` : "";
  switch (status) {
    case "succeeded":
      return "This action was approved and has been done.";
    case "failed":
      return `This action failed and had no effect${cause}. Trying again takes a new proposal.`;
    case "partial":
      return "Some items of this action succeeded and some failed. Propose only the failed again.";
    case "unknown":
      return (
        `This action may or may not have taken effect${cause}. Do not try it again. ` +
        `The agent's owner can check, and settle it at ${url}.`
      );
  }
}

function unsupportedGrant(proposal: Proposal, kind: string): CountersignError {
  return new CountersignError(
    "unsupported_grant",
    `Proposal ${proposal.id} was granted as ${kind}, and this SDK runs an action only live and ` +
      "as proposed. Install the SDK that the server offers.",
    { proposal },
  );
}
