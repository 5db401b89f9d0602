import type { InferToolInput, ModelMessage, Tool, ToolResultPart, ToolSet } from "ai";
import { isObject } from "../json.js";
import { answersApproval, gatedTools, turnOf } from "./ai-pausable.js";
import { withNotice } from "./answer.js";
import type { Call } from "./call-key.js";
import type { GateOptions, ToolOptions } from "./options.js";
import type { ToolGate } from "./tool-gate.js";
import { gateEach, ungateable } from "./toolset.js";

export { pausable } from "./ai-pausable.js";
export type { GateOptions, ToolOptions } from "./options.js";
export type { Pausable, Progress } from "./pausable.js";
export { currentExecution, withRun, type RunOptions } from "./run.js";

type AnyTool = Tool<unknown, unknown>;
type Execute = NonNullable<AnyTool["execute"]>;
type ModelOutput = ToolResultPart["output"];

type PerTool<Tools extends ToolSet> = {
  [Name in keyof Tools]?: ToolOptions<InferToolInput<Tools[Name]>> | false;
};

/** The same tools, each of which now runs only as a person or a rule allows. */
export function gate<Tools extends ToolSet>(
  tools: Tools,
  options: GateOptions<PerTool<NoInfer<Tools>>> = {},
): Tools {
  const entries = Object.entries(tools) as [string, AnyTool][];
  const gated = gateEach(entries, options, (tool, gateFor, name) => {
    if (!tool.execute) throw ungateable(name, "it has no `execute` that runs in this process");
    return gateTool(tool, tool.execute.bind(tool), gateFor(name));
  });
  return Object.fromEntries(gated) as Tools;
}

function gateTool(tool: AnyTool, execute: Execute, { hold, pass }: ToolGate): AnyTool {
  // A call's output keeps the tool's type, so what else the model must read goes beside it.
  const notices = new WeakMap<object, { notice: string; params: unknown; byConnector: boolean }>();

  async function run(
    input: unknown,
    options: Parameters<Execute>[1],
    onOutput?: (output: unknown) => void,
  ): Promise<unknown> {
    const answer = await pass(callOf(input, options), (params) =>
      lastOutput(execute(params, options), onOutput),
    );
    // The AI SDK gives a thrown error to the model, and holds it to no output schema.
    if (!answer.done) throw new Error(answer.message, { cause: answer.error });
    const { notice, params, result, byConnector } = answer;
    if (notice && isObject(input)) notices.set(input, { notice, params, byConnector });
    return result;
  }

  const streaming: Execute = (input, options) =>
    new ReadableStream({
      async start(outputs) {
        const given: unknown[] = [];
        const give = (output: unknown): void => outputs.enqueue((given[0] = output));
        const result = await run(input, options, give);
        if (given.length === 0 || given[0] !== result) give(result);
        outputs.close();
      },
    });

  const gated: AnyTool = {
    ...tool,
    execute: isGenerator(execute) ? streaming : (input, options) => run(input, options),
    // A `false` would turn an answered approval into a denial. Either way `execute` asks the gate.
    needsApproval: async (input, options) =>
      answersApproval(options.messages) || (await hold(callOf(input, options))) !== undefined,
    async toModelOutput(call) {
      const noted = isObject(call.input) ? notices.get(call.input) : undefined;
      if (!noted) return modelOutput(tool, call);
      if (call.output === undefined) return { type: "text", value: noted.notice };
      // The tool's own `toModelOutput` knows nothing of a connector's reply.
      if (noted.byConnector) return { type: "text", value: withNotice(noted.notice, call.output) };
      return prefixed(noted.notice, await modelOutput(tool, { ...call, input: noted.params }));
    },
  };
  gatedTools.add(gated);
  return gated;
}

function callOf(
  params: unknown,
  options: { toolCallId: string; messages: ModelMessage[]; abortSignal?: AbortSignal },
): Call {
  const id = `${turnOf(options.messages)}/${options.toolCallId}`;
  return { id, params, signal: options.abortSignal };
}

const isGenerator = (execute: Execute): boolean =>
  Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]";

/** A tool that streams has not ended until its last output. */
async function lastOutput(returned: unknown, onOutput?: (output: unknown) => void) {
  if (!(isObject(returned) && Symbol.asyncIterator in returned)) return returned;
  let last: unknown;
  for await (last of returned as AsyncIterable<unknown>) onOutput?.(last);
  return last;
}

async function modelOutput(
  tool: AnyTool,
  call: { toolCallId: string; input: unknown; output: unknown },
): Promise<ModelOutput> {
  if (tool.toModelOutput) return tool.toModelOutput(call);
  const { output = null } = call;
  return { type: typeof output === "string" ? "text" : "json", value: output } as ModelOutput;
}

function prefixed(notice: string, output: ModelOutput): ModelOutput {
  if (output.type === "content") {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- only the `media` part is
    return { ...output, value: [{ type: "text", text: notice }, ...output.value] };
  }
  return { type: "text", value: withNotice(notice, "value" in output ? output.value : undefined) };
}
