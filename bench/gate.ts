import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Countersign } from "@countersign/sdk";
import { startThrowawayDatabase } from "@/cli/database/throwaway";
import type { Answer, Ready, Tasks } from "./node";

export interface Gate {
  url: string;
  databaseUrl: string;
  key: string;
  agents: [Countersign, ...Countersign[]];
  /** Has the server's process do one of its tasks. */
  ask: <Name extends keyof Tasks>(
    task: Name,
    ...given: Parameters<Tasks[Name]>
  ) => ReturnType<Tasks[Name]>;
}

/** Gives `measure` a database and a server process of its own. */
export async function withGate<Result>(measure: (gate: Gate) => Promise<Result>): Promise<Result> {
  const database = await startThrowawayDatabase();
  const node = fork(join(import.meta.dirname, "node.ts"), [database.url]);
  const exited = once(node, "exit");
  const died = exited.then(() => Promise.reject(new Error("The server's process has ended.")));
  try {
    const [{ url, keys }] = (await Promise.race([once(node, "message"), died])) as [Ready];
    const waiting = new Map<number, (result: unknown) => void>();
    node.on("message", ({ serial, result }: Answer) => waiting.get(serial)?.(result));
    const ask = (task: keyof Tasks, ...given: unknown[]): Promise<unknown> =>
      new Promise((resolve) => {
        node.send({ serial: waiting.size, task, given });
        waiting.set(waiting.size, resolve);
      });
    const agents = keys.map((key) => new Countersign({ url, key }));
    const gate = { url, databaseUrl: database.url, key: keys[0], agents, ask } as Gate;
    return await Promise.race([measure(gate), died]);
  } finally {
    if (node.connected) node.disconnect();
    await exited;
    await database.stop();
  }
}
