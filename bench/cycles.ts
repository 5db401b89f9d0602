import { randomUUID } from "node:crypto";
import type { Countersign, Proposal } from "@countersign/sdk";
import { withGate } from "./gate";
import { callsPerSecond } from "./load";
import { inRounds, report } from "./report";

const payload = "x".repeat(1000);

/** A cycle: propose 1 KB, wait, be approved, redeem, run a no-op, and record the outcome. */
export function cycleOf(
  agent: Countersign,
  approve: (proposal: Proposal) => void,
): () => Promise<void> {
  const tool = agent.guard("bench.noop", {
    target: (params: { id: string; payload: string }) => ({ type: "record", id: params.id }),
    run: () => null,
  });
  return async () => {
    const id = randomUUID();
    const outcome = await tool({ id, payload }, { key: id, onProposed: approve });
    if (outcome.proposal.status !== "succeeded") throw new Error(outcome.message);
  };
}

export function measureCycles(): Promise<void> {
  return withGate(async ({ agents, ask }) => {
    const approve = ({ id, digest }: Proposal): void => void ask("approve", { id, digest });
    const cycles = agents.map((agent) => cycleOf(agent, approve));
    for (const count of [agents.length, 1]) {
      const rates = await inRounds(() => callsPerSecond(cycles.slice(0, count)));
      report(`Full cycles a second, ${count} at once`, rates);
    }
  });
}
