import {
  createCustomSpan,
  getCurrentTraceContext,
  invokeFunctionTool,
  NoopTrace,
  ToolTimeoutError,
  withTraceContext,
  type FunctionTool,
  type RunContext,
  type ToolInputParameters,
} from "@openai/agents";
// A function tool keeps its parser and its `execute` in a closure. These two, which the framework
// offers to runners, are the only way to come between them.
import {
  prepareFunctionToolInput,
  setFunctionToolPreparedInput,
  type FunctionToolPreparedInput,
} from "@openai/agents-core/utils/internal";
import { getFunctionToolDisplayName } from "@openai/agents/utils";
import { isObject } from "../json.js";
import { textOf } from "./answer.js";

export type AnyTool = FunctionTool<unknown, ToolInputParameters>;

interface Invocation {
  written: unknown;
  context: RunContext;
  details?: Parameters<AnyTool["invoke"]>[2];
}

/** With its namespace, if it has one. */
export function nameOf(tool: { name: string }): string {
  return getFunctionToolDisplayName(tool) ?? tool.name;
}

/** The arguments after the tool's own schema. A tool that `tool()` did not make has none. */
export function parse(
  tool: AnyTool,
  written: unknown,
): { success: true; value: unknown } | { success: false; error: unknown } {
  if (!isObject(written)) return { success: false, error: "they are not an object" };
  return prepare(tool, written)?.result ?? { success: true, value: written };
}

function prepare(tool: AnyTool, written: unknown): FunctionToolPreparedInput | undefined {
  return prepareFunctionToolInput(tool, JSON.stringify(written));
}

/** Runs the tool with exactly these params, which no schema transforms a second time. */
export function invokeWith(tool: AnyTool, params: unknown, call: Invocation): Promise<unknown> {
  const input = JSON.stringify(params);
  const details = call.details ?? {};
  const prepared = prepare(tool, call.written);
  if (prepared) {
    const result = { success: true, value: params } as const;
    setFunctionToolPreparedInput(details, { ...prepared, input, result });
  }
  return throwingAgain(tool.name, () =>
    invokeFunctionTool({
      tool: { ...tool, timeoutBehavior: "raise_exception" },
      runContext: call.context,
      input,
      details,
    }),
  );
}

/** Whether the tool is set up to answer the model, rather than end the run, after this error. */
export function isAnswerable(error: unknown, tool: AnyTool): boolean {
  if (error instanceof ToolTimeoutError) return tool.timeoutBehavior !== "raise_exception";
  return error instanceof Swallowed;
}

class Swallowed extends Error {}

/**
 * A tool's `errorFunction` turns a throw into an ordinary result, which would be recorded as a
 * success. The only sign of that is an error set on the current span, with tracing on or off.
 */
async function throwingAgain(name: string, invoke: () => Promise<unknown>): Promise<unknown> {
  const { trace = new NoopTrace(), span } = getCurrentTraceContext() ?? {};
  const watched = span?.clone() ?? createCustomSpan({ data: { name } }, new NoopTrace());
  const errors: unknown[] = [];
  watched.setError = (error) => {
    if (error.data?.tool_name === name) errors.push(error);
    span?.setError(error);
  };
  const result = await withTraceContext({ trace, span: watched }, invoke);
  if (errors.length === 0) return result;
  // The framework's default advice is wrong for an action that may have happened.
  throw new Swallowed(textOf(result).replace(". Please try again.", ""));
}
