import { isObject, recordable } from "../json.js";
import type { Outcome } from "../outcome.js";
import { failed, type ToolReport } from "../tool-report.js";

/** What a framework passes on to the model for one call. */
export type Answer =
  /** With a `notice`, the model must read that ahead of the result. */
  | { done: true; result: unknown; params: unknown; notice?: string; byConnector: boolean }
  /** With an `error`, the tool threw it. */
  | { done: false; message: string; error?: unknown };

export function answerOf(outcome: Outcome): Answer {
  const { message, params, narrowed, edited } = outcome;
  const byConnector = outcome.proposal.executor !== undefined;
  if (outcome.status === "succeeded") {
    const { result, alreadyDone, items } = outcome;
    const notice = narrowed || edited || alreadyDone || byConnector ? message : undefined;
    return { done: true, result: items ?? result, params, notice, byConnector };
  }

  // The message already has the cause of a failure, but not these.
  const result = "result" in outcome ? outcome.result : undefined;
  const isLesser = "ended" in outcome && outcome.ended === "succeeded";
  const shown = isLesser || byConnector ? result : isObject(result) ? result.details : undefined;
  const items = "items" in outcome ? outcome.items : undefined;
  const error = "error" in outcome && !byConnector ? outcome.error : undefined;
  return { done: false, message: withNotice(message, items ?? shown), error };
}

export function withNotice(notice: string, result: unknown): string {
  return result === undefined || result === null ? notice : `${notice}\n\n${textOf(result)}`;
}

export function textOf(result: unknown): string {
  return typeof result === "string" ? result : JSON.stringify(result);
}

/** An `Error`, MCP's `isError`, or nothing but an `error`. Beside other content, that may be a warning. */
export function errorIn(result: unknown): string | undefined {
  if (result instanceof Error) return result.message;
  if (!isObject(result)) return undefined;
  const { error, ...rest } = result;
  if (rest.isError === true) return "The tool reported an error";
  if (isEmpty(error) || Object.values(rest).some((value) => value !== undefined && value !== null))
    return undefined;
  return errorIn(error) ?? textOf(error);
}

function isEmpty(error: unknown): boolean {
  if (error instanceof Error) return false;
  return !error || (typeof error === "object" && Object.keys(error).length === 0);
}

/** Keeps the result beside its error, since it may say what was done before that. */
export function failureOf(error: string, result: unknown): ToolReport {
  try {
    return failed(error, recordable(result, "result"));
  } catch {
    // An `Error`, say, which the record could not hold.
    return failed(error);
  }
}
