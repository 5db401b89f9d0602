import { expect } from "vitest";
import { pauseAgent, setAgentOwner } from "@/lib/agents/manage-agents";
import { addAgentKey, revokeAgentKey } from "@/lib/agents/manage-keys";
import { guardOnlyTypes } from "@/lib/drill/guard-only";
import { updateSummaries } from "@/lib/history/summaries";
import { reviewAccess } from "@/lib/oversight/access-review";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { test as base, writeConnector } from "./connector-fixtures";
import { describeType, newAgent, newPerson, sql, travel, writeRoute, writeRule } from "./fixtures";
import { rawAgent } from "./raw-agent";
import { is, refundOf, refundType, smallRefunds } from "./rule-fixtures";

const test = base.extend({
  auditor: async ({ agent: _ }, use) => {
    await describeType(refundType);
    await use(await newPerson("auditor", ["auditor", "admin"]));
  },
});

async function refunds(viewer) {
  const { types } = await reviewAccess(viewer);
  return types.find(
    ({ type, environment }) => type === "billing.refund" && environment === "production",
  );
}

const type = "billing.refund";
const large = { type, when: [is("params.amount", "gt", "500")] };
const settings = {
  "no route": () => {},
  "a route with conditions": () => writeRoute({ ...large, team: "finance" }),
  "a route for every call": () => writeRoute({ type, team: "finance", approvals: 2 }),
  "a route for another agent": () => writeRoute({ type, team: "finance", agent: "other" }),
  "a route for another environment": () => writeRoute({ environment: "staging", team: "finance" }),
  "a disabled route": () => writeRoute({ type, team: "finance", enabled: false }),
  "four eyes, after a hand-over": async () => {
    await writeRoute({ type, team: "finance", fourEyes: true });
    await setAgentOwner(operator, { name: "support", owner: "first@example.com" });
    await setAgentOwner(operator, { name: "support", owner: "reviewer@example.com" });
  },
  "an escalation": () =>
    writeRoute({ type, team: "finance", escalate: { after: "1h", team: "leads" } }),
  "step-up": () => writeRoute({ type, team: "finance", stepUp: true }),
  "a disabled person": async () => {
    await writeRoute({ type, team: "finance" });
    await disablePerson(operator, "first@example.com");
  },
  "a route that admits rules": () => writeRoute({ type, team: "finance", allowRules: true }),
  "a rule that asks": () => writeRule({ name: "ask", effect: "ask", type }),
  "a rule that denies": () => writeRule({ name: "deny", effect: "deny", type }),
  "a rule that denies some": () => writeRule({ name: "deny", effect: "deny", ...large }),
  "a stopped rule": () => sql("UPDATE rules SET incidents = 1"),
  "a rule overdue for review": () => travel(24 * 31),
};

for (const [name, arrange] of Object.entries(settings)) {
  test(`with ${name}, the review lists just those whom the gate lets grant`, async ({
    auditor,
    reviewer,
    agent,
  }) => {
    const people = [
      ...[reviewer, auditor, await newPerson("first", ["reviewer"], ["finance"])],
      await newPerson("second", ["reviewer"], ["finance"]),
      await newPerson("bystander", ["owner"], ["finance"]),
      await newPerson("lead", ["reviewer"], ["leads"]),
    ];
    await newAgent("other", "lead@example.com");
    await writeRule(smallRefunds);
    await arrange();
    const ways = (await refunds(auditor)).ways.filter(({ agents }) => agents.includes("support"));
    const listed = ways.flatMap(({ kind, name, people = [] }) =>
      kind === "rule"
        ? name
        : people.filter(({ provided }) => !provided.length).map((one) => one.name),
    );

    const granting = new Set();
    if ((await agent.propose(refundOf("5"))).status === "approved") granting.add("small-refunds");
    for (const person of people) {
      for (const amount of ["100", "900"]) {
        const proposal = await agent.propose(refundOf(amount));
        await person.approve(proposal).catch(() => {});
        const [{ approvals }] = await sql(
          "SELECT approvals FROM proposals WHERE id = $1",
          proposal.id,
        );
        if (approvals.includes(person.id)) granting.add(person.name);
      }
    }
    expect(new Set(listed)).toEqual(granting);
  });
}

test("those who could grant on a condition are listed with it", async ({ auditor }) => {
  await newPerson("lead", ["reviewer"], ["leads"]);
  await writeRoute({ name: "acted-for", type, actedFor: true });
  await writeRoute({
    ...large,
    person: "reviewer@example.com",
    stepUp: true,
    escalate: { after: "1h", team: "leads" },
  });
  const { ways } = await refunds(auditor);
  expect(
    ways.map(({ people }) => people.map(({ name, provided }) => `${name}: ${provided}`)),
  ).toEqual([
    ["reviewer: named", "lead: named"],
    ["reviewer: passkey", "lead: escalated,passkey"],
  ]);
});

test("an agent executes only while it is not paused and has a live key that may", async ({
  auditor,
  reviewer,
  agent,
  gate,
}) => {
  await newAgent("other", reviewer.email);
  expect((await refunds(auditor)).executors).toEqual(["other", "support"]);
  const [{ id }] = await sql("SELECT id FROM agent_keys ORDER BY id LIMIT 1");
  const { key } = await addAgentKey(operator, agent.name, "propose");
  await revokeAgentKey(operator, agent.name, id);
  await pauseAgent(operator, "other");

  const review = await reviewAccess(auditor);
  expect(review.types[0].executors).toEqual([]);
  expect(review.agents[1].keys).toEqual([{ hint: key.slice(-4), scope: "propose" }]);
  const proposer = rawAgent(gate.url, key);
  const proposal = await proposer.propose(refundOf("5"));
  await reviewer.approve(proposal);
  expect((await proposer.redeem(proposal)).body.code).toBe("out_of_scope");
  await expect(reviewAccess(reviewer)).rejects.toThrow("auditor or admin");
});

test("each type says what enforces it, as the drill does", async ({
  auditor,
  reviewer,
  agent,
  shop,
}) => {
  await newAgent("other", reviewer.email);
  await agent.propose({ action: { ...refundOf("5").action, environment: "staging" } });
  await agent.propose({ action: { type: "mail.send", params: {} } });
  await describeType({ type: "deploy.release", audience: "deployer" });
  await writeConnector(shop);
  await updateSummaries();

  const { types, admins } = await reviewAccess(auditor);
  expect(types).toMatchObject([
    { type, connector: shop.url, executors: [], ways: [{ kind: "owner", agents: ["support"] }] },
    { type, environment: "staging", executors: ["other", "support"] },
    { type: "deploy.release", audience: "deployer" },
    { type: "mail.send", described: false },
  ]);
  expect(
    types
      .filter((one) => one.guardOnly)
      .map(({ type, environment }) => ({ type, environments: [environment] })),
  ).toEqual(await guardOnlyTypes(operator));
  expect(admins).toEqual([{ name: "auditor", email: auditor.email }]);
});
