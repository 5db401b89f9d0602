import { describe, expect } from "vitest";
import { saveActionTypes } from "@/lib/action-types/save";
import { setAgentOwner } from "@/lib/agents/manage-agents";
import { replaceAgentKey } from "@/lib/agents/manage-keys";
import { loadPacket } from "@/lib/packet/packet";
import { disablePerson, updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { applyPolicy } from "@/lib/policy/apply-policy";
import { asYaml, exportPolicy } from "@/lib/policy/export-policy";
import { rejectMany } from "@/lib/proposals/decide";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { reassign } from "@/lib/proposals/reassign";
import {
  describeType,
  eventsOf,
  newPerson,
  sql,
  test as base,
  travel,
  writeRoute,
  writeRule,
} from "./fixtures";
import { rawAgent } from "./raw-agent";
import { is, refundOf, refundType, told } from "./rule-fixtures";

const large = {
  type: "billing.refund",
  when: [is("params.amount", "gt", "500")],
  team: "finance",
  approvals: 2,
};
const lower = (amount) => ({ lower: { "params.amount": amount } });
const inboxOf = async (person) =>
  (await loadInbox(person, inboxFilter.parse({}))).rows.map(({ id }) => id);

const test = base.extend({
  /** Three reviewers, none of whom owns the agent. */
  finance: async ({ agent: _ }, use) => {
    await describeType(refundType);
    const members = [];
    for (const name of ["first", "second", "third"])
      members.push(await newPerson(name, ["reviewer"], ["finance"]));
    await use(members);
  },
});

test("a route takes two different people, and the owner decides only what no route matches", async ({
  agent,
  reviewer,
  finance: [first, second],
}) => {
  await writeRoute(large);
  const [big, small] = [await agent.propose(refundOf("501")), await agent.propose(refundOf("500"))];
  expect([await inboxOf(reviewer), await inboxOf(first)]).toEqual([[small.id], [big.id]]);
  await expect(reviewer.approve(big)).rejects.toThrow("not yours to decide");
  await expect(first.approve(small)).rejects.toThrow("not yours to see");

  expect(await first.approve(big, { grantSeconds: 300 })).toBe("pending");
  await expect(first.approve(big)).rejects.toThrow("counts once");
  expect((await agent.redeem(big)).body.code).toBe("not_granted");
  expect([await inboxOf(first), await inboxOf(second)]).toEqual([[], [big.id]]);
  expect(await second.approve(big, { grantSeconds: 86_400 })).toBe("approved");
  expect(Date.parse((await agent.get(big)).grant.expiresAt)).toBeLessThan(Date.now() + 301_000);
  expect((await agent.redeem(big)).status).toBe(200);
  expect(await eventsOf(big)).toEqual([
    "proposal.created",
    "approval.recorded",
    "proposal.approved",
    "proposal.executing",
  ]);
});

test("approvals that race are each counted, and grant once", async ({ agent, finance }) => {
  await writeRoute({ ...large, approvals: 3 });
  const proposal = await agent.propose(refundOf("900"));
  expect((await Promise.all(finance.map((one) => one.approve(proposal)))).sort()).toEqual([
    "approved",
    "pending",
    "pending",
  ]);
});

test("one rejection ends it, after an approval too", async ({
  agent,
  finance: [first, second],
}) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  expect(await second.reject(proposal)).toBe("rejected");
});

test("every matching route must be met, and nobody counts for two", async ({
  agent,
  finance: [first],
}) => {
  const both = await newPerson("both", ["reviewer"], ["finance", "legal"]);
  await writeRoute({ ...large, approvals: 1 });
  await writeRoute({ name: "money", tag: "money", team: "legal" });
  const proposal = await agent.propose(refundOf("900"));
  await both.approve(proposal);
  expect((await agent.get(proposal)).status).toBe("pending");
  expect(await first.approve(proposal)).toBe("approved");
});

test("a route in doubt applies", async ({ agent, reviewer, finance: [first] }) => {
  await writeRoute({
    name: "usd",
    team: "finance",
    when: [...large.when, is("params.currency", "eq", "USD")],
  });
  const proposal = await agent.propose(refundOf("400", { currency: "KWD" }));
  await expect(reviewer.approve(proposal)).rejects.toThrow("not yours to decide");
  expect(await first.approve(proposal)).toBe("approved");
});

test("a narrowing restarts the count, and the original's route still applies", async ({
  agent,
  finance: [first, second],
}) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  expect(await second.narrow(proposal, lower("100"))).toBe("pending");
  await expect(first.approve(proposal)).rejects.toThrow("not the offer on your screen");
  expect(await inboxOf(first)).toEqual([proposal.id]);
  expect(await first.approve(await agent.get(proposal))).toBe("narrowed");
});

test("an edit keeps the original's routes, also when it is proposed anew", async ({
  agent,
  reviewer,
  finance: [first, second],
}) => {
  await writeRoute(large);
  const original = await agent.propose(refundOf("900", { order: "1" }));
  await first.edit(original, { edits: [{ steps: ["amount"], text: "400" }] });
  const request = { ...refundOf("400", { order: "1" }), key: "edit", revises: original.id };
  await agent.call("POST", `/proposals/${(await agent.propose(request)).id}/withdraw`);
  const edited = await agent.propose({ ...request, revises: undefined });
  await expect(reviewer.approve(edited)).rejects.toThrow("not yours to decide");
  expect([await first.approve(edited), await second.approve(edited)]).toEqual([
    "pending",
    "approved",
  ]);
});

describe("four eyes", () => {
  const answers = {
    approve: {},
    reject: {},
    narrow: lower("600"),
    draftOnly: {},
    requestRevision: { note: "Less." },
    edit: { edits: [{ steps: ["amount"], text: "5" }] },
  };

  test.for(Object.entries(answers))(
    "keeps the owner and the person acted for from %s",
    async ([answer, details], { agent, reviewer, finance: [first, second] }) => {
      await updatePerson(operator, { email: reviewer.email, teams: ["finance"] });
      await writeRoute({ ...large, approvals: 1, fourEyes: true });
      const proposal = await agent.propose({
        action: { ...refundOf("900").action, onBehalfOf: "First@Example.com" },
      });
      for (const person of [reviewer, first]) {
        await expect(person[answer](proposal, details)).rejects.toThrow("four eyes");
        expect(await rejectMany(person, { proposals: [proposal] })).toEqual({
          rejected: 0,
          passedOver: 1,
        });
      }
      expect(await inboxOf(first)).toEqual([]);
      expect(await second[answer](proposal, details)).not.toBe("pending");
    },
  );
});

test("handing the agent on does not make its owner a second pair of eyes", async ({
  agent,
  reviewer,
  finance: [first, second],
}) => {
  await updatePerson(operator, { email: reviewer.email, teams: ["finance"] });
  await writeRoute({ ...large, approvals: 1, fourEyes: true });
  const proposal = await agent.propose(refundOf("900"));
  await setAgentOwner(operator, { name: agent.name, owner: first.email });
  for (const person of [reviewer, first])
    await expect(person.approve(proposal)).rejects.toThrow("four eyes");
  expect(await second.approve(proposal)).toBe("approved");

  await expect(reviewer.approve(await agent.propose(refundOf("901")))).rejects.toThrow("four eyes");
  const { key } = await replaceAgentKey(operator, agent.name);
  expect(await reviewer.approve(await rawAgent(agent.url, key).propose(refundOf("902")))).toBe(
    "approved",
  );
});

test("an edit's routes follow its effect, and no other kind of action", async ({
  agent,
  reviewer,
  finance: [first],
}) => {
  await writeRoute(large);
  const original = await agent.propose(refundOf("900", { order: "1" }));
  await first.edit(original, { edits: [{ steps: ["amount"], text: "400" }] });
  await expect(
    reviewer.approve(await agent.propose(refundOf("400", { order: "1" }))),
  ).rejects.toThrow("not yours to decide");
  const unrelated = await agent.propose({
    action: { type: "db.drop", params: {} },
    revises: original.id,
  });
  await expect(first.approve(unrelated)).rejects.toThrow("not yours to see");
  expect(await reviewer.approve(unrelated)).toBe("approved");
});

test("another spelling of the person acted for does not escape a route", async ({
  agent,
  reviewer,
  finance: _,
}) => {
  await writeRoute({ onBehalfOf: "vip@example.com", team: "finance" });
  const forPerson = (onBehalfOf) =>
    agent.propose({ action: { ...refundOf("5").action, onBehalfOf } });
  await expect(reviewer.approve(await forPerson("A VIP <VIP@example.com> "))).rejects.toThrow(
    "not yours to decide",
  );
  expect(await reviewer.approve(await forPerson("other@example.com"))).toBe("approved");
});

describe("two routes that share a reviewer", () => {
  async function shared(agent) {
    const both = await newPerson("both", ["reviewer"], ["finance", "legal"]);
    await writeRoute({ name: "a", team: "finance" });
    await writeRoute({ name: "b", team: "legal" });
    return { both, proposal: await agent.propose(refundOf("5")) };
  }

  test("stay in the inbox of whoever can still help", async ({ agent, finance: [first] }) => {
    const { both, proposal } = await shared(agent);
    await both.approve(proposal);
    expect(await inboxOf(first)).toEqual([proposal.id]);
  });

  test("are not left short by a reroute", async ({ agent, finance: [first] }) => {
    const { both, proposal } = await shared(agent);
    const reroute = () => first.reroute(proposal, { route: "a", to: [both.id] });
    await expect(reroute()).rejects.toThrow("Choose more");
    const lawyer = await newPerson("lawyer", ["reviewer"], ["legal"]);
    await reroute();
    await disablePerson(operator, lawyer.email);
    expect([await both.approve(proposal), await first.approve(proposal)]).toEqual([
      "pending",
      "approved",
    ]);
  });

  test("are reassigned only where they lack people", async ({ agent, finance: _ }) => {
    const { both, proposal } = await shared(agent);
    const admin = await newPerson("admin", ["admin", "reviewer"]);
    await disablePerson(operator, both.email);
    await expect(reassign(admin, { id: proposal.id, route: "a", to: [admin.id] })).rejects.toThrow(
      "no longer without",
    );
    await reassign(admin, { id: proposal.id, route: "b", to: [admin.id] });
    expect(await admin.approve(proposal)).toBe("pending");
  });
});

test("a stand-in for an owner who left gives way to the new owner", async ({
  agent,
  reviewer,
  finance: [first, second],
}) => {
  const proposal = await agent.propose(refundOf("5"));
  await disablePerson(operator, reviewer.email);
  await reassign(await newPerson("admin", ["admin"]), {
    id: proposal.id,
    route: null,
    to: [first.id],
  });
  expect(await inboxOf(first)).toEqual([proposal.id]);
  await setAgentOwner(operator, { name: agent.name, owner: second.email });
  await expect(first.approve(proposal)).rejects.toThrow("not yours to decide");
  expect(await second.approve(proposal)).toBe("approved");
});

test("a recheck field cannot move into a route that was not met", async ({
  agent,
  reviewer,
  finance: _,
}) => {
  await describeType({
    type: "send",
    fields: { "facts.size": { change: "recheck", while: { op: "lte", value: 9000 } } },
  });
  await writeRoute({ type: "send", when: [is("facts.size", "gt", 500)], team: "finance" });
  for (const [size, code] of [
    [500, undefined],
    [501, "authority_lost"],
  ]) {
    const proposal = await agent.propose({
      action: { type: "send", params: { size } },
      facts: { size: 10 },
    });
    await reviewer.approve(proposal);
    expect((await agent.redeem(proposal, { facts: { size } })).body.code).toBe(code);
  }
});

test("a route to the person acted for", async ({ agent, finance: [first, second] }) => {
  await writeRoute({ actedFor: true });
  const proposal = await agent.propose({
    action: { ...refundOf("5").action, onBehalfOf: first.email },
  });
  await expect(second.approve(proposal)).rejects.toThrow("not yours to see");
  expect(await first.approve(proposal)).toBe("approved");
});

test("no rule allows what a route matches, unless the route says so", async ({
  agent,
  finance: _,
}) => {
  await writeRule({});
  const earlier = await agent.propose(refundOf("900"));
  await writeRoute(large);
  expect((await agent.redeem(earlier)).body.detail).toContain("the route large sends it to people");
  expect(await told(await agent.propose(refundOf("900")))).toContain(
    "the route large sends it to people",
  );
  expect((await agent.propose(refundOf("5"))).status).toBe("approved");
  await writeRoute({ ...large, allowRules: true });
  expect((await agent.propose(refundOf("900"))).status).toBe("approved");
});

test.for(
  Object.entries({
    "an approver leaves the team": (first) =>
      updatePerson(operator, { email: first.email, teams: [] }),
    "an approver is disabled": (first) => disablePerson(operator, first.email),
    "the route asks for more": () => writeRoute({ ...large, approvals: 3 }),
  }),
)("a grant is void once %s", async ([, change], { agent, finance: [first, second] }) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  await second.approve(proposal);
  await change(first);
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
});

test("an approval does not come back when its author rejoins the team", async ({
  agent,
  finance: [first, second],
}) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  await updatePerson(operator, { email: first.email, teams: [] });
  await agent.get(proposal);
  await updatePerson(operator, { email: first.email, teams: ["finance"] });
  expect([await second.approve(proposal), await first.approve(proposal)]).toEqual([
    "pending",
    "approved",
  ]);
});

test("a route that asks for less grants nothing by itself", async ({ agent, finance: [first] }) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  await writeRoute({ ...large, approvals: 1 });
  expect([(await agent.get(proposal)).status, await inboxOf(first)]).toEqual([
    "pending",
    [proposal.id],
  ]);
  expect(await first.approve(proposal)).toBe("approved");
});

test("those that it was routed to can still read it, and no longer decide it", async ({
  agent,
  reviewer,
  finance: [first],
}) => {
  await writeRoute(large);
  const proposal = await agent.propose(refundOf("900"));
  await writeRoute({ ...large, enabled: false });
  expect([await inboxOf(first), await inboxOf(reviewer)]).toEqual([[], [proposal.id]]);
  expect((await loadPacket(first, proposal.id)).may.decide).toBe(false);
});

test("escalation brings in another team after its delay, and never approves", async ({
  agent,
  finance: [first],
}) => {
  const manager = await newPerson("manager", ["reviewer"], ["managers"]);
  await writeRoute({ ...large, escalate: { after: "2h", team: "managers" } });
  const proposal = await agent.propose(refundOf("900"));
  await first.approve(proposal);
  await travel(1.9);
  await expect(manager.approve(proposal)).rejects.toThrow("not yours to see");
  await travel(2.1);
  expect(await inboxOf(manager)).toEqual([proposal.id]);
  expect((await agent.get(proposal)).status).toBe("pending");
  expect(await manager.approve(proposal)).toBe("approved");
});

describe("rerouting", () => {
  const to = (...people) => ({ route: "large", to: people.map(({ id }) => id) });

  test("hands the remaining seats to people whom the route permits", async ({
    agent,
    reviewer,
    finance: [first, second, third],
  }) => {
    await writeRoute(large);
    const proposal = await agent.propose(refundOf("900"));
    await expect(first.reroute(proposal, to(reviewer, second))).rejects.toThrow(
      "that this route permits",
    );
    await expect(first.reroute(proposal, to(second))).rejects.toThrow("Choose more");
    await expect(reviewer.reroute(proposal, to(first, second))).rejects.toThrow(
      "not yours to decide",
    );
    await first.approve(proposal);
    await first.reroute(proposal, to(third));

    expect([await inboxOf(second), await inboxOf(third)]).toEqual([[], [proposal.id]]);
    await expect(second.approve(proposal)).rejects.toThrow("rerouted to someone else");
    expect((await loadPacket(second, proposal.id)).timeline.at(-1)).toMatchObject({
      by: "first",
      to: "third",
    });
    expect((await agent.get(proposal)).expiresAt).toBe(proposal.expiresAt);
    expect(await third.approve(proposal)).toBe("approved");
    expect(await sql(`SELECT 1 FROM proposals WHERE "heldKey" IS NOT NULL`)).toEqual([]);
  });

  test("lapses when its people can no longer fill them", async ({
    agent,
    finance: [first, second],
  }) => {
    await writeRoute({ ...large, approvals: 1 });
    const proposal = await agent.propose(refundOf("900"));
    await first.reroute(proposal, to(second));
    await disablePerson(operator, second.email);
    expect(await first.approve(proposal)).toBe("approved");
  });

  test("by an admin is only for what nobody can decide, and keeps four eyes and the count", async ({
    agent,
    reviewer,
    finance: [first, second, third],
  }) => {
    const [admin, outsider] = [
      await newPerson("admin", ["admin"]),
      await newPerson("outsider", ["reviewer"]),
    ];
    await writeRoute({ ...large, approvals: 3, fourEyes: true });
    const proposal = await agent.propose(refundOf("900"));
    const give = (person, ...people) => reassign(person, { id: proposal.id, ...to(...people) });
    await expect(give(admin, first, second, outsider)).rejects.toThrow("no longer without someone");
    await disablePerson(operator, third.email);

    await expect(give(first, first, second, outsider)).rejects.toThrow("admin role");
    await expect(give(admin, first, second, reviewer)).rejects.toThrow("that this route permits");
    await expect(give(admin, first, outsider)).rejects.toThrow("Choose more");
    await give(admin, first, second, outsider);
    await expect(loadPacket(admin, proposal.id)).rejects.toThrow("not yours to see");
    for (const person of [first, second, outsider]) await person.approve(proposal);
    expect((await agent.get(proposal)).status).toBe("approved");
    await updatePerson(operator, { email: first.email, teams: [] });
    expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
  });
});

test("only an admin keeps routes, and an owner cannot edit a type out of one", async ({
  reviewer,
  finance: _,
}) => {
  const own = { type: "own", tags: ["money"] };
  await saveActionTypes(reviewer, [own]);
  await expect(writeRoute(large, reviewer)).rejects.toThrow("admin role");
  await writeRoute({ tag: "money", team: "finance" }, await newPerson("admin", ["admin"]));
  await expect(saveActionTypes(reviewer, [{ ...own, tags: [] }])).rejects.toThrow(
    "the route large",
  );
});

test("the policy file keeps routes, names a mistake's line, and flags one that nobody can satisfy", async ({
  finance: _,
}) => {
  const apply = (text) => applyPolicy(operator, { name: "p", bytes: Buffer.from(text) });
  const text = asYaml({
    routes: [{ name: "large", ...large, fourEyes: true, stepUp: false, allowRules: false }],
  });
  await expect(apply(text.replace("finance", "finanse"))).rejects.toThrow(
    "p:8: large > team: No team is named finanse",
  );
  expect((await apply(text)).cautions).toEqual([]);
  expect((await apply(asYaml(await exportPolicy()))).routes).toMatchObject([
    { change: "unchanged" },
  ]);
  expect((await apply(text.replace("approvals: 2", "approvals: 4"))).cautions).toEqual([
    "Nobody can satisfy the route large: finance has fewer than the 4 active reviewers that it needs.",
  ]);
});
