import { expect } from "vitest";
import { listHistory } from "@/lib/history/list-history";
import { operator } from "@/lib/platform/audit";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { describeType, newPerson, test, writeRule } from "@/test/fixtures";
import { inDollars, is, refundOf, refundType, run, smallRefunds } from "@/test/rule-fixtures";
import { loadPacket } from "./packet";
import { explain } from "./why";

const noLarge = { name: "no-large", effect: "deny", when: [is("params.amount", "gt", 40)] };
const namesIn = ({ told }) => told.map(({ name }) => name);
const stepsOf = ({ timeline }) => timeline.map(({ type, by, rule }) => [type, rule?.name ?? by]);

test("each condition is told with its truth and its value, the deciding rule first", async ({
  agent,
  reviewer,
}) => {
  await describeType(refundType);
  await writeRule({ ...smallRefunds, unless: [is("target.id", "eq", "vip")] });
  await writeRule({ name: "look", effect: "ask", when: [is("facts.age", "gt", 30)] });
  await writeRule({ ...noLarge, name: "far", when: [...noLarge.when, is("target.id", "eq", "x")] });
  await writeRule(noLarge);
  await writeRule({ name: "elsewhere", effect: "deny", type: "mail.*" });
  const { applied, missed, ending } = await explain(
    reviewer,
    await agent.propose(refundOf("25", { order: "1234" })),
  );

  expect(ending).toBeUndefined();
  expect(applied.told).toMatchObject([
    {
      name: "look",
      finding: { says: "doubt" },
      checks: [{ passed: undefined, readings: [{ json: undefined }] }],
    },
    {
      name: "small-refunds",
      finding: undefined,
      checks: [
        { text: "amount is at most $50.00", passed: true, readings: [{ json: '"$25.00"' }] },
        { passed: true, readings: [{ json: '"USD"' }] },
        { excluded: true, passed: true, readings: [{ json: '"1234"' }] },
      ],
    },
  ]);
  expect(namesIn(missed)).toEqual(["no-large", "far"]);
});

test("the rules are told as they were, with the later one that ended it", async ({
  agent,
  reviewer,
}) => {
  await writeRule(smallRefunds);
  const proposal = await agent.propose(refundOf("45"));
  await writeRule(noLarge);
  await writeRule({ ...noLarge, when: [is("params.amount", "gt", 900)] });
  await writeRule({ ...smallRefunds, when: [is("params.amount", "lte", 5), inDollars] });

  expect(await explain(reviewer, proposal)).toMatchObject({
    ending: {
      cause: "later_rule",
      rule: { name: "no-large", version: 1, checks: [{ passed: true }] },
    },
    applied: { told: [{ version: 1, finding: { says: "allow" }, checks: [{ passed: true }, {}] }] },
    missed: { count: 0 },
  });
  expect((await listHistory(reviewer)).rows).toMatchObject([
    {
      allowedBy: { name: "small-refunds", version: 1 },
      deniedBy: { name: "no-large", version: 1 },
    },
  ]);
});

test("a withdrawn rule, a block and a requirement are each named as the cause", async ({
  agent,
  reviewer,
}) => {
  await describeType({ ...refundType, requires: [is("params.amount", "lt", 500)] });
  await writeRule(smallRefunds);
  const granted = await agent.propose(refundOf("5"));
  await setRuleEnabled(operator, "small-refunds", false);
  const rejected = await agent.propose(refundOf("99", { order: "1234" }));
  await reviewer.reject(rejected);
  const whyOf = async (request) => explain(reviewer, await agent.propose(request));

  expect((await explain(reviewer, granted)).ending).toEqual({
    cause: "withdrawal",
    message: expect.stringContaining("it is disabled"),
  });
  expect(await whyOf(refundOf("98", { order: "1234" }))).toMatchObject({
    ending: { cause: "block", rejected: { id: rejected.id } },
    missed: { told: [{ lapse: "disabled" }] },
  });
  expect((await whyOf(refundOf("500"))).required).toMatchObject([{ passed: false }]);
});

test("no secret is told, whether the action or the rule holds it", async ({ agent, reviewer }) => {
  const type = "login.set";
  const when = [
    is("params.login.token", "eq", "HIDDEN-1"),
    is("params.login", "exists"),
    is("params.keys.length", "lte", 3),
    { ...is("params.users", "in", ["HIDDEN-3"]), each: "every", item: "pin" },
    is("params.users.0.pin", "eq", "HIDDEN-3"),
    { field: "params.login.user", op: "ne", other: "facts.login.token" },
  ];
  await writeRule({ type, when });
  const params = {
    login: { user: "shown", token: "HIDDEN-1" },
    keys: ["HIDDEN-2"],
    users: [{ pin: "HIDDEN-3" }],
  };
  const request = { action: { type, params }, facts: { login: { token: "HIDDEN-4" } } };
  const early = await agent.propose(request);
  expect(JSON.stringify(await explain(reviewer, early))).toContain("HIDDEN");

  const secret = { secret: true };
  await describeType({
    type,
    fields: { "params.login.token": secret, "params.keys": secret, "params.users.pin": secret },
  });
  const why = await explain(reviewer, early);
  const inDoubt = await agent.propose({ action: { type, params: { ...params, login: {} } } });
  const told = [why, await explain(reviewer, inDoubt), await loadPacket(reviewer, inDoubt.id)];

  expect(JSON.stringify(told)).not.toContain("HIDDEN");
  expect(JSON.stringify(why)).toContain("shown");
  expect(why.applied.told[0].checks.map(({ passed }) => passed)).toEqual(when.map(() => true));
});

test("only those who may read a proposal are told why, or offered a rule from it", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose();
  const auditor = await newPerson("auditor", ["auditor"]);
  const mayOf = async (person) => (await loadPacket(person, proposal.id)).may;

  await expect(explain(await newPerson("admin", ["admin"]), proposal)).rejects.toThrow("not yours");
  expect((await explain(auditor, proposal)).applied.count).toBe(0);
  expect(await mayOf(auditor)).toMatchObject({ openRules: true, makeRule: false });
  expect((await mayOf(reviewer)).makeRule).toBe(true);
  expect((await mayOf(await newPerson("both", ["admin", "auditor"]))).makeRule).toBe(true);
});

test("many near misses are counted, and none of them is in the packet", async ({
  agent,
  reviewer,
}) => {
  for (let n = 0; n < 52; n++) await writeRule({ ...noLarge, name: `no-large-${n}` });
  const proposal = await agent.propose(refundOf("5"));

  expect((await explain(reviewer, proposal)).missed).toMatchObject({
    count: 52,
    told: { length: 50 },
  });
  expect(JSON.stringify(await loadPacket(reviewer, proposal.id))).not.toContain("no-large");
});

test("a packet gives the finding that asks or, with none, the rule one condition away", async ({
  agent,
  reviewer,
}) => {
  await describeType(refundType);
  await writeRule({ ...smallRefunds, budget: { field: "params.amount", limit: 60, per: "24h" } });
  await agent.propose(refundOf("49"));
  const groundsOf = async (request) =>
    (await loadPacket(reviewer, (await agent.propose(request)).id)).grounds;

  expect(await groundsOf(refundOf("49"))).toMatchObject({
    findings: [{ says: "held", detail: "$49.00 is already spent." }],
    nearest: undefined,
  });
  expect(await groundsOf(refundOf("420"))).toMatchObject({
    findings: [],
    nearest: { name: "small-refunds", condition: "amount is at most $50.00" },
  });
});

test("a rule's answer and an immediate redemption are steps of their own", async ({
  agent,
  reviewer,
}) => {
  await writeRule(smallRefunds);
  await writeRule(noLarge);
  const [ran, denied] = [await run(agent, refundOf("5")), await run(agent, refundOf("45"))];

  expect(stepsOf(await loadPacket(reviewer, ran.id))).toEqual([
    ["proposal.created", "support"],
    ["proposal.approved", "small-refunds"],
    ["proposal.executing", "support"],
    ["proposal.succeeded", "support"],
  ]);
  expect(stepsOf(await loadPacket(reviewer, denied.id))).toEqual([
    ["proposal.created", "support"],
    ["proposal.denied", "no-large"],
  ]);
  expect((await explain(reviewer, denied)).ending).toBeUndefined();
});

test("a packet foretells which incidents stop its rule, and keeps every report", async ({
  agent,
  reviewer,
}) => {
  await writeRule({ ...smallRefunds, stopAfter: { incident: "major" } });
  const { id } = await run(agent, refundOf("5"));
  await reportIncident(reviewer, { id, severity: "minor", note: "Late." });
  expect((await loadPacket(reviewer, id)).grounds).toMatchObject({
    stopping: ["major", "severe"],
    stopped: false,
  });

  await reportIncident(reviewer, { id, severity: "major", note: "Twice." });
  await reportRecovery(reviewer, { id, recovery: "recovered" });
  const { grounds, timeline } = await loadPacket(reviewer, id);
  expect(grounds.stopped).toBe(true);
  expect(timeline.slice(-3)).toMatchObject([
    { severity: "minor", note: "Late.", by: "reviewer" },
    { severity: "major", note: "Twice." },
    { recovery: "recovered" },
  ]);
  expect((await listHistory(reviewer)).rows).toMatchObject([
    { incident: "major", recovery: "recovered" },
  ]);
});
