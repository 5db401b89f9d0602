import { isObject } from "../json.js";
import type { Outcome } from "../outcome.js";

/** What a framework passes on to the model for one call. */
export type Answer =
  /** With a `notice`, the model must read that ahead of the result. */
  | { done: true; result: unknown; params: unknown; notice?: string }
  /** With an `error`, the tool threw it. */
  | { done: false; message: string; error?: unknown };

export function answerOf(outcome: Outcome): Answer {
  const { message, params, narrowed, edited } = outcome;
  if (outcome.status === "succeeded") {
    const { result, alreadyDone, items } = outcome;
    const notice = narrowed || edited || alreadyDone ? message : undefined;
    return { done: true, result: items ?? result, params, notice };
  }

  // The message already has the cause of a failure, but not these.
  const lesser = "ended" in outcome && outcome.ended === "succeeded" ? outcome.result : undefined;
  const items = "items" in outcome ? outcome.items : undefined;
  const error = "error" in outcome ? outcome.error : undefined;
  return { done: false, message: withNotice(message, items ?? lesser), error };
}

export function withNotice(notice: string, result: unknown): string {
  return result === undefined || result === null ? notice : `${notice}\n\n${textOf(result)}`;
}

export function textOf(result: unknown): string {
  return typeof result === "string" ? result : JSON.stringify(result);
}

/** The usual ways to return an error: an `Error`, an `error` field, or MCP's `isError`. */
export function errorIn(result: unknown): string | undefined {
  if (result instanceof Error) return result.message;
  if (!isObject(result)) return undefined;
  const { error, isError, content } = result;
  if (isError === true) return JSON.stringify(content ?? result);
  if (isObject(error)) return errorIn(error) ?? JSON.stringify(error);
  return typeof error === "string" && error ? error : undefined;
}
