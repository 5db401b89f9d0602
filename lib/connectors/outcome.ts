import type { Connector } from "@/lib/gate/connector";
import type { Report } from "@/lib/gate/execution";
import type { Json } from "@/lib/gate/json";
import { valueAt } from "@/lib/gate/path";
import { isOk, type Answer } from "./exchange";

const largestResult = 64 * 1024;

function withResult(status: Report["status"], result: Json): Report {
  const fits = JSON.stringify(result).length <= largestResult;
  return fits
    ? { status, result }
    : { status, resultOmitted: "The destination's reply was over 64 KiB." };
}

function statusOfRecord({ failedWhen = {} }: Connector, record: Json): Report["status"] {
  const found = Object.entries(failedWhen).map(
    ([path, values]) => [valueAt(record, path), values] as const,
  );
  if (found.some(([value, values]) => value !== undefined && values.includes(value)))
    return "failed";
  // A reply that is no record at all, such as a proxy's page, cannot be told from a failure.
  return found.length > 0 && typeof record === "string" ? "unknown" : "succeeded";
}

/** Only a request that never left, or that the destination itself refused, has failed. */
export function reportOf(connector: Connector, answer: Answer): Report {
  if (answer.status === undefined)
    return { status: answer.sent ? "unknown" : "failed", result: { error: answer.problem } };
  const { status, body } = answer;
  const refused = status >= 400 && status < 500 && ![408, 499].includes(status);
  return withResult(
    isOk(answer) ? statusOfRecord(connector, body) : refused ? "failed" : "unknown",
    { status, body },
  );
}

/** What a look-up found under this key. Finding nothing proves nothing: the request may still be on its way. */
export function reportOfLookup(
  connector: Connector,
  answer: Answer,
  idempotencyKey: string,
): Report | undefined {
  if (!connector.lookup || answer.status === undefined || !isOk(answer)) return undefined;
  const { list, key } = connector.lookup;
  const records = [(list ? valueAt(answer.body, list) : answer.body) ?? []].flat();
  const own = records.filter((record) => valueAt(record, key) === idempotencyKey);
  // A destination may also list the send that it refused.
  const body = own.find((record) => statusOfRecord(connector, record) === "succeeded") ?? own[0];
  return body === undefined
    ? undefined
    : withResult(statusOfRecord(connector, body), { status: answer.status, body });
}
