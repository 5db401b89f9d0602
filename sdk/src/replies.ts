import { CountersignError } from "./error.js";
import { isObject } from "./json.js";
import type { Execution, OfferedPreset, Proposal, Redemption, Resending } from "./protocol.js";
import type { Reply } from "./transport.js";

const modes: unknown[] = ["live", "dry_run", "draft"];
const executionStatuses: unknown[] = ["executing", "succeeded", "failed", "partial", "unknown"];
const otherStatuses: unknown[] = [
  ...["pending", "approved", "narrowed", "dry_run_only", "draft_only", "rejected", "denied"],
  ...["expired", "withdrawn", "revoked", "stale", "revision_requested"],
];

/** These come with an outage's status, from a server that is there. */
const notOutages: unknown[] = ["too_many_open", "destination_failed"];

/** The body of a positive reply that has the expected shape. Anything else is thrown. */
export function readReply<Body>(reply: Reply, expected: (body: unknown) => body is Body): Body {
  const body = parse(reply.text);
  if (reply.status !== 200 && reply.status !== 201) throw errorFrom(reply, body);
  if (expected(body)) return body;
  throw badReply(reply);
}

export function isProposal(value: unknown): value is Proposal {
  return (
    hasStrings(value, "id", "url", "digest", "expiresAt") &&
    isAction(value.action) &&
    (value.feedback === undefined || isFeedback(value.feedback)) &&
    (value.grant === undefined || (isObject(value.grant) && isAction(value.grant.action))) &&
    (executionStatuses.includes(value.status)
      ? isExecution(value.execution)
      : otherStatuses.includes(value.status))
  );
}

export function isExecution(value: unknown): value is Execution {
  return (
    hasStrings(value, "id", "idempotencyKey") &&
    executionStatuses.includes(value.status) &&
    modes.includes(value.mode) &&
    (value.items === undefined || (Array.isArray(value.items) && value.items.every(isObject)))
  );
}

export function isRedemption(value: unknown): value is Redemption {
  return (
    isObject(value) && isAction(value.action) && isExecution(value) && value.status === "executing"
  );
}

export function isResending(value: unknown): value is Resending {
  return (
    hasStrings(value, "leaseExpiresAt") &&
    isAction(value.action) &&
    isObject(value.facts) &&
    isExecution(value) &&
    value.status === "unknown"
  );
}

export function isEndedRun(value: unknown): value is { withdrawn: number } {
  return isObject(value) && typeof value.withdrawn === "number";
}

export function isKept(value: unknown): value is { kept: true } {
  return isObject(value) && value.kept === true;
}

export function isOfferedPreset(value: unknown): value is OfferedPreset {
  return hasStrings(value, "status", "url") && Array.isArray(value.leftOut);
}

function isFeedback(value: unknown): boolean {
  return (
    hasStrings(value, "code", "message") && (value.params === undefined || isObject(value.params))
  );
}

function isAction(value: unknown): boolean {
  return hasStrings(value, "type", "environment") && isObject(value.params);
}

function hasStrings<Key extends string>(
  value: unknown,
  ...keys: Key[]
): value is Record<Key, string> & Record<string, unknown> {
  return isObject(value) && keys.every((key) => typeof value[key] === "string" && value[key]);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function errorFrom(reply: Reply, body: unknown): CountersignError {
  const { status } = reply;
  const problem = hasStrings(body, "code", "detail") ? body : undefined;

  // These also come from a proxy, which sends a page of its own.
  if ([408, 429, 502, 503, 504].includes(status) && !notOutages.includes(problem?.code)) {
    const detail = problem?.detail ?? "Check that it is running.";
    const message = `Countersign is unavailable (HTTP ${status}). ${detail}`;
    const retryAfterSeconds = Number(reply.headers["retry-after"]) || undefined;
    return new CountersignError("unreachable", message, { status, retryAfterSeconds });
  }
  if (!problem) return badReply(reply);
  const proposal = isProposal(problem.proposal) ? problem.proposal : undefined;
  return new CountersignError(problem.code, problem.detail, { status, proposal });
}

function badReply({ status, headers }: Reply): CountersignError {
  const what = headers.location
    ? `a redirect to ${String(headers.location)}`
    : String(headers["content-type"] ?? "no content type");
  return new CountersignError(
    "bad_reply",
    `The server's reply (HTTP ${status}, ${what}) is not one that this SDK understands. Check ` +
      "that COUNTERSIGN_URL leads straight to Countersign, with no sign-in page in between, and " +
      "that this SDK came from that server.",
    { status },
  );
}
