import type { Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import { withLease } from "./lease.js";
import { conclusionOfEnding, conclusionOfHandOver, type Conclusion } from "./outcome.js";
import type { Proposal, Redemption, Report } from "./protocol.js";
import { recordOutcome } from "./record-outcome.js";
import { reportOf, statusOf } from "./tool-report.js";

interface Work {
  proposal: Proposal;
  redemption: Redemption;
  leaseSeconds: number;
  run: () => unknown;
}

/** Runs the tool once under its lease and records how it ended. From here on nothing throws. */
export async function execute<Result>(
  connection: Connection,
  work: Work,
): Promise<Conclusion<Result>> {
  const lease = { executionId: work.redemption.id, seconds: work.leaseSeconds };
  const { report, ...thrown } = await withLease(connection.api, lease, () => runTool(work));
  if (report === "later") return conclusionOfHandOver(work.proposal, work.redemption);
  const { proposal, reportError } = await record(connection, work, report);

  const conclusion = conclusionOfEnding<Result>(proposal, {
    status: statusOf(report),
    mode: work.redemption.mode,
    result: report.result,
    items: "items" in report ? report.items : undefined,
    ...thrown,
  });
  if (!reportError) return conclusion;
  const message = `${conclusion.message} Countersign has not recorded this outcome: ${reportError.message}`;
  return Object.assign(conclusion, { message, reportError });
}

async function runTool({ run }: Work): Promise<{ report: Report | "later"; error?: unknown }> {
  try {
    return { report: reportOf(await run()) };
  } catch (error) {
    // A timeout, say, can be thrown after the destination has acted.
    return { report: { status: "unknown", result: { error: messageOf(error) } }, error };
  }
}

async function record(
  connection: Connection,
  { proposal, redemption }: Work,
  report: Report,
): Promise<{ proposal: Proposal; reportError?: CountersignError }> {
  try {
    const execution = await recordOutcome(connection, redemption.id, report);
    return { proposal: { ...proposal, status: execution.status, execution } };
  } catch (cause) {
    const reportError =
      cause instanceof CountersignError
        ? cause
        : new CountersignError("not_json", messageOf(cause), { cause });
    return { proposal: { ...proposal, status: "executing", execution: redemption }, reportError };
  }
}
