import { randomUUID } from "node:crypto";
import { tool as defineTool, type FunctionTool, type ToolExecuteArgument } from "@openai/agents";
import { messageOf } from "../error.js";
import { withNotice } from "./answer.js";
import { invokeWith, isAnswerable, nameOf, parse, type AnyTool } from "./openai-agents-invoke.js";
import { gatedPolicies } from "./openai-agents-pausable.js";
import type { GateOptions, MemberOf, OptionsByName, ToolOptions, Toolset } from "./options.js";
import { currentPause } from "./run.js";
import type { ToolGate } from "./tool-gate.js";
import { gateEach, labelled, ungateable } from "./toolset.js";

export { pausable } from "./openai-agents-pausable.js";
export type { GateOptions, ToolOptions } from "./options.js";
export type { Pausable, Progress } from "./pausable.js";
export { currentExecution, withRun, type RunOptions } from "./run.js";

type ParamsOf<Tool> =
  Tool extends FunctionTool<never, infer Schema> ? ToolExecuteArgument<Schema> : never;

type PerTool<Tools> = Tools extends readonly unknown[]
  ? OptionsByName
  : { [Key in keyof Tools]?: ToolOptions<ParamsOf<Tools[Key]>> | false };

/** The same tools, each of which now runs only as a person or a rule allows. */
export function gate<Tools extends Toolset<{ type: string; name: string }>>(
  tools: Tools,
  options: GateOptions<PerTool<NoInfer<Tools>>> = {},
): MemberOf<Tools>[] {
  const gated = gateEach(labelled<{ type: string }>(tools), options, (tool, gateFor, label) => {
    if (!isFunction(tool)) throw ungateable(label, `it is a ${tool.type}, not a function tool`);
    return gateTool(tool, gateFor(nameOf(tool)));
  });
  return gated.map(([, tool]) => tool as MemberOf<Tools>);
}

const isFunction = (tool: { type: string }): tool is AnyTool => tool.type === "function";

/** The runner pauses on arguments that are not JSON, unless `tool()` made the policy from `false`. */
const { needsApproval: never } = defineTool({
  name: "never",
  description: "",
  parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
  execute: () => undefined,
});

function gateTool(tool: AnyTool, { hold, pass }: ToolGate): AnyTool {
  const whileUndecided: AnyTool["needsApproval"] = async (_context, written, id = "") => {
    const parsed = parse(tool, written);
    return parsed.success && (await hold({ id, params: parsed.value, written })) !== undefined;
  };
  gatedPolicies.add(whileUndecided);

  // The original still keeps to its own timeout and output schema. Waiting for a person is not
  // held to the first, nor a refusal to the second.
  const { timeoutMs, outputSchema, errorFunction, ...rest } = tool;
  return {
    ...rest,
    get needsApproval() {
      return currentPause() ? whileUndecided : never;
    },
    async invoke(context, input, details) {
      const written: unknown = JSON.parse(input);
      const parsed = parse(tool, written);
      if (!parsed.success) {
        return `This call ran nothing. Its arguments are invalid: ${messageOf(parsed.error)}`;
      }
      const { toolCall, signal } = details ?? {};
      const call = { id: toolCall?.callId ?? randomUUID(), params: parsed.value, written, signal };
      const answer = await pass(call, (params) =>
        invokeWith(tool, params, { written, context, details }),
      );
      if (answer.done)
        return answer.notice ? prefixed(answer.notice, answer.result) : answer.result;
      if (answer.error === undefined || isAnswerable(answer.error, tool)) return answer.message;
      throw answer.error as Error;
    },
  };
}

const contentTypes: unknown[] = ["text", "image", "file"];

function prefixed(notice: string, result: unknown): unknown {
  const parts = [result].flat() as ({ type?: unknown } | null | undefined)[];
  const isContent = parts.length > 0 && parts.every((part) => contentTypes.includes(part?.type));
  return isContent ? [{ type: "text", text: notice }, ...parts] : withNotice(notice, result);
}
