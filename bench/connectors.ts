import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Countersign } from "@countersign/sdk";
import type { Gate } from "./gate";
import { callsPerSecond } from "./load";
import { inRounds, report } from "./report";

/** A cycle: propose, have the facts read, be approved, have them read again, and be told the result. */
export async function measureConnectors({ agents, ask }: Gate): Promise<void> {
  const destination = createServer((request, response) =>
    request.resume().on("end", () => response.end('{"version":1}')),
  );
  await once(destination.unref().listen(0, "127.0.0.1"), "listening");
  await ask(
    "addConnector",
    JSON.stringify({
      ...{ type: "bench.send", agents: "*", target: "record" },
      url: `http://127.0.0.1:${(destination.address() as AddressInfo).port}`,
      facts: { path: "/{target.id}", read: { version: "body.version" } },
      run: { path: "/{target.id}", body: { payload: "{params.payload}" } },
    }),
  );

  for (const [size, count] of [
    [1000, 1],
    [1000, agents.length],
    [1_000_000, 1],
  ] as const) {
    const params = { payload: "x".repeat(size) };
    const cycleOf = (agent: Countersign) => async (): Promise<void> => {
      const target = { type: "record", id: randomUUID() };
      const { id, digest } = await agent.propose({
        action: { type: "bench.send", target, params },
      });
      void ask("approve", { id, digest });
      const { status } = await agent.proposal(id, { waitSeconds: 30 });
      if (status !== "succeeded") throw new Error(`A connector's cycle ended as ${status}.`);
    };
    const rates = await inRounds(() => callsPerSecond(agents.slice(0, count).map(cycleOf)));
    report(`Cycles a second through a connector, ${size / 1000} KB, ${count} at once`, rates, 1);
  }
}
