import { setTimeout as sleep } from "node:timers/promises";
import type { RuleInput } from "@/lib/rules/rule-input";
import { withGate } from "./gate";
import { allowedCall, payoutsIn, smallPayouts } from "./payouts";
import { inRounds, percentile, report, timeOf } from "./report";

const proposals = 100_000;

/** It does not pin the payee, so each is looked up among those that a person had approved. */
const draft: RuleInput = {
  ...smallPayouts,
  name: "draft",
  agent: "agent-0",
  budget: { field: "params.amount", limit: "8000", per: "24h" },
};

/** A backtest in the server's process, while another agent's calls are timed from this one. */
export function measureBacktest(): Promise<void> {
  return withGate(async ({ agents: [agent, bystander = agent], ask }) => {
    await ask("addHistory", proposals);
    await ask("saveRules", [payoutsIn(0, { agent: "agent-1" })]);
    const call = allowedCall(bystander);

    reportCalls("with no backtest", await inRounds(() => timesDuring(sleep(1500), call)));
    const rounds = await inRounds(async () => {
      const running = ask("timeBacktest", draft);
      return { calls: await timesDuring(running, call), ...(await running) };
    });
    reportCalls(
      "during a backtest",
      rounds.map(({ calls }) => calls),
    );

    const title = `A backtest of ${proposals.toLocaleString("en")} proposals`;
    const reports = rounds.map(({ reportedAt }) => reportedAt);
    report(
      `${title}, ms`,
      reports.map((times) => Math.max(...times)),
    );
    report(`${title}: longest wait for progress, ms`, reports.map(longestGap));
    for (const { result } of rounds.slice(-1)) {
      const { considered, saved, conflicts } = result;
      console.log(`${title}: ${considered} judged, ${saved} saved, ${conflicts.count} conflicts`);
    }
  });
}

const longestGap = (times: number[]): number =>
  Math.max(...times.map((time, index) => time - (times[index - 1] ?? 0)));

/** A call is always under way or 10 ms off, so no longer stall can pass unseen. */
async function timesDuring(work: Promise<unknown>, call: () => Promise<void>): Promise<number[]> {
  const ended = work.then(() => true);
  const times: number[] = [];
  do times.push(await timeOf(call));
  while (!(await Promise.race([ended, sleep(10, false)])));
  return times;
}

function reportCalls(when: string, rounds: number[][]): void {
  for (const [name, percent] of Object.entries({
    median: 50,
    "99th percentile": 99,
    slowest: 100,
  })) {
    const figures = rounds.map((times) => percentile(times, percent));
    report(`A guarded call ${when}, ${name}, ms`, figures, 1);
  }
}
