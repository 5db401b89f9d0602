import { setTimeout as sleep } from "node:timers/promises";
import {
  SdkHttpError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
} from "@modelcontextprotocol/client";
import { messageOf } from "../../error.js";
import { isObject, type Json } from "../../json.js";
import { protectNumbers, restoreNumbers } from "./numbers.js";
import { paramHeaders } from "./param-headers.js";
import { Undelivered, type Link, type LinkEvents } from "./upstream.js";
import { decode, isModern, isRequest, linesOf, messageIn, type Message } from "./wire.js";

const neverConnected: unknown[] = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "UND_ERR_CONNECT_TIMEOUT",
];

/** Streamable HTTP, on the official transport. */
export function httpLink(url: URL, headers: Headers, events: LinkEvents): Link {
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers },
    fetch: exactFetch,
  });
  const open = new Map<unknown, { request: Message; stream: AbortController; end: () => void }>();
  let ready: Promise<unknown> = transport.start();

  function receive(message: Message | undefined): void {
    if (!message) return;
    const answered = message.method ? undefined : open.get(message.id);
    const version = answered?.request.method === "initialize" && message.result?.protocolVersion;
    if (typeof version === "string") transport.setProtocolVersion(version);
    events.message(message);
    answered?.end();
  }
  transport.onmessage = (message) => receive(messageIn(message as Json));

  async function post(
    message: Message,
    options?: Parameters<typeof transport.send>[1],
  ): Promise<void> {
    await ready;
    try {
      await transport.send({ jsonrpc: "2.0", ...message } as JSONRPCMessage, options);
    } catch (cause) {
      const { status, text } = cause instanceof SdkHttpError ? cause.data : { status: 0, text: "" };
      // A client on stdio can begin a new session only by starting the proxy again.
      if (status === 404 && transport.sessionId)
        setImmediate(events.end, "The MCP server ended the session");
      const error = status < 500 && typeof text === "string" && messageIn(decode(text))?.error;
      if (!error || !isRequest(message)) throw failureOf(cause, status);
      receive({ id: message.id, error });
    }
  }

  function ask(request: Message, schema?: Json): Promise<void> {
    return new Promise<void>((end, fail) => {
      const stream = new AbortController();
      open.set(request.id, { request, stream, end });
      post(request, {
        headers: paramHeaders(schema, request.params?.arguments),
        requestSignal: stream.signal,
        onRequestStreamEnd: () => fail(new Error("The MCP server hung up without an answer")),
      }).catch(fail);
    }).finally(() => open.delete(request.id));
  }

  return {
    async send(message, schema) {
      if (isRequest(message)) return ask(message, schema);
      const cancelled =
        message.method === "notifications/cancelled" && open.get(message.params?.requestId);
      if (cancelled && isModern(cancelled.request)) {
        // In the 2026 revision, to hang up is to cancel.
        cancelled.stream.abort();
        cancelled.end();
        return;
      }
      const sent = post(message);
      // Requests could otherwise overtake the end of the handshake.
      if (message.method === "notifications/initialized") ready = sent.catch(() => undefined);
      return sent;
    },
    async close() {
      const farewell = transport.terminateSession().catch(() => undefined);
      await Promise.race([farewell, sleep(1000, undefined, { ref: false })]);
      await transport.close();
    },
  };
}

function failureOf(error: unknown, status: number): Error {
  const cause = error instanceof Error && isObject(error.cause) ? error.cause.code : undefined;
  const fault = status ? `HTTP ${status}` : messageOf(cause ?? error);
  const refused =
    neverConnected.includes(cause) || (status >= 400 && status < 500 && status !== 408);
  return new (refused ? Undelivered : Error)(`The request to the MCP server ended in ${fault}`);
}

/** The transport parses JSON itself, so numbers are protected beneath it. */
async function exactFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const body = typeof init?.body === "string" ? restoreNumbers(init.body) : init?.body;
  const response = await fetch(url, { ...init, body });
  if (!response.ok || !response.body) return response;

  const lines = linesOf(response.body);
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await lines.next();
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(`${protectLine(next.value)}\n`));
    },
  });
  return new Response(stream, response);
}

/** Of an event stream, only the data is JSON. */
function protectLine(line: string): string {
  return /^(id|event|retry)?:/.test(line) ? line : protectNumbers(line);
}
