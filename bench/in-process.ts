// What is timed inside the server's process.
import { actionTypeOf, latestVersions } from "@/lib/action-types/versions";
import type { ActionType } from "@/lib/gate/action-type";
import { noStrikes } from "@/lib/gate/rule";
import { hear } from "@/lib/gate/ruling";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { backtest, type Progress } from "@/lib/policy/backtest";
import { loadSetting, planRule } from "@/lib/rules/plan";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";
import { currentRulebook } from "@/lib/rules/rulebook";
import { payout, payoutType } from "./payouts";
import { median } from "./report";

export async function storedPayoutType(): Promise<ActionType> {
  const { type } = payoutType;
  return actionTypeOf({ type, typeId: (await latestVersions()).get(type)?.id ?? null });
}

/** The median milliseconds that the stored rules take to allow a payout, with no database. */
export async function timeHearing(owner: Viewer): Promise<number> {
  const [rulebook, actionType] = [await currentRulebook(), await storedPayoutType()];
  const agent = { name: "agent-0", owner: owner.id, paused: false };
  const draft = { agentId: agent.name, targetKey: null };
  const unused = { strikes: noStrikes, spent: [] };
  const track = {
    ...{ alreadyDone: false, nearRejection: false, lessened: false, revisedMode: null },
    ...{ approved: {}, rules: Object.fromEntries(rulebook.rules.map(({ id }) => [id, unused])) },
  };
  const times = Array.from({ length: 300 }, () => {
    const given = { now: new Date(), agent, actionType, rulebook, draft, request: payout() };
    const start = performance.now();
    const hearing = hear(given);
    if (!("inquiry" in hearing && hearing.conclude(track).allowance)) {
      throw new Error("No rule allowed the payout.");
    }
    return performance.now() - start;
  });
  return median(times);
}

export interface TimedBacktest {
  result: Progress;
  /** When each report of progress came, in milliseconds from the start. */
  reportedAt: number[];
}

export async function timeBacktest(viewer: Viewer, draft: RuleInput): Promise<TimedBacktest> {
  const start = performance.now();
  const plan = planRule(viewer, ruleInput.parse(draft), await loadSetting(runtime().db));
  if ("mistakes" in plan) throw new Error(plan.mistakes[0]?.message);
  const reportedAt: number[] = [];
  let result: Progress | undefined;
  for await (result of backtest(viewer, plan.value.rule, 90)) {
    reportedAt.push(performance.now() - start);
  }
  if (!result) throw new Error("The backtest gave no result.");
  return { result, reportedAt };
}
