import * as aiGate from "@countersign/sdk/ai";
import * as langchainGate from "@countersign/sdk/langchain";
import * as openaiGate from "@countersign/sdk/openai-agents";
import * as openai from "@openai/agents";
import {
  assistantMessage,
  functionCall,
  modelResponder,
  ScriptedModel,
} from "@openai/agents/testing";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as langchain from "langchain";

openai.setTracingDisabled(true);
openai.setTraceProcessors([]);

export interface ScriptedCall {
  id: string;
  name: string;
  args: object | string;
  namespace?: string;
}

/**
 * A model that makes these turns of calls and then says "Done". It finds its place from the
 * history, so a new process can take over, and `told` has the results that it last read.
 */
export function script(...turns: (ScriptedCall[] | Error)[]) {
  const self = {
    told: [] as { id: string; text: string }[],
    requests: 0,
    next(told: { id: string; text: string }[]): ScriptedCall[] {
      self.told = told;
      self.requests++;
      let answered = told.length;
      const turn = turns.find((each) => each instanceof Error || (answered -= each.length) < 0);
      if (turn instanceof Error) throw turn;
      return turn ?? [];
    },
  };
  return self;
}

const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function aiModel(turns) {
  const usage = { inputTokens: {}, outputTokens: {} };
  function respond({ prompt }) {
    const results = prompt.flatMap(({ role, content }) => (role === "tool" ? content : []));
    const calls = turns.next(
      results.map(({ toolCallId, output }) => ({ id: toolCallId, text: textOf(output.value) })),
    );
    const content = calls.map(({ id, name, args }) => {
      return { type: "tool-call", toolCallId: id, toolName: name, input: textOf(args) };
    });
    return { content, finishReason: { unified: calls.length ? "tool-calls" : "stop" }, usage };
  }
  return new MockLanguageModelV3({
    async doGenerate(request) {
      const { content, ...rest } = respond(request);
      return { content: content.length ? content : [{ type: "text", text: "Done" }], ...rest };
    },
    async doStream(request) {
      const { content, ...rest } = respond(request);
      return { stream: ReadableStream.from([...content, { type: "finish", ...rest }]) };
    },
  });
}

const stopWhen = ai.stepCountIs(10);

export const aiKit = {
  name: "ai-sdk",
  ...aiGate,
  model: aiModel,
  tool: (_name, inputSchema, execute, more = {}) => ai.tool({ inputSchema, execute, ...more }),
  hostedTool: { type: "provider", id: "vendor.search", args: {}, inputSchema: ai.jsonSchema({}) },
  run: (tools, turns, abortSignal?) =>
    ai.generateText({ model: aiModel(turns), tools, prompt: "Go", stopWhen, abortSignal }),
  input: "Go",
  agent: (tools, turns, countersign) =>
    aiGate.pausable(tools, {
      countersign,
      run: (call) => ai.generateText({ model: aiModel(turns), tools, stopWhen, ...call }),
    }),
};

async function aiStream(tools, turns, call) {
  const result = ai.streamText({ model: aiModel(turns), tools, stopWhen, onError() {}, ...call });
  for await (const part of result.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort") call.abortSignal.throwIfAborted();
  }
  return result;
}

export const aiStreamKit = {
  ...aiKit,
  name: "ai-sdk, streamed",
  run: (tools, turns, abortSignal?) => aiStream(tools, turns, { prompt: "Go", abortSignal }),
  agent: (tools, turns, countersign) =>
    aiGate.pausable(tools, { countersign, run: (call) => aiStream(tools, turns, call) }),
};

function openaiModel(turns) {
  const step = modelResponder(({ request: { input } }) => {
    const results = [input].flat().filter(({ type }) => type === "function_call_result");
    const calls = turns.next(
      results.map(({ callId, output }) => ({ id: callId, text: textOf(output.text ?? output) })),
    );
    if (calls.length === 0) return [assistantMessage("Done")];
    return calls.map(({ id, name, args, namespace }) =>
      functionCall(name, args, { callId: id, namespace }),
    );
  });
  return new ScriptedModel(Array(20).fill(step));
}

export const openaiAgent = (tools, turns) =>
  new openai.Agent({ name: "Assistant", model: openaiModel(turns), tools });

export const openaiKit = {
  name: "openai-agents",
  ...openaiGate,
  model: openaiModel,
  tool: (name, parameters, execute, more = {}) =>
    openai.tool({ name, description: name, parameters, execute, ...more }),
  hostedTool: openai.webSearchTool(),
  dropsReusedIds: true,
  run: (tools, turns, signal?) => openai.run(openaiAgent(tools, turns), "Go", { signal }),
  input: "Go",
  agent: (tools, turns, countersign) =>
    openaiGate.pausable(openaiAgent(tools, turns), { countersign }),
};

const openaiStreamKit = {
  ...openaiKit,
  name: "openai-agents, streamed",
  async run(tools, turns, signal?) {
    const result = await openai.run(openaiAgent(tools, turns), "Go", { signal, stream: true });
    await result.completed;
    signal?.throwIfAborted();
  },
  agent(tools, turns, countersign) {
    const agent = openaiAgent(tools, turns);
    const run = (input, options) => openai.run(agent, input, { ...options, stream: true });
    return openaiGate.pausable(agent, { countersign, run });
  },
};

class LangchainModel extends langchain.FakeToolCallingModel {
  constructor(readonly turns) {
    super();
  }
  override bindTools() {
    return this;
  }
  override async _generate(messages) {
    const results = messages.filter((message) => langchain.ToolMessage.isInstance(message));
    const told = results.map((each) => ({ id: each.tool_call_id, text: textOf(each.content) }));
    this.toolCalls = [this.turns.next(told)];
    const result = await super._generate(messages);
    Object.assign(result.generations[0].message, { content: "Done" })._updateId(
      crypto.randomUUID(),
    );
    return result;
  }
}

export const langchainAgent = (tools, turns, more = {}) =>
  langchain.createAgent({ model: new LangchainModel(turns), tools, ...more });

function langchainKitWith(name: string, more: object) {
  const input = { messages: "Go" };
  return {
    name,
    ...langchainGate,
    model: (turns) => new LangchainModel(turns),
    tool: (name, schema, execute, fields = {}) =>
      langchain.tool(execute, { name, schema, ...fields }),
    hostedTool: { type: "web_search", name: "search" },
    run: (tools, turns, signal?) => langchainAgent(tools, turns, more).invoke(input, { signal }),
    input,
    agent: (tools, turns, countersign) =>
      langchainGate.pausable(langchainAgent(tools, turns, more), { countersign }),
  };
}

export const langchainKit = langchainKitWith("langchain", {});

/** One kit for each framework, by the name of its example and its page. */
export const kits = [aiKit, openaiKit, langchainKit];

/** Also the ways of running in which a framework treats tool calls differently. */
export const variants = [
  ...kits,
  aiStreamKit,
  openaiStreamKit,
  {
    ...langchainKitWith("langchain, all calls in one node", { version: "v1" }),
    dropsReusedIds: true,
  },
];
