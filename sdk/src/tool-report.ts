import type { EndedStatus, Item, Report } from "./protocol.js";

// A registered symbol, so that a failure is not taken for a result by another copy of the SDK.
const reported: unique symbol = Symbol.for("countersign.report");

/** What a tool returns when it has more to say than "this succeeded". */
export interface ToolReport {
  readonly [reported]: Report | "later";
}

/** Return this when the action certainly did not happen. If in doubt, throw. */
export function failed(reason: string, details?: unknown): ToolReport {
  return { [reported]: { status: "failed", result: { error: reason, details } } };
}

/** Return this to say how each item of a batch ended. */
export function batch(items: Item[]): ToolReport {
  return { [reported]: items.length > 0 ? { items } : { status: "succeeded" } };
}

/**
 * Return this when another process is about to run the action. The outcome is then `executing`
 * with `handedOver`. Nothing renews the lease, so `report` must follow before it ends.
 */
export function handOver(): ToolReport {
  return { [reported]: "later" };
}

export function reportOf(returned: unknown): Report | "later" {
  return isToolReport(returned) ? returned[reported] : { status: "succeeded", result: returned };
}

export function statusOf(report: Report): EndedStatus {
  if ("status" in report) return report.status;
  const count = (status: Item["status"]): number =>
    report.items.filter((item) => item.status === status).length;
  const [succeeded, failures] = [count("succeeded"), count("failed")];
  if (succeeded + failures < report.items.length) return "unknown";
  if (failures === 0) return "succeeded";
  return succeeded === 0 ? "failed" : "partial";
}

function isToolReport(value: unknown): value is ToolReport {
  return typeof value === "object" && value !== null && reported in value;
}
