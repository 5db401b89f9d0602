import { randomUUID } from "node:crypto";
import type { Countersign, Proposal } from "@countersign/sdk";

import { report } from "./report";

const rounds = 5;
const roundSeconds = 3;
const payload = "x".repeat(1000);

/** A cycle: propose 1 KB, wait, be approved, redeem, run a no-op, and record the outcome. */
async function cyclesPerSecond(
  agents: Countersign[],
  approve: (proposal: Proposal) => void,
): Promise<number> {
  const start = performance.now();
  let cycles = 0;
  await Promise.all(
    agents.map(async (agent) => {
      const tool = agent.guard("bench.noop", {
        target: (params: { id: string; payload: string }) => ({ type: "record", id: params.id }),
        run: () => null,
      });
      while (performance.now() - start < roundSeconds * 1000) {
        const id = randomUUID();
        const outcome = await tool({ id, payload }, { key: id, onProposed: approve });
        if (outcome.proposal.status !== "succeeded") throw new Error(outcome.message);
        cycles++;
      }
    }),
  );
  return cycles / ((performance.now() - start) / 1000);
}

export async function measureCycles(
  agents: Countersign[],
  approve: (proposal: Proposal) => void,
): Promise<void> {
  await cyclesPerSecond(agents, approve); // Warms up.
  for (const count of [agents.length, 1]) {
    const rates: number[] = [];
    for (let round = 0; round < rounds; round++) {
      rates.push(await cyclesPerSecond(agents.slice(0, count), approve));
    }
    report(`Full cycles a second, ${count} at once`, rates);
  }
}
