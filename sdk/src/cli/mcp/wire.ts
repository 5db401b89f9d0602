import { isObject, type Json, type JsonObject } from "../../json.js";
import { protectNumbers, restoreNumbers } from "./numbers.js";

type Id = string | number;

export interface Answer {
  result?: JsonObject;
  error?: { code: number; message: string; data?: Json };
}

/** A JSON-RPC request, notification or response. */
export interface Message extends Answer {
  id?: Id | null;
  method?: string;
  params?: JsonObject;
}

export const errorCodes = { parse: -32700, invalidRequest: -32600, internal: -32603 };

export const metaKey = (name: string): string => `io.modelcontextprotocol/${name}`;

/** The fields of an object. Anything else has none. */
export function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Since the 2026 revision there is no handshake, and each request says which version it speaks. */
export function isModern({ params }: Message): boolean {
  return metaKey("protocolVersion") in fieldsOf(params?._meta);
}

export function isRequest(message: Message): message is Message & { id: Id; method: string } {
  return message.method !== undefined && message.id !== undefined && message.id !== null;
}

/** Gives `undefined` for text that is not JSON. */
export function decode(text: string): Json | undefined {
  try {
    return JSON.parse(protectNumbers(text)) as Json;
  } catch {
    return undefined;
  }
}

/**
 * Keeps only JSON-RPC's own fields. Each message is written anew from these, so that no other
 * parser can find a tool call in a repeated key or a `Method`.
 */
export function messageIn(value: Json | undefined): Message | undefined {
  const { jsonrpc, id, method, params, result, error } = fieldsOf(value);
  if (jsonrpc !== "2.0" || typeof id === "boolean" || (id && typeof id === "object")) return;
  if (typeof method === "string") {
    return isObject(params ?? {})
      ? ({ id, method, params: params ?? undefined } as Message)
      : undefined;
  }
  if (method !== undefined) return;
  if (isObject(error)) return { id, error } as unknown as Message;
  return isObject(result) ? { id, result } : undefined;
}

export function encode(message: Message): string {
  return `${restoreNumbers(JSON.stringify({ jsonrpc: "2.0", ...message }))}\n`;
}

/** Not `node:readline`, which also ends a line at characters that JSON allows inside one. */
export async function* linesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let line = "";
  for await (const chunk of stream) {
    const [rest = "", ...starts] = decoder.decode(chunk, { stream: true }).split("\n");
    line += rest;
    for (const start of starts) {
      yield line;
      line = start;
    }
  }
  if (line) yield line;
}

/** Standard output belongs to the protocol. */
export function log(text: string): void {
  console.error(`countersign: ${text}`);
}
