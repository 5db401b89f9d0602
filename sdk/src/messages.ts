import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, type JsonObject } from "./json.js";
import type { EndedStatus, Mode, Proposal, UnexecutedStatus } from "./protocol.js";

const longestValue = 400;

const unexecuted: Record<UnexecutedStatus, string> = {
  rejected: "A reviewer rejected this action. Do not try it again, in these words or others.",
  denied: "This action is not allowed. Do not try it again, in these words or others.",
  expired: "The time for this action ran out. Propose it again if it is still needed.",
  withdrawn: "This proposal was withdrawn. Propose it again if it is still needed.",
  revoked: "The grant for this action was revoked. Ask the agent's owner before trying again.",
  stale: "Something changed after this action was proposed. Check it, then propose it again.",
  revision_requested: "A reviewer asked for changes. Make the changed call.",
};

export const subjects: Record<Mode, string> = {
  live: "this action",
  dry_run: "a dry run of this action",
  draft: "a draft of this action",
};

export function describeUnexecuted(status: UnexecutedStatus, { feedback }: Proposal): string {
  return feedback?.message ?? `Nothing ran. ${unexecuted[status]}`;
}

export function describeEnding(
  { status, mode, result }: { status: EndedStatus; mode: Mode; result?: unknown },
  { url, executor }: Proposal,
): string {
  const { error, status: code } = status !== "succeeded" && isObject(result) ? result : {};
  const reason = executor && typeof code === "number" ? `the destination answered ${code}` : error;
  const cause = typeof reason === "string" ? ` (${reason})` : "";
  const settle = `The agent's owner can check, and settle it at ${url}.`;
  if (mode === "live") {
    return {
      succeeded: `This action was allowed and has been done${executor ? ", by Countersign through a connector" : ""}.`,
      failed: `This action failed${cause}. Trying again takes a new proposal.`,
      partial:
        "Some items of this action succeeded and some failed. Propose only the failed again.",
      unknown: `This action may or may not have taken effect${cause}. Do not try it again. ${settle}`,
    }[status];
  }
  const lesser = mode === "draft" ? "draft" : "dry run";
  const next =
    mode === "draft"
      ? "Leave its delivery to a person."
      : "To go live, make the same call again, which asks a person.";
  const ending = {
    succeeded: next,
    failed: `The ${lesser} failed${cause}.`,
    partial: `Some items of the ${lesser} failed. ${next}`,
    unknown: `Nobody knows how the ${lesser} ended${cause}. ${settle}`,
  }[status];
  return `Only a ${lesser} was allowed, so the action itself has not been done. ${ending}`;
}

/** A connector needs no second call, and one without a key could have the action done twice. */
export function describeConnectorWait({ status, url }: Proposal): string {
  if (status === "executing") return "Countersign is running this action now, through a connector.";
  const when = status === "pending" ? `if it is granted at ${url}` : "as it was granted";
  return `This action has not run yet. Countersign will run it through a connector ${when}, without another call.`;
}

export function describeRepeat({ url }: Proposal, keyed: boolean): string {
  return keyed
    ? "Repeat the same call later for the result."
    : `Do not repeat this call, which could ask for it a second time. The result will be at ${url}.`;
}

export function describeEdit(asked: JsonObject, edited: JsonObject): string {
  const changes = describeChanges(asked, edited);
  return `A reviewer edited the params of this action${changes && ` to ${changes}`}. Do not propose the original again.`;
}

export function describeNarrowing(proposed: JsonObject, granted: JsonObject): string {
  return `A reviewer narrowed this action, so it covers only ${describeChanges(proposed, granted)}. Do not propose the rest again.`;
}

function describeChanges(before: JsonObject, after: JsonObject): string {
  return Object.entries(after)
    .filter(([key, value]) => !isDeepStrictEqual(before[key], value))
    .map(([key, value]) => `${key}: ${describeValue(value)}`)
    .join(", ");
}

function describeValue(value: Json): string {
  const text = JSON.stringify(value);
  if (text.length <= longestValue) return text;
  return `${Array.isArray(value) ? `${value.length} items` : "a long value"} (see \`params\`)`;
}
