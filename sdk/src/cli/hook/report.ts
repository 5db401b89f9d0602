import type { Countersign } from "../../countersign.js";
import { CountersignError } from "../../error.js";
import { isObject } from "../../json.js";
import type { Report } from "../../protocol.js";
import { clientOf } from "./client.js";
import type { HookEvent } from "./event.js";
import { entryOf, forget, keep, openEntries, type Entry } from "./ledger.js";
import type { Options } from "./options.js";

const longestError = 2000;

const failure = (error: string): Report => ({ status: "failed", result: { error } });

/** Closes the execution that was handed over for this call, if there is one. */
export async function reportEnding(event: HookEvent, options: Options): Promise<void> {
  const entry = entryOf(event);
  if (!entry) return;
  const report = endingOf(event);
  // Kept first, so that a later call can send it if the server is away now.
  keep(event, { executionId: entry.executionId, report });
  await send(clientOf(options), entry, report);
}

/** A tool's output stays out of the record, since it may be any file or secret on the machine. */
function endingOf({ hook_event_name, error, tool_response }: HookEvent): Report {
  if (hook_event_name === "PostToolUseFailure") {
    return failure(typeof error === "string" ? error.slice(0, longestError) : "The tool failed");
  }
  const response = isObject(tool_response) ? tool_response : {};
  if (response.interrupted === true) return failure("The command was interrupted");
  if (typeof response.error === "string" && response.error) {
    return failure(response.error.slice(0, longestError));
  }
  const result = response.backgroundTaskId ? { note: "It goes on in the background" } : undefined;
  return { status: "succeeded", result };
}

/**
 * Claude Code sends no event for a call that its own permissions refuse, or that the user cancels.
 * Such a call is over once the conversation that made it has gone on to another prompt.
 */
export async function reportLeftovers(countersign: Countersign, event: HookEvent): Promise<void> {
  const dropped = failure("Claude Code refused or cancelled the call after it was allowed");
  const isOver = ({ agent, prompt }: Entry): boolean =>
    agent === event.agent_id && Boolean(prompt && event.prompt_id) && prompt !== event.prompt_id;
  await Promise.allSettled(
    openEntries(event)
      .filter((entry) => entry.report ?? isOver(entry))
      .map((entry) => send(countersign, entry, entry.report ?? dropped)),
  );
}

async function send(countersign: Countersign, entry: Entry, report: Report): Promise<void> {
  try {
    await countersign.report(entry.executionId, report);
  } catch (error) {
    const final = error instanceof CountersignError && [404, 409].includes(error.status ?? 0);
    if (!final) throw error;
  }
  forget(entry);
}
