import type { RuleInput } from "@/lib/rules/rule-input";
import { withGate, type Gate } from "./gate";
import { allowedCall, payout, payoutsIn, payoutType } from "./payouts";
import { inRounds, median, report, timeOf } from "./report";

const callsInRound = 200;

const thousand = (rule: (n: number, more: Partial<RuleInput>) => RuleInput): RuleInput[] =>
  Array.from({ length: 1000 }, (_, n) => rule(n, { name: `rule-${n}`, agent: "agent-0" }));

const typeOf = (n: number): string => (n % 100 === 0 ? payoutType.type : `bench.other-${n % 100}`);

/** Each allows a payout in region 0, but for the first. */
const rulebooks: [title: string, rules: RuleInput[]][] = [
  ["No rules", []],
  ["1 rule", [payoutsIn(0)]],
  ["1,000 rules over 100 types", thousand((n, more) => payoutsIn(n, { ...more, type: typeOf(n) }))],
  ["1,000 rules on one type, one matching", thousand(payoutsIn)],
  ["1,000 rules on one type, all matching", thousand((_, more) => payoutsIn(0, more))],
];

type Subject = Gate & { title: string };

/** What a verdict adds to a call. */
export function measureVerdicts(started: Subject[] = []): Promise<void> {
  const next = rulebooks[started.length];
  if (!next) return measure(started);
  const [title, rules] = next;
  return withGate(async (gate) => {
    await gate.ask("saveRules", rules);
    await measureVerdicts([...started, { ...gate, title }]);
  });
}

async function measure(subjects: Subject[]): Promise<void> {
  const withRules = subjects.slice(1);
  for (const { title, ask } of withRules) {
    report(`${title}: the verdict alone, ms`, await inRounds(() => ask("timeHearing")), 3);
  }
  await compare("a guarded call that a rule allows", withRules, ({ agents: [agent] }) =>
    allowedCall(agent),
  );
  await compare("a proposal that no rule matches", subjects, ({ agents: [agent] }) => async () => {
    const { status } = await agent.propose(payout({ region: "elsewhere" }));
    if (status !== "pending") throw new Error(`The proposal is ${status}.`);
  });
}

/** The servers take turns, call by call, so that the machine's noise falls on all alike. */
async function compare(
  what: string,
  subjects: Subject[],
  callOf: (subject: Subject) => () => Promise<void>,
): Promise<void> {
  const rounds = await inRounds(async () => {
    const runs = subjects.map((subject) => ({ call: callOf(subject), times: [] as number[] }));
    for (let n = 0; n < callsInRound; n++) {
      for (const { call, times } of runs) times.push(await timeOf(call));
    }
    return runs.map(({ times }) => median(times));
  });
  subjects.forEach(({ title }, index) => {
    // The first is the baseline.
    const figures = rounds.map((round) => (round[index] ?? NaN) - (index && (round[0] ?? NaN)));
    report(`${title}: ${what}, ms${index ? " added" : ""}`, figures, 2);
  });
}
