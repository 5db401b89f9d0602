import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Logger } from "pino";

/**
 * Hints that something changed, on this node or another. They only save time: whoever waits for
 * one also looks again on a timer, so a lost hint changes no result.
 */
export interface Signals {
  send(topic: string): void;
  /** Returns the function that stops listening. */
  on(topic: string, listener: () => void): () => void;
  /** Has everyone on this node look again. */
  wakeAll(): void;
  /** Starts hearing other nodes. A process that only sends need not call it. */
  listen(): void;
  close(): Promise<void>;
}

const channel = "countersign";
/** NOTIFY carries under 8,000 bytes. */
const topicsPerNotice = 150;
const gatherMilliseconds = 2;

export function createSignals(pool: pg.Pool, log: Logger): Signals {
  const node = crypto.randomUUID();
  const local = new EventEmitter().setMaxListeners(0);
  const closing = new AbortController();
  const unsent = new Set<string>();
  let sending: Promise<void> | undefined;
  let listening: Promise<void> | undefined;

  function wakeAll(): void {
    for (const topic of local.eventNames()) local.emit(topic);
  }

  // Sent after the commit and in batches, since notifying transactions commit one at a time.
  async function sendAll(): Promise<void> {
    while (unsent.size > 0) {
      await sleep(gatherMilliseconds);
      const topics = [...unsent].slice(0, topicsPerNotice);
      for (const topic of topics) unsent.delete(topic);
      await pool
        .query("SELECT pg_notify($1, $2)", [channel, [node, ...topics].join(" ")])
        .catch((err: unknown) => log.warn({ err }, "Could not signal other nodes"));
    }
    sending = undefined;
  }

  async function listenUntilLost(): Promise<void> {
    const client = new pg.Client({ ...pool.options, keepAlive: true });
    client.on("notification", ({ payload = "" }) => {
      const [sender, ...topics] = payload.split(" ");
      if (sender !== node) for (const topic of topics) local.emit(topic);
    });
    const stop = (): void => void client.end();
    const lost = new Promise<unknown>((resolve) => {
      client.on("error", resolve).on("end", () => resolve(undefined));
    });
    try {
      await client.connect();
      await client.query(`LISTEN ${channel}`);
      // Notices are never replayed, so everyone who waited through the gap looks again.
      wakeAll();
      closing.signal.addEventListener("abort", stop);
      if (!closing.signal.aborted) await lost;
    } finally {
      closing.signal.removeEventListener("abort", stop);
      await client.end();
    }
  }

  async function keepListening(): Promise<void> {
    while (!closing.signal.aborted) {
      await listenUntilLost().catch((err: unknown) => log.warn({ err }, "Cannot hear other nodes"));
      await sleep(1000, undefined, closing).catch(() => undefined);
    }
  }

  return {
    send(topic) {
      local.emit(topic);
      unsent.add(topic);
      sending ??= sendAll();
    },
    on(topic, listener) {
      local.on(topic, listener);
      return () => void local.off(topic, listener);
    },
    wakeAll,
    listen() {
      listening ??= keepListening();
    },
    async close() {
      closing.abort();
      await Promise.all([sending, listening]);
    },
  };
}
