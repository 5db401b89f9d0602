import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Proposal } from "@countersign/sdk";
import { cycleOf } from "./cycles";
import type { Gate } from "./gate";
import { callsPerSecond } from "./load";
import { inRounds, median, report, timeOf } from "./report";

export async function measureWebhooks({ agents, ask }: Gate): Promise<void> {
  // How many calls have yet to arrive.
  let owed = 0;
  const receiver = createServer((_, response) => {
    owed--;
    response.writeHead(204).end();
  });
  await once(receiver.unref().listen(0, "127.0.0.1"), "listening");
  await ask("addWebhook", `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`);

  async function delay(): Promise<number> {
    await sleep(50);
    owed++;
    const action = { type: "bench.noop", params: { id: randomUUID() } };
    return timeOf(() => Promise.all([once(receiver, "request"), agents[0].propose({ action })]));
  }
  const delays = await inRounds(async () => {
    const samples: number[] = [];
    while (samples.length < 20) samples.push(await delay());
    return median(samples);
  });
  report("From a proposal to its webhook, ms", delays);

  const approve = ({ id, digest }: Proposal): void => {
    // Pending, approved and succeeded.
    owed += 3;
    void ask("approve", { id, digest });
  };
  const cycles = agents.map((agent) => cycleOf(agent, approve));
  const rounds = await inRounds(async () => {
    const rate = await callsPerSecond(cycles);
    const behind = owed;
    const milliseconds = await timeOf(async () => {
      while (owed > 0) await sleep(10);
    });
    return { rate, calls: behind / (milliseconds / 1000) };
  });
  report(
    `Full cycles a second with a webhook, ${agents.length} at once`,
    rounds.map(({ rate }) => rate),
  );
  report(
    "Webhook calls a second, catching up afterwards",
    rounds.map(({ calls }) => calls),
  );
}
