import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { describeType, runOutOfTime, test, travel, writeRule } from "./fixtures";
import { rawAgent } from "./raw-agent";
import { inDollars, is, refundOf, refundType, run, smallRefunds, told } from "./rule-fixtures";

const daily = { field: "params.amount", limit: "200", per: "24h" };

async function allowedOf(agent, requests) {
  const results = [];
  for (const request of requests) results.push((await run(agent, request)).status === "executing");
  return results;
}

test("ten refunds of 49 do not slip under 50 each and 200 a day", async ({ agent }) => {
  await describeType(refundType);
  await writeRule({ ...smallRefunds, budget: daily });
  const proposals = await Promise.all(Array.from({ length: 10 }, () => run(agent, refundOf("49"))));
  const asked = proposals.filter(({ status }) => status === "pending");
  expect(asked).toHaveLength(6);
  expect(await told(asked[0])).toBe(
    "The rule small-refunds does not allow this, because this would pass its budget of $200.00 in any 24 hours. $196.00 is already spent.",
  );
  expect(await allowedOf(agent, [refundOf("4.01"), refundOf("4"), refundOf("0.01")])).toEqual([
    false,
    true,
    false,
  ]);
});

test("100 proposals at once over two processes never overspend", async ({ gate, agent }) => {
  const node = spawn(process.execPath, ["--import", "tsx", "test/second-node.ts"], {
    env: { DATABASE_URL: gate.databaseUrl },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void node.kill());
  const [port] = await once(node.stdout, "data");
  const nodes = [agent, rawAgent(`http://127.0.0.1:${Number(port)}`, agent.key)];

  const rounds = [
    [{ uses: 1 }, 1],
    [{ uses: 37, per: "1h" }, 37],
    [{ ...daily, limit: "440.99" }, 8],
    [{ uses: 100 }, 100],
  ];
  for (const [round, [budget, fitting]] of rounds.entries()) {
    await writeRule({
      name: `round ${round}`,
      when: [inDollars, is("params.round", "eq", round)],
      budget,
    });
    const proposals = await Promise.all(
      Array.from({ length: 100 }, (_, n) => run(nodes[n % 2], refundOf("49", { round }))),
    );
    const counted = (status) => proposals.filter((one) => one.status === status).length;
    expect([counted("executing"), counted("pending")]).toEqual([fitting, 100 - fitting]);
  }
});

test("sums are exact", async ({ agent }) => {
  await writeRule({ ...smallRefunds, budget: { field: "params.amount", limit: 0.3 } });
  expect(
    await allowedOf(
      agent,
      [0.1, 0.2, "0.000000000000000001"].map((one) => refundOf(one)),
    ),
  ).toEqual([true, true, false]);
});

test("the window rolls, and a budget without one does not", async ({ agent }) => {
  await writeRule({ ...smallRefunds, budget: [{ uses: 2, per: "2h" }, { uses: 4 }] });
  const at = async (hours) => (await travel(hours), (await allowedOf(agent, [refundOf("1")]))[0]);
  const allowed = [];
  for (const hours of [0, 1, 1.9, 2.1, 2.9, 3.1, 50]) allowed.push(await at(hours));
  expect(allowed).toEqual([true, true, false, true, false, true, false]);
});

test("a budget for each target counts each apart, and needs a target", async ({ agent }) => {
  await writeRule({ ...smallRefunds, budget: { ...daily, limit: "60", each: "target" } });
  const { target: _, ...untargeted } = refundOf("1").action;
  const requests = [
    ["40", "a"],
    ["41", "b"],
    ["21", "a"],
    ["20", "a"],
  ].map(([amount, order]) => refundOf(amount, { order }));
  expect(await allowedOf(agent, [...requests, { action: untargeted }])).toEqual([
    true,
    true,
    false,
    true,
    false,
  ]);
});

test.for(
  Object.entries({
    withdrawn: (agent, _, grant) => agent.call("POST", `/proposals/${grant.id}/withdraw`),
    revoked: (_, reviewer, grant) => reviewer.revoke(grant),
    "left to expire": (_agent, _reviewer, grant) => runOutOfTime(grant),
    "made stale": (agent, _, grant) => agent.redeem(grant, { facts: { version: 2 } }),
  }),
)("a grant that is %s returns its share", async ([, end], { agent, reviewer }) => {
  await writeRule({ ...smallRefunds, budget: { uses: 1, per: "24h" } });
  const grant = await agent.propose({ ...refundOf("5"), facts: { version: 1 } });
  expect(await allowedOf(agent, [refundOf("5")])).toEqual([false]);
  await end(agent, reviewer, grant);
  expect(await allowedOf(agent, [refundOf("5"), refundOf("5")])).toEqual([true, false]);
});

test("a failed run, and a new version, return nothing", async ({ agent }) => {
  await writeRule({ ...smallRefunds, budget: { uses: 1, per: "24h" } });
  await run(agent, refundOf("5"), "failed");
  await writeRule({ ...smallRefunds, budget: { uses: 2, per: "24h" } });
  expect(await allowedOf(agent, [refundOf("5"), refundOf("5")])).toEqual([true, false]);
});

test("a sum that is added later counts what ran before, in its currency", async ({ agent }) => {
  await writeRule({ budget: { uses: 20 } });
  await allowedOf(agent, [refundOf("150"), refundOf("900", { currency: "JPY" }), refundOf("-80")]);
  await writeRule({ when: [inDollars], budget: daily });
  expect(await allowedOf(agent, [refundOf("51"), refundOf("50")])).toEqual([false, true]);
});

test("grants saved up for later do not run together", async ({ agent }) => {
  await writeRule({ ...smallRefunds, budget: { uses: 1, per: "1h" } });
  const notBefore = new Date(Date.now() + 5 * 3_600_000).toISOString();
  const saved = await agent.propose({ action: { ...refundOf("5").action, notBefore } });
  await travel(5.5);
  expect(await allowedOf(agent, [refundOf("5")])).toEqual([false]);
  await agent.redeem(saved);
  await agent.report(saved);
  await travel(6.4);
  expect(await allowedOf(agent, [refundOf("5")])).toEqual([false]);
  await travel(6.6);
  expect(await allowedOf(agent, [refundOf("5")])).toEqual([true]);
});

test("what cannot be added up, or would add to the budget, goes to a person", async ({ agent }) => {
  await writeRule({ when: [inDollars], budget: daily });
  const amounts = ["-100", "ten", undefined, null, ["5"], "5"];
  expect(
    await allowedOf(
      agent,
      amounts.map((amount) => refundOf(amount)),
    ),
  ).toEqual([false, false, false, false, false, true]);
});

test("a sum never mixes currencies", async ({ agent }) => {
  await writeRule({ when: [is("params.currency", "in", ["USD", "KWD"])], budget: daily });
  expect(await told(await agent.propose(refundOf("5")))).toContain(
    "without saying in which currency",
  );
});

test("when one rule's budget is spent, another's may allow", async ({ agent }) => {
  await writeRule({ name: "a", budget: { uses: 1 } });
  await writeRule({ name: "b", budget: { uses: 1 } });
  await run(agent, refundOf("5"));
  expect(await told(await run(agent, refundOf("5")))).toMatch(
    /^The rule b allows this\. The rule a does not/,
  );
  expect(await allowedOf(agent, [refundOf("5")])).toEqual([false]);
});
