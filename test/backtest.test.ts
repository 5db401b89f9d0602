import fc from "fast-check";
import { expect } from "vitest";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { backtest } from "@/lib/policy/backtest";
import { loadSetting, planRule } from "@/lib/rules/plan";
import { describeType, newAgent, newPerson, test, travel, writeRule } from "./fixtures";
import { is, refundOf, refundType, run, smallRefunds } from "./rule-fixtures";

async function replayed(viewer, definition, days = 90) {
  const terms = { effect: "allow", owner: "reviewer@example.com", expires: "2099-01-01" };
  const { value } = planRule(
    operator,
    { ...terms, ...definition },
    await loadSetting(runtime().db),
  );
  const steps = [];
  for await (const progress of backtest(viewer, value.rule, days))
    steps.push(structuredClone(progress));
  return { ...steps.at(-1), steps };
}

/** Makes a call, and has a person answer it if they are asked. */
async function answered(agent, reviewer, request, answer = "approve") {
  const proposal = await run(agent, request);
  if (proposal.status !== "pending") return proposal;
  await reviewer[answer](proposal, { lower: { "params.amount": "1" }, note: "No." });
  const { grant } = await agent.get(proposal);
  if (grant) {
    await agent.redeem({ ...proposal, action: grant.action });
    await agent.report(proposal);
  }
  return proposal;
}

test("it counts the questions saved, and lists what a person refused or narrowed", async ({
  agent,
  reviewer,
}) => {
  await describeType(refundType);
  const history = [];
  for (const [amount, answer] of [
    ["5"],
    ["6", "reject"],
    ["7", "narrow"],
    ["8"],
    ["9"],
    ["99", "reject"],
  ]) {
    history.push((await answered(agent, reviewer, refundOf(amount), answer)).id);
  }
  await answered(agent, reviewer, { action: { type: "other", params: {} } });

  const result = await replayed(reviewer, { ...smallRefunds, budget: { uses: 4 } });
  expect(result).toMatchObject({
    seen: 6,
    total: 6,
    considered: 6,
    asked: 6,
    saved: 4,
    unreadable: 0,
  });
  expect(result.steps[0]).toMatchObject({ seen: 0, total: 6 });
  expect(result.conflicts).toEqual({ count: 2, ids: history.slice(1, 3) });
  expect(Object.entries(result.held)).toEqual([
    [expect.stringContaining("4 uses in all is spent"), 1],
  ]);

  const tight = await replayed(reviewer, { ...smallRefunds, budget: { uses: 2 } });
  expect([tight.conflicts.ids, tight.nearConflicts.ids]).toEqual([[history[1]], [history[2]]]);

  const denial = await replayed(reviewer, {
    name: "d",
    effect: "deny",
    type: "billing.*",
    when: [is("params.amount", "gt", 8)],
  });
  expect(denial).toMatchObject({ saved: 2, conflicts: { ids: [history[4]] } });
  await travel(25);
  expect(await replayed(reviewer, smallRefunds, 1)).toMatchObject({ total: 0, saved: 0 });
});

test("it tells nothing of proposals that the viewer may not read", async ({ agent, reviewer }) => {
  await answered(agent, reviewer, refundOf("5"));
  const admin = await newPerson("admin", ["admin"]);
  expect(await replayed(admin, smallRefunds)).toMatchObject({
    considered: 0,
    saved: 0,
    unreadable: 1,
  });
  expect(await replayed(reviewer, smallRefunds)).toMatchObject({
    considered: 1,
    saved: 1,
    unreadable: 0,
  });
});

test("it misses nothing when large requests split a batch", async ({ agent, reviewer }) => {
  for (let n = 0; n < 4; n++) await agent.propose(refundOf("5", { memo: "x".repeat(2_500_000) }));
  const { steps, saved } = await replayed(reviewer, smallRefunds);
  expect([steps.map(({ seen }) => seen), saved]).toEqual([[0, 2, 4], 4]);
});

const call = fc.record({
  hoursLater: fc.constantFrom(0.01, 0.01, 0.7, 2.3, 9.1),
  amount: fc.constantFrom("5", "5", "20", "49", "51", "200", "-3"),
  order: fc.constantFrom(..."abcdefgh"),
  to: fc.constantFrom(..."xxxyyz"),
  currency: fc.constantFrom("USD", "USD", "USD", "USD", "USD", "KWD"),
  answer: fc.constantFrom(...Array(9).fill("approve"), "reject", "narrow"),
});

test.for([1, 2, 3])(
  "it agrees with what the live gate then does (seed %i)",
  async (seed, { agent, reviewer }) => {
    await describeType(refundType);
    await writeRule({
      name: "no-z",
      effect: "deny",
      when: [is("params.to", "eq", "z"), is("params.amount", "gt", 40)],
    });
    const calls = fc.sample(call, { seed, numRuns: 70 });
    const draft = {
      ...smallRefunds,
      ...{ reviewEvery: "300d", unusual: { field: "params.amount", times: 4 } },
      budget: [
        { field: "params.amount", limit: "70", per: "12h" },
        { uses: 2, per: "48h", each: "target" },
      ],
    };
    let hours = 0;
    async function live(caller) {
      const proposals = [];
      for (const { hoursLater, amount, answer, ...params } of calls) {
        await travel((hours += hoursLater));
        const possible = answer === "narrow" && amount === "-3" ? "approve" : answer;
        proposals.push(await answered(caller, reviewer, refundOf(amount, params), possible));
      }
      return proposals;
    }

    const before = await live(agent);
    const { decided, held } = await replayed(reviewer, draft);
    hours += 100;
    const twin = await newAgent("twin", reviewer.email);
    await writeRule({ ...draft, agent: "twin" });
    const after = await live(twin);

    const allowed = before
      .filter((_, index) => after[index].status === "executing")
      .map(({ id }) => id);
    expect(decided).toEqual({ count: allowed.length, ids: allowed.slice(-20) });
    expect(allowed.length).toBeGreaterThan(5);
    expect(Object.keys(held).length).toBeGreaterThan(4);
  },
);
