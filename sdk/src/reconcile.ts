import { setTimeout as sleep } from "node:timers/promises";
import { retry, type Connection } from "./connection.js";
import { hasCode, messageOf } from "./error.js";
import { recordEnding, runUnderLease, type Runner } from "./execute.js";
import type { JsonObject } from "./json.js";
import { conclusionOf, type Conclusion } from "./outcome.js";
import type { Execution, Proposal, Report } from "./protocol.js";
import { recordOutcome } from "./record-outcome.js";
import type { Call } from "./redeemer.js";
import { requireMatch } from "./terms.js";
import { reportOf, statusOf } from "./tool-report.js";

/** What a tool offers for settling an unknown outcome. */
interface Means {
  lookUp?: (params: JsonObject, idempotencyKey: string) => unknown;
  keptSeconds?: number;
  run: Runner;
  /** Whether this call has run the tool, rather than joined another's execution. */
  hasRun: () => boolean;
}

/** An unknown execution, with the params that it was granted. */
interface Doubt {
  proposal: Proposal;
  execution: Execution;
  params: JsonObject;
}

/** One try follows each pause. */
const pauses = [0, 250, 1000];
const pauseWhileResent = 250;

/**
 * Settles an unknown live execution by the tool's look-up, or else by running it again under the
 * same key. Failing that, it is left to a person. Nothing here throws, since the tool has run.
 */
export async function reconcile<Result>(
  connection: Connection,
  call: Call,
  means: Means,
  conclusion: Conclusion<Result>,
): Promise<Conclusion<Result>> {
  const { proposal } = conclusion;
  const { execution, executor, grant } = proposal;
  // The status of a dry run or a draft is never `unknown`, so no live handler gets one.
  if (conclusion.status !== "unknown" || conclusion.reportError || !execution) return conclusion;
  if (executor || call.proposeOnly || !(means.lookUp ?? means.keptSeconds)) return conclusion;
  const doubt = { proposal, execution, params: (grant?.action ?? call.action).params };
  const notes = new Set<string>();

  /** A way that throws settles nothing, and the caller reads why. */
  async function tried<Found>(name: string, way: Promise<Found>): Promise<Found | undefined> {
    try {
      return await way;
    } catch (error) {
      notes.add(`${name} settled nothing: ${messageOf(error).replace(/\.?$/, ".")}`);
      return undefined;
    }
  }

  for (const pause of pauses) {
    if (pause > 0 && Date.now() + pause > call.waitUntil) break;
    await sleep(pause, undefined, call).catch(() => undefined);
    if (call.signal?.aborted) break;
    const report =
      (await tried("The look-up", lookUp(means, doubt))) ??
      (await tried("A resend", resend(connection, call, means, doubt)));
    if (report) {
      const found = await recordEnding<Result>(connection, doubt, report);
      return means.hasRun() || "reportError" in found ? found : conclusionOf(found.proposal);
    }

    const latest = await afterResends(connection, call, proposal).catch(() => undefined);
    if (!latest) break;
    if (latest.status !== "unknown") return conclusionOf(latest);
  }
  return { ...conclusion, message: [conclusion.message, ...notes].join(" ") };
}

async function lookUp(means: Means, { execution, params }: Doubt): Promise<Report | undefined> {
  const found = await means.lookUp?.(params, execution.idempotencyKey);
  // `some`, a count and `filter` each have a way of their own to say that there is none.
  if (!found || (Array.isArray(found) && found.length === 0)) return undefined;
  const report = reportOf(found);
  return report === "later" || statusOf(report) === "unknown" ? undefined : report;
}

/** Gives only a success: a refusal of this send says nothing about the first. */
async function resend(
  connection: Connection,
  call: Call,
  { keptSeconds, run }: Means,
  { execution, params }: Doubt,
): Promise<Report | undefined> {
  if (!keptSeconds) return undefined;
  const request = { keptSeconds, leaseSeconds: call.leaseSeconds, facts: await call.readFacts?.() };
  call.signal?.throwIfAborted();
  // Asked only once, as the facts would by the next time be old.
  const redemption = await connection.api.resend(execution.id, request).catch((error: unknown) => {
    if (!hasCode(error, "effect_in_progress")) throw error;
  });
  if (!redemption) return undefined;
  requireMatch(redemption, { action: { ...call.action, params }, mode: "live" });

  const permit = { redemption, facts: call.readFacts && redemption.facts };
  const { report } = await runUnderLease(connection, call, permit, run);
  if (report !== "later" && statusOf(report) === "succeeded") return report;
  // This ends the lease, so that the next try, or a person, need not wait for it.
  await recordOutcome(connection, execution.id, { status: "unknown" });
  return undefined;
}

/** The proposal, once no other call is sending it again, or the wait has ended. */
async function afterResends(
  connection: Connection,
  { signal, waitUntil }: Call,
  { id }: Proposal,
): Promise<Proposal> {
  for (;;) {
    const latest = await retry(connection, (api) => api.proposal(id, { signal }), { signal });
    if (!latest.execution?.leaseExpiresAt || Date.now() >= waitUntil) return latest;
    await sleep(pauseWhileResent, undefined, { signal });
  }
}
