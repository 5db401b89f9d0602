export { Countersign, type RequestOptions } from "./countersign.js";
export { CountersignError, type ErrorCode } from "./error.js";
export type {
  CallOptions,
  ConnectorOptions,
  ConnectorResult,
  GuardedTool,
  Handler,
  LookUpContext,
  RunContext,
  Tool,
} from "./guard.js";
export type { Json, JsonObject } from "./json.js";
export type { Outcome } from "./outcome.js";
export type * from "./protocol.js";
export { failedRows, revisionOf } from "./revise.js";
export type { Settings } from "./settings.js";
export { batch, failed, type ToolReport } from "./tool-report.js";
