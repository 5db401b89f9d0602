import { isAbsolute } from "node:path";
import { isObject, type JsonObject } from "../../json.js";

/** What Claude Code says about one tool call, before it or after. */
export interface HookEvent {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  tool_name: string;
  tool_input: JsonObject;
  tool_use_id: string;
  /** Changes with each message from the user. */
  prompt_id?: string;
  /** Only within a subagent. */
  agent_id?: string;
  tool_response?: unknown;
  error?: unknown;
  is_interrupt?: unknown;
}

export const eventNames = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** The event after a read carries the file, which may be a large image or PDF. */
const maxBytes = 64 * 1024 * 1024;

export async function readEvent(input: AsyncIterable<Buffer>): Promise<HookEvent> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error("The hook's input is larger than 64 MiB.");
    chunks.push(chunk);
  }
  const event: unknown = JSON.parse(Buffer.concat(chunks).toString());
  if (isEvent(event)) return event;
  throw new Error("The hook's input is not one of Claude Code's events about a tool call.");
}

function isEvent(value: unknown): value is HookEvent {
  const isText = (field: unknown): field is string => typeof field === "string" && field !== "";
  return (
    isObject(value) &&
    eventNames.some((name) => name === value.hook_event_name) &&
    [value.session_id, value.tool_name, value.tool_use_id].every(isText) &&
    isText(value.cwd) &&
    isAbsolute(value.cwd) &&
    isObject(value.tool_input)
  );
}

export function textAt(input: JsonObject, key: string, fallback?: string): string {
  const value = input[key] ?? fallback;
  if (typeof value === "string") return value;
  throw new Error(`The call's ${key} is not a string.`);
}
