import type { Budget } from "@/lib/gate/rule";
import { withGate } from "./gate";
import { callsPerSecond } from "./load";
import { allowedCall, payoutsIn } from "./payouts";
import { inRounds, median, report, timeOf } from "./report";

const callsInRound = 200;

/** Too large to run out. All the agents share it, and every call stays within its window. */
const budget: Budget = { field: "params.amount", limit: "1000000000", per: "24h" };

/** Whole guarded calls, under one rule. */
export async function measureAllowedCalls(): Promise<void> {
  await measure("with no budget", {});
  await measure("with a budget", { budget });
}

function measure(kind: string, terms: { budget?: Budget }): Promise<void> {
  return withGate(async ({ agents, ask }) => {
    await ask("saveRules", [payoutsIn(0, terms)]);
    const call = allowedCall(agents[0]);
    const times = await inRounds(async () => {
      const round: number[] = [];
      while (round.length < callsInRound) round.push(await timeOf(call));
      return median(round);
    });
    report(`A call that a rule allows ${kind}, ms`, times, 2);
    const rates = await inRounds(() => callsPerSecond(agents.map(allowedCall)));
    report(`Calls a second that a rule allows ${kind}, ${agents.length} at once`, rates);
  });
}
