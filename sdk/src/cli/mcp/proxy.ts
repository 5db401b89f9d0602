import { messageOf } from "../../error.js";
import type { Caller } from "./execution.js";
import type { Gate } from "./gate.js";
import type { Server } from "./server.js";
import {
  decode,
  encode,
  errorCodes,
  fieldsOf,
  isModern,
  isRequest,
  log,
  messageIn,
  type Message,
} from "./wire.js";

export interface Proxy {
  /** Takes one line from the client. */
  receive: (line: string) => void;
  /** Withdraws the held calls, ends the server, and waits until every outcome is recorded. */
  close: (why: string) => Promise<void>;
}

const notOneMessage = "Send one JSON-RPC message a line, and no batch.";

/** Relays messages both ways, and hands tool calls to the gate. It has no session of its own. */
export function createProxy(server: Server, gate: Gate, write: (line: string) => void): Proxy {
  const { upstream } = server;
  const unanswered = new Map<unknown, AbortController>();
  const work = new Set<Promise<void>>();
  let connected = false;

  const send = (message: Message): void => write(encode(message));

  function refuse(id: unknown, message: string, code = errorCodes.invalidRequest): void {
    send({
      id: typeof id === "string" || typeof id === "number" ? id : null,
      error: { code, message },
    });
  }

  upstream.on("message", (message) => {
    send(message);
    if (message.method !== "notifications/tools/list_changed") return;
    server.forgetTools();
    if (connected) void gate.offer();
  });

  function route(message: Message): void {
    const { method, params } = message;
    if (isRequest(message)) upstream.speakAs(message);
    if (method === "tools/list") server.forgetTools();

    if (method === "notifications/cancelled" && unanswered.has(params?.requestId))
      cancel(params?.requestId);
    else if (!gate.handles(message)) upstream.pass(message);
    else if (!isRequest(message)) log("A tool call with no id was dropped.");
    else if (unanswered.has(message.id)) refuse(message.id, "This id is in use.");
    else hold(message);

    // Discovery is no connection: a client may start a proxy only for that.
    const begins =
      method === "notifications/initialized" || (isModern(message) && method !== "server/discover");
    if (connected || !begins) return;
    connected = true;
    void gate.offer();
  }

  function hold(request: Message): void {
    const { id, params } = request;
    const controller = new AbortController();
    unanswered.set(id, controller);

    const { progressToken } = fieldsOf(params?._meta);
    const caller: Caller = {
      request,
      signal: controller.signal,
      answer(answer) {
        if (unanswered.get(id) !== controller) return;
        unanswered.delete(id);
        send({ id, ...answer });
      },
      tell(message) {
        if (progressToken === undefined || controller.signal.aborted) return;
        send({ method: "notifications/progress", params: { progressToken, progress: 0, message } });
      },
    };
    const handled = gate
      .handle(caller)
      .catch((error: unknown) =>
        caller.answer({ error: { code: errorCodes.internal, message: messageOf(error) } }),
      )
      .finally(() => work.delete(handled));
    work.add(handled);
  }

  function cancel(id: unknown): void {
    unanswered.get(id)?.abort(new Error("The client cancelled the call"));
    unanswered.delete(id);
  }

  return {
    receive(line) {
      if (!line.trim() || upstream.closing.aborted) return;
      const value = decode(line);
      const message = messageIn(value);
      if (message) route(message);
      else if (value === undefined) refuse(null, "This line is not JSON.", errorCodes.parse);
      else for (const part of [value].flat()) refuse(fieldsOf(part).id, notOneMessage);
    },
    async close(why) {
      // First, so that a tool which is running is left to finish and not cancelled.
      const closed = upstream.close();
      for (const controller of unanswered.values()) controller.abort(new Error(why));
      await Promise.all([closed, ...work]);
    },
  };
}
