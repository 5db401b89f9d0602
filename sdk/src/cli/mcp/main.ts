import { Countersign } from "../../countersign.js";
import { createGate } from "./gate.js";
import { readOptions, usage } from "./options.js";
import { createProxy } from "./proxy.js";
import { Server } from "./server.js";
import { Upstream } from "./upstream.js";
import { linesOf, log } from "./wire.js";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export async function main(args: string[]): Promise<number> {
  const options = await readOptions(args);
  if (!options) {
    console.log(usage);
    return 0;
  }
  // A client is waiting, so an outage is told soon.
  const countersign = new Countersign({ retrySeconds: 2 });
  const server = new Server(new Upstream(options.open), options);
  const gate = createGate(countersign, server, options.waitSeconds);
  const proxy = createProxy(server, gate, (line) => process.stdout.write(line));

  async function serve(): Promise<void> {
    for await (const line of linesOf(process.stdin)) proxy.receive(line);
  }
  const fault = await new Promise<string | undefined>((end) => {
    const leave = (): void => end(undefined);
    server.upstream.on("end", end);
    for (const signal of signals) process.on(signal, leave);
    for (const stream of [process.stdout, process.stderr]) stream.on("error", leave);
    serve().then(leave, (error: unknown) => end(String(error)));
  });

  if (fault) log(`${fault}.`);
  await proxy.close(fault ?? "The client disconnected");
  process.stdin.destroy();
  // A late report may keep the process alive, but not against its parent's will.
  for (const signal of signals) process.removeAllListeners(signal);
  return fault ? 1 : 0;
}
