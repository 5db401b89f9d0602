import { ToolMessage, type MessageContent } from "@langchain/core/messages";
import type { CallbackManagerForToolRun } from "@langchain/core/callbacks/manager";
import {
  DynamicStructuredTool,
  type StructuredTool,
  type ToolRunnableConfig,
} from "@langchain/core/tools";
import type { InferInteropZodOutput, InteropZodType } from "@langchain/core/utils/types";
import { isCommand, isGraphBubbleUp, type Runtime } from "@langchain/langgraph";
import { digest } from "../digest.js";
import { isObject, type JsonObject } from "../json.js";
import { failed } from "../tool-report.js";
import { withNotice } from "./answer.js";
import { passOrInterrupt, storedThread } from "./langchain-pausable.js";
import type { GateOptions, MemberOf, OptionsByName, ToolOptions, Toolset } from "./options.js";
import { scope } from "./run.js";
import type { ToolGate } from "./tool-gate.js";
import { gateEach, labelled, ungateable } from "./toolset.js";

export { pausable } from "./langchain-pausable.js";
export type { GateOptions, ToolOptions } from "./options.js";
export type { Pausable, Progress } from "./pausable.js";
export { currentExecution, withRun, type RunOptions } from "./run.js";

/** `_call` is what every tool implements, and gets the arguments after the schema. */
type AnyTool = Omit<StructuredTool, "_call"> & {
  _call: (params: unknown, run?: CallbackManagerForToolRun, config?: ToolRunnableConfig) => unknown;
};

type ParamsOf<Tool> = Tool extends { schema: infer Schema extends InteropZodType }
  ? InferInteropZodOutput<Schema>
  : JsonObject;

type PerTool<Tools> = Tools extends readonly unknown[]
  ? OptionsByName
  : { [Key in keyof Tools]?: ToolOptions<ParamsOf<Tools[Key]>> | false };

/** The same tools, each of which now runs only as a person or a rule allows. */
export function gate<Tools extends Toolset<object>>(
  tools: Tools,
  options: GateOptions<PerTool<NoInfer<Tools>>> = {},
): MemberOf<Tools>[] {
  const gated = gateEach(labelled<object>(tools), options, (tool, gateFor, label) => {
    if (!isLocal(tool)) throw ungateable(label, "it is not a tool that runs in this process");
    return gateTool(tool, gateFor(tool.name));
  });
  return gated.map(([, tool]) => tool as MemberOf<Tools>);
}

function isLocal(tool: Partial<AnyTool>): tool is AnyTool {
  return typeof tool._call === "function" && !tool.metadata?.headlessTool;
}

function gateTool(tool: AnyTool, toolGate: ToolGate): DynamicStructuredTool {
  const { name, description, schema, responseFormat, returnDirect, extras, defaultConfig } = tool;
  const { verboseParsingErrors, callbacks, tags, metadata } = tool;
  const hasArtifact = responseFormat === "content_and_artifact";

  async function func(
    params: unknown,
    run?: CallbackManagerForToolRun,
    config: ToolRunnableConfig = {},
  ): Promise<unknown> {
    const { toolCall, signal } = config;
    // A task's namespace is the same when its node restarts, and different in every other step.
    const task = String(config.metadata?.langgraph_checkpoint_ns);
    const id = `${task}/${toolCall?.id ?? numberOf([name, params], config)}`;
    const call = { id, params, written: toolCall?.args, thread: storedThread(config), signal };

    // A message or a command goes to the graph as it is, and only its gist to the record.
    let direct: unknown;
    async function runTool(granted: unknown): Promise<unknown> {
      const returned = await finished(await tool._call(granted, run, config), run);
      const [content] = split(returned);
      if (!isCommand(content) && !ToolMessage.isInstance(content)) return returned;
      direct = returned;
      const message = messageIn(content);
      return message?.status === "error" ? failed(message.text) : message?.content;
    }

    const answer = await passOrInterrupt(toolGate, call, runTool);
    if (answer.done) {
      const [content, artifact] = split(direct ?? answer.result);
      return join(answer.notice ? prefixed(answer.notice, content) : content, artifact);
    }
    if (isGraphBubbleUp(answer.error)) throw answer.error;
    if (!toolCall?.id) throw new Error(answer.message, { cause: answer.error });
    const refusal = { name, tool_call_id: toolCall.id, content: answer.message };
    return join(new ToolMessage({ ...refusal, status: "error" }));
  }

  const split = (result: unknown): unknown[] =>
    hasArtifact && Array.isArray(result) && result.length === 2 ? result : [result];
  const join = (content: unknown, artifact?: unknown): unknown =>
    hasArtifact ? [content, artifact] : content;

  return new DynamicStructuredTool({
    ...{ name, description, schema, responseFormat, returnDirect, extras, defaultConfig },
    ...{ verboseParsingErrors, callbacks, tags, metadata, func },
  });
}

const counts = new WeakMap<object, Map<string, number>>();

/** Numbers identical calls that have no id, from 1 again whenever their node starts again. */
function numberOf(action: unknown, config: ToolRunnableConfig & Partial<Runtime>): number {
  const task = config.configurable?.__pregel_scratchpad as object | undefined;
  const within = task ?? scope.getStore()?.run?.callers ?? {};
  const seen = counts.get(within) ?? new Map<string, number>();
  const key = digest([action, config.executionInfo?.nodeAttempt]);
  const number = (seen.get(key) ?? 0) + 1;
  counts.set(within, seen.set(key, number));
  return number;
}

/** A tool that streams events has not ended until it returns. */
async function finished(returned: unknown, run?: CallbackManagerForToolRun): Promise<unknown> {
  if (!(isObject(returned) && Symbol.asyncIterator in returned && "next" in returned)) {
    return returned;
  }
  const events = returned as unknown as AsyncGenerator<unknown, unknown>;
  for (;;) {
    const { done, value } = await events.next();
    if (done) return value;
    await run?.handleToolEvent(value);
  }
}

function messageIn(content: unknown): ToolMessage | undefined {
  const messages = isCommand(content)
    ? Object.fromEntries(content._updateAsTuples()).messages
    : content;
  return [messages].flat().findLast((each) => ToolMessage.isInstance(each));
}

function prefixed(notice: string, content: unknown): unknown {
  const message = messageIn(content);
  if (message) message.content = prefixed(notice, message.content) as MessageContent;
  if (message || isCommand(content)) return content;
  const isBlocks = Array.isArray(content) && content.every((part) => isObject(part) && part.type);
  if (!isBlocks) return withNotice(notice, content);
  return [{ type: "text", text: notice }, ...(content as unknown[])];
}
