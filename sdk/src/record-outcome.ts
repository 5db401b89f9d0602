import { retry, type Connection } from "./connection.js";
import { CountersignError, messageOf } from "./error.js";
import { recordable, type Json } from "./json.js";
import type { Execution, Report } from "./protocol.js";
import { statusOf } from "./tool-report.js";

const maxResultBytes = 4 * 1024 * 1024;

/** Statuses that may be about the result alone. A proxy can have a lower limit than the server. */
const refusalsOfContent = [400, 413, 422, 500];

/** Records an outcome with its results if they can be kept, and otherwise without them. */
export async function recordOutcome(
  connection: Connection,
  executionId: string,
  report: Report,
): Promise<Execution> {
  const send = (body: Report): Promise<Execution> =>
    retry(connection, (api) => api.report(executionId, body));
  try {
    return await send(sendable(report));
  } catch (error) {
    const status = error instanceof CountersignError ? error.status : undefined;
    if (!status || !refusalsOfContent.includes(status)) throw error;
    const resultOmitted = `The full report was refused with HTTP ${status}.`;
    return send({ status: statusOf(report), resultOmitted });
  }
}

function sendable(report: Report): Report {
  try {
    const copy = copyOf(report);
    const fits = Buffer.byteLength(JSON.stringify(copy)) <= maxResultBytes;
    return fits ? copy : withoutResults(report, "The result is larger than 4 MiB.");
  } catch (error) {
    return withoutResults(report, `The result is not JSON: ${messageOf(error).slice(0, 200)}`);
  }
}

function copyOf(report: Report): Report {
  const copy = (result: unknown, name: string): Json | undefined =>
    result === undefined ? undefined : recordable(result, name);
  const result = copy(report.result, "result");
  if ("status" in report) return { ...report, result };
  const items = report.items.map((item, index) => ({
    id: item.id,
    status: item.status,
    result: copy(item.result, `items[${index}].result`),
  }));
  return { ...report, items, result };
}

function withoutResults(report: Report, resultOmitted: string): Report {
  if ("status" in report) return { status: report.status, resultOmitted };
  return { items: report.items.map(({ id, status }) => ({ id, status })), resultOmitted };
}
