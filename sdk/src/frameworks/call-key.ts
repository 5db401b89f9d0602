import { randomUUID } from "node:crypto";
import { digest } from "../digest.js";
import type { Run } from "./run.js";

export interface Call {
  /** The same when the framework repeats this call, and different for any other of its run. */
  id: string;
  /** The arguments after the tool's schema. */
  params: unknown;
  /** The arguments as the model wrote them, if the framework parses them anew each time. */
  written?: unknown;
  /** A conversation that the framework itself stores, and within which `id` is unique. */
  thread?: string;
  signal?: AbortSignal;
}

/**
 * Names "the nth time that this run asks for this action". A provider's call id would not do:
 * some use `call_0` for every call, and the rest make a new one when a run is retried.
 */
export function keyOf(tool: string[], call: Call, run: Run | undefined): string {
  const action = digest([tool, call.written ?? call.params]);
  // A retry adds new steps to a thread, so only `withRun` can say that it is one.
  if (call.thread !== undefined && !run?.explicit) return digest([call.thread, action, call.id]);
  // Without a run, a retry cannot be told from another conversation.
  if (!run) return randomUUID();

  const callers = (run.callers[action] ??= []);
  if (!callers.includes(call.id)) callers.push(call.id);
  return digest([run.id, run.onBehalfOf, action, callers.indexOf(call.id)]);
}
