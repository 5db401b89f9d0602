import type { Countersign } from "../../countersign.js";
import { CountersignError } from "../../error.js";
import { isObject } from "../../json.js";
import type { Report } from "../../protocol.js";
import { clientOf } from "./client.js";
import type { HookEvent } from "./event.js";
import { readShowable, textHash } from "./files.js";
import { entryOf, forget, keep, openEntries, setAside, type Entry } from "./ledger.js";
import type { Options } from "./options.js";
import { placesOf } from "./places.js";

const longestError = 2000;
const largestMiB = 100;

const failure = (error: string): Report => ({ status: "failed", result: { error } });

/** Closes the execution that was handed over for this call, if there is one. */
export async function reportEnding(event: HookEvent, options: Options): Promise<void> {
  const entry = entryOf(event);
  if (!entry) return;
  const report = wasInterrupted(event)
    ? inferEnding(entry, "The call was interrupted", options)
    : endingOf(event);
  // Kept first, so that a later call can send it if the server is away now.
  keep(event, { ...entry, report });
  await send(clientOf(options), entry, report);
}

const wasInterrupted = ({ is_interrupt, tool_response }: HookEvent): boolean =>
  is_interrupt === true || (isObject(tool_response) && tool_response.interrupted === true);

/** For a call that never said how far it got. `failed` lets it run again, so that takes evidence. */
function inferEnding({ onlyReads, write }: Entry, why: string, options: Options): Report {
  if (onlyReads) return failure(why);
  try {
    const file = write && readShowable(write.path, largestMiB, placesOf(options));
    if (file && file.sha256 === write.before) return failure(`${why}, and the file is unchanged`);
    if (typeof file?.text === "string" && textHash(file.text) === write?.after) {
      return { status: "succeeded", result: { note: `${why}, but the file is as granted` } };
    }
  } catch {
    // A file that cannot be read shows nothing either way.
  }
  return { status: "unknown", result: { error: why } };
}

/** A tool's output stays out of the record, since it may be any file or secret on the machine. */
function endingOf({ hook_event_name, error, tool_response }: HookEvent): Report {
  if (hook_event_name === "PostToolUseFailure") {
    return failure(typeof error === "string" ? error.slice(0, longestError) : "The tool failed");
  }
  const response = isObject(tool_response) ? tool_response : {};
  if (typeof response.error === "string" && response.error) {
    return failure(response.error.slice(0, longestError));
  }
  const result = response.backgroundTaskId ? { note: "It goes on in the background" } : undefined;
  return { status: "succeeded", result };
}

/**
 * Claude Code sends no event for a call that its own permissions refuse, or that the user cancels.
 * An event may also be lost after the tool ran. Either call is over once the conversation that
 * made it has gone on to another prompt.
 */
export async function reportLeftovers(
  countersign: Countersign,
  event: HookEvent,
  options: Options,
): Promise<void> {
  const why = "Claude Code never said how the call ended";
  const isOver = ({ agent, prompt }: Entry): boolean =>
    agent === event.agent_id && Boolean(prompt && event.prompt_id) && prompt !== event.prompt_id;
  await Promise.allSettled(
    openEntries(event)
      .filter((entry) => entry.report ?? isOver(entry))
      .map((entry) => send(countersign, entry, entry.report ?? inferEnding(entry, why, options))),
  );
}

async function send(countersign: Countersign, entry: Entry, report: Report): Promise<void> {
  try {
    await countersign.report(entry.executionId, report);
  } catch (error) {
    const final = error instanceof CountersignError && [404, 409].includes(error.status ?? 0);
    if (!final) throw error;
  }
  if ("status" in report && report.status === "unknown") setAside(entry);
  else forget(entry);
}
