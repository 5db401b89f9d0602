import { randomUUID } from "node:crypto";
import { EventEmitter, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../error.js";
import type { Json, JsonObject } from "../../json.js";
import { errorCodes, fieldsOf, isRequest, metaKey, type Answer, type Message } from "./wire.js";

/** A way to reach an MCP server. */
export interface Link {
  /** Rejects if no answer can come. `schema` is the input schema of the tool that it calls. */
  send: (message: Message, schema?: Json) => Promise<void>;
  close: () => Promise<void>;
}

export interface LinkEvents {
  message: (message: Message) => void;
  end: (why: string) => void;
}

/** The server certainly did not act on the request. */
export class Undelivered extends Error {}

interface RequestOptions {
  signal: AbortSignal;
  schema?: Json;
}

/** How long an answer is still awaited after a cancellation, since it settles the outcome. */
const grace = 1000;
const envelopeKeys = ["protocolVersion", "clientInfo", "clientCapabilities"].map(metaKey);

/** The server behind the proxy. It hears the client's messages and the proxy's own requests. */
export class Upstream extends EventEmitter<{ message: [Message]; end: [why: string] }> {
  /** What the server first called itself. */
  name?: string;
  readonly #link: Link;
  readonly #closing = new AbortController();
  readonly #idPrefix = `countersign-${randomUUID()}-`;
  readonly #waiting = new Map<string, (answer: Answer | Error) => void>();
  #sent = 0;
  #envelope?: JsonObject;

  constructor(open: (events: LinkEvents) => Link) {
    super();
    setMaxListeners(0, this.closing);
    this.#link = open({
      message: (message) => this.#receive(message),
      end: (why) => {
        this.#abandon(why);
        this.emit("end", why);
      },
    });
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Notes how the client introduces itself, which the proxy's own requests must repeat. */
  speakAs({ params }: Message): void {
    const fields = Object.entries(fieldsOf(params?._meta));
    const envelope = fields.filter(([key]) => envelopeKeys.includes(key));
    this.#envelope = envelope.length > 0 ? Object.fromEntries(envelope) : undefined;
  }

  pass(message: Message): void {
    if (this.closing.aborted) return;
    this.#link.send(message).catch((cause: unknown) => {
      const error = { code: errorCodes.internal, message: messageOf(cause) };
      if (isRequest(message)) this.emit("message", { id: message.id, error });
    });
  }

  /** Sends a request once. Its answer is the proxy's, and does not reach the client. */
  request(method: string, given: JsonObject, { signal, schema }: RequestOptions): Promise<Answer> {
    if (this.closing.aborted) return Promise.reject(new Undelivered("The MCP server has ended"));
    if (signal.aborted) return Promise.reject(new Undelivered(messageOf(signal.reason)));
    const id = this.#idPrefix + String(++this.#sent);
    const params = this.#envelope ? { _meta: this.#envelope, ...given } : given;

    return new Promise((resolve, reject) => {
      const settle = (answer: Answer | Error): void => {
        this.#waiting.delete(id);
        signal.removeEventListener("abort", cancel);
        if (answer instanceof Error) reject(answer);
        else resolve(answer);
      };
      const cancel = (): void => {
        this.pass({ method: "notifications/cancelled", params: { requestId: id } });
        setTimeout(settle, grace, new Error(messageOf(signal.reason))).unref();
      };
      this.#waiting.set(id, settle);
      signal.addEventListener("abort", cancel);
      this.#link.send({ id, method, params }, schema).catch(settle);
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (let left = grace; left > 0 && this.#waiting.size > 0; left -= 20) await sleep(20);
    await this.#link.close();
    this.#abandon("The proxy ended before the MCP server answered");
  }

  #receive(message: Message): void {
    const { id, method, result, error } = message;
    const { name } = fieldsOf(result?.serverInfo ?? fieldsOf(result?._meta)[metaKey("serverInfo")]);
    if (typeof name === "string") this.name ??= name;

    const isOwn = !method && typeof id === "string" && id.startsWith(this.#idPrefix);
    if (isOwn) this.#waiting.get(id)?.({ result, error });
    else this.emit("message", message);
  }

  #abandon(why: string): void {
    this.#closing.abort();
    for (const settle of this.#waiting.values()) settle(new Error(why));
  }
}
