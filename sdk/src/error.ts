import type { Proposal } from "./protocol.js";

/** The SDK's own codes, or the `code` of a problem that the server answered with. */
export type ErrorCode =
  | "bad_setting"
  | "not_json"
  | "unreachable"
  | "bad_reply"
  | "facts_unreadable"
  | "unsupported_grant"
  | "no_connector"
  | "items_unmatched"
  | (string & {});

interface Details {
  status?: number;
  proposal?: Proposal;
  retryAfterSeconds?: number;
  cause?: unknown;
}

/** When a guarded tool throws this, that call ran nothing. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";
  readonly code: ErrorCode;
  /** The HTTP status, if the server answered. */
  readonly status?: number;
  /** The proposal as it now stands, after a refused redemption. */
  readonly proposal?: Proposal;
  readonly retryAfterSeconds?: number;

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status;
    this.proposal = details.proposal;
    this.retryAfterSeconds = details.retryAfterSeconds;
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is CountersignError {
  return error instanceof CountersignError && error.code === code;
}

/** Anything can be thrown, including values that refuse to become a string. */
export function messageOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    return "an error that cannot be printed";
  }
}
