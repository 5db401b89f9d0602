import {
  MissingToolResultsError,
  NoOutputGeneratedError,
  type ModelMessage,
  type ToolApprovalResponse,
  type ToolSet,
} from "ai";
import type { Countersign } from "../countersign.js";
import { pausableBy, type Abortable, type Leg, type Pausable } from "./pausable.js";

/** What `generateText` and `streamText` both return. */
interface Generated {
  response: { messages: ModelMessage[] } | PromiseLike<{ messages: ModelMessage[] }>;
}

export interface PausableOptions<Result> {
  /** Calls `generateText` or `streamText` with these, and with the same tools. */
  run: (call: { messages: ModelMessage[]; abortSignal?: AbortSignal }) => Result | Promise<Result>;
  countersign?: Countersign;
}

/** An approval request for any other tool is the application's to answer. */
export const gatedTools = new WeakSet();

/** An agent that pauses with a tool approval request when a call needs a person. */
export function pausable<Result extends Generated>(
  tools: ToolSet,
  { run, countersign }: PausableOptions<Result>,
): Pausable<string | ModelMessage[], Result> {
  async function generate(messages: ModelMessage[], { signal }: Abortable): Promise<Leg<Result>> {
    const result = await run({ messages, abortSignal: signal });
    const history = [...messages, ...(await result.response).messages];
    const paused = lastTurnOf(history).requests.length > 0;
    return { result, state: paused ? serialize(history) : undefined };
  }

  async function resume(state: string, options: Abortable): Promise<Leg<Result>> {
    const messages = JSON.parse(state) as ModelMessage[];
    const { decided, undecided } = await approvalsIn(messages, tools);
    const answered: ModelMessage[] = [...messages, { role: "tool", content: decided }];
    if (undecided === 0) return generate(answered, options);

    // A grant must not run out while another call waits. The AI SDK runs the answered calls and
    // then refuses to go on. The next resume gets their outcomes from the gate.
    if (decided.length > 0) await generate(answered, options).catch(ignoreMissingResults);
    return { state };
  }

  const start = (input: string | ModelMessage[], options: Abortable): Promise<Leg<Result>> =>
    generate(typeof input === "string" ? [{ role: "user", content: input }] : input, options);

  return pausableBy({ framework: "ai", start, resume }, countersign);
}

/** Asks the gate again about each call that paused. An approval only leads a call to the gate. */
async function approvalsIn(
  messages: ModelMessage[],
  tools: ToolSet,
): Promise<{ decided: ToolApprovalResponse[]; undecided: number }> {
  const { before, calls, requests } = lastTurnOf(messages);
  const decided: ToolApprovalResponse[] = [];
  let undecided = 0;
  for (const { approvalId, toolCallId } of requests) {
    const call = calls.find((each) => each.toolCallId === toolCallId);
    const tool = call && tools[call.toolName];
    if (!tool || !gatedTools.has(tool) || typeof tool.needsApproval !== "function") continue;
    if (await tool.needsApproval(call.input, { toolCallId, messages: before })) undecided++;
    else decided.push({ type: "tool-approval-response", approvalId, approved: true });
  }
  return { decided, undecided };
}

function lastTurnOf(messages: ModelMessage[]) {
  const turn = messages.findLastIndex(({ role }) => role === "assistant");
  const content = messages[turn]?.content;
  const parts = Array.isArray(content) ? content : [];
  return {
    before: messages.slice(0, turn),
    calls: parts.filter((part) => part.type === "tool-call"),
    requests: parts.filter((part) => part.type === "tool-approval-request"),
  };
}

export function answersApproval(messages: ModelMessage[]): boolean {
  const last = messages.at(-1);
  return (
    last?.role === "tool" && last.content.some(({ type }) => type === "tool-approval-response")
  );
}

/** How many turns came before a call's own, which is among the messages only when resuming. */
export function turnOf(messages: ModelMessage[]): number {
  const turns = messages.filter(({ role }) => role === "assistant").length;
  return answersApproval(messages) ? turns - 1 : turns;
}

function ignoreMissingResults(error: unknown): void {
  // The second is how a stream reports the first.
  if (MissingToolResultsError.isInstance(error) || NoOutputGeneratedError.isInstance(error)) return;
  throw error;
}

/** Images and files may be bytes, for which the AI SDK also takes base64. */
function serialize(messages: ModelMessage[]): string {
  return JSON.stringify(messages, function (this: Record<string, unknown>, key, value: unknown) {
    const original = this[key];
    const bytes = original instanceof ArrayBuffer ? new Uint8Array(original) : original;
    return bytes instanceof Uint8Array ? Buffer.from(bytes).toString("base64") : value;
  });
}
