import { awaitPermit } from "./await-permit.js";
import type { Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import type { JsonObject } from "./json.js";
import { withLease } from "./lease.js";
import {
  conclusionOf,
  conclusionOfConnector,
  conclusionOfCutOff,
  conclusionOfEnding,
  conclusionOfHandOver,
  type Conclusion,
} from "./outcome.js";
import type { Execution, Proposal, Redemption, Report } from "./protocol.js";
import { recordOutcome } from "./record-outcome.js";
import type { Call, Permit } from "./redeemer.js";
import { reportOf, statusOf } from "./tool-report.js";

/** Calls the tool's handler for the redemption's mode. */
export type Runner = (redemption: Redemption, facts?: JsonObject) => unknown;

interface Subject {
  proposal: Proposal;
  execution: Execution;
}

/** Proposes, and given a permit runs the tool and records how it ended. By then nothing throws. */
export async function runOnce<Result>(
  connection: Connection,
  call: Call,
  run: Runner,
): Promise<Conclusion<Result>> {
  const { proposal, refusal, permit, awaited, cutOff } = await awaitPermit(connection, call);
  if (cutOff) return conclusionOfCutOff(proposal, cutOff);
  if (!permit) return awaited ? conclusionOfConnector(proposal) : conclusionOf(proposal, refusal);

  // The outcome holds the execution, and callers log outcomes.
  const { token, ...execution } = permit.redemption;
  const { report, ...thrown } = await runUnderLease(connection, call, permit, run);
  if (report === "later") return conclusionOfHandOver(proposal, execution);
  return recordEnding(connection, { proposal, execution }, report, thrown);
}

export function runUnderLease(
  { api }: Connection,
  { leaseSeconds }: Call,
  { redemption, facts }: Permit,
  run: Runner,
): Promise<{ report: Report | "later"; error?: unknown }> {
  return withLease(api, { executionId: redemption.id, seconds: leaseSeconds }, async () => {
    try {
      return { report: reportOf(await run(redemption, facts)) };
    } catch (error) {
      // A timeout, say, can be thrown after the destination has acted.
      return { report: { status: "unknown", result: { error: messageOf(error) } }, error };
    }
  });
}

/** Concludes as the report says, even if the server cannot or will not record it. */
export async function recordEnding<Result>(
  connection: Connection,
  subject: Subject,
  report: Report,
  thrown?: { error?: unknown },
): Promise<Conclusion<Result>> {
  const { proposal, reportError } = await record(connection, subject, report);
  const conclusion = conclusionOfEnding<Result>(proposal, {
    // A failure is not believed once another call has sent the action again.
    status: !reportError && proposal.status === "unknown" ? "unknown" : statusOf(report),
    mode: subject.execution.mode,
    result: report.result,
    items: "items" in report ? report.items : undefined,
    ...thrown,
  });
  if (!reportError) return conclusion;
  const message = `${conclusion.message} Countersign has not recorded this outcome: ${reportError.message}`;
  return Object.assign(conclusion, { message, reportError });
}

async function record(
  connection: Connection,
  { proposal, execution: open }: Subject,
  report: Report,
): Promise<{ proposal: Proposal; reportError?: CountersignError }> {
  const having = (execution: Execution): Proposal => ({
    ...proposal,
    status: execution.status,
    execution,
  });
  try {
    return { proposal: having(await recordOutcome(connection, open.id, report)) };
  } catch (cause) {
    const reportError =
      cause instanceof CountersignError
        ? cause
        : new CountersignError("not_json", messageOf(cause), { cause });
    return { proposal: reportError.proposal ?? having(open), reportError };
  }
}
