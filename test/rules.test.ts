import { describe, expect } from "vitest";
import { saveActionTypes } from "@/lib/action-types/save";
import { pauseAgent, setAgentOwner } from "@/lib/agents/manage-agents";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { liftBlock } from "@/lib/proposals/decide";
import {
  describeType,
  eventsOf,
  newAgent,
  newPerson,
  sql,
  test,
  travel,
  writeRule,
} from "./fixtures";
import { inDollars, is, refundOf, refundType, run, smallRefunds, told } from "./rule-fixtures";

const statusOf = async (agent, request) => (await agent.propose(request)).status;

describe("a rule that allows", () => {
  test("grants without a person, and the use is recorded against its version", async ({
    agent,
  }) => {
    await writeRule(smallRefunds);
    const rule = await writeRule({ ...smallRefunds, reviewEvery: "7d" });
    const small = await agent.propose(refundOf("50.00"));
    expect(small).toMatchObject({ status: "approved", grant: { mode: "live" } });
    expect(await sql(`SELECT data FROM events WHERE "proposalId" = $1`, small.id)).toMatchObject([
      { data: { ruleId: rule.id, ruleVersion: 2, status: "approved" } },
    ]);
    expect((await agent.redeem(small)).status).toBe(200);
    expect(await statusOf(agent, refundOf("50.0000000000000000001"))).toBe("pending");
  });

  test("redeems at once for an `attempt`, and tells only that caller to run", async ({ agent }) => {
    await writeRule(smallRefunds);
    const request = { ...refundOf("5"), key: "k", attempt: "first-attempt", leaseSeconds: 600 };
    const first = await agent.propose(request);
    expect(first).toMatchObject({ status: "executing", execution: { attempt: "first-attempt" } });
    expect(Date.parse(first.execution.leaseExpiresAt) - Date.parse(first.execution.startedAt)).toBe(
      600_000,
    );
    expect(await agent.propose(request)).toEqual(first);
    const second = await agent.propose({ ...request, attempt: "second-attempt" });
    expect(second.id).toBe(first.id);
    expect(second.execution.attempt).toBeUndefined();
    expect((await agent.redeem(first)).body.code).toBe("already_redeemed");
    await agent.report(first);
    expect((await agent.propose(request)).execution.attempt).toBeUndefined();
    expect(await statusOf(agent, { ...refundOf("500"), attempt: "third-attempt" })).toBe("pending");
  });

  test("does not redeem at once what may not run yet", async ({ agent }) => {
    await writeRule(smallRefunds);
    const { action } = refundOf("5");
    const notBefore = new Date(Date.now() + 60_000).toISOString();
    expect((await run(agent, { action: { ...action, notBefore } })).status).toBe("approved");
    await agent.propose({ ...refundOf("6", { order: "busy" }), attempt: "still-running" });
    expect((await run(agent, refundOf("7", { order: "busy" }))).status).toBe("approved");
  });

  test.for([
    ["draft", "draft_only"],
    ["dry_run", "dry_run_only"],
  ])(
    "in mode %s never goes live, and going live takes a person",
    async ([mode, status], { agent }) => {
      await writeRule({ ...smallRefunds, mode });
      const request = { ...refundOf("5"), modes: ["live", "dry_run"] };
      const lesser = await run(agent, request);
      expect(lesser).toMatchObject({ status, grant: { mode } });
      expect(lesser.feedback.message).toContain("The rule small-refunds");
      expect((await agent.redeem(lesser)).body.code).toBe("wrong_mode");
      expect((await agent.redeem(lesser, { mode })).status).toBe(200);
      await agent.report(lesser);
      expect(await statusOf(agent, { ...request, revises: lesser.id })).toBe("pending");
    },
  );

  test("a dry run needs a tool that has one", async ({ agent }) => {
    await writeRule({ ...smallRefunds, mode: "dry_run" });
    expect(await told(await agent.propose(refundOf("5")))).toContain("the tool has none");
  });
});

describe("a rule that denies or asks", () => {
  const noLarge = { name: "no-large", effect: "deny", when: [is("params.amount", "gt", 40)] };

  test("deny beats ask, and ask beats allow", async ({ agent }) => {
    await writeRule(smallRefunds);
    await writeRule({
      name: "look",
      effect: "ask",
      reason: "Finance looks at these",
      when: [is("params.amount", "gt", 20)],
    });
    await writeRule({ ...noLarge, reason: "Use a credit note." });
    expect(await statusOf(agent, refundOf("20"))).toBe("approved");
    expect(await told(await agent.propose(refundOf("30")))).toBe(
      "The rule look asks a person: Finance looks at these.",
    );
    const denied = await agent.call("POST", "/proposals", refundOf("45"));
    expect(denied).toMatchObject({
      status: 201,
      body: { status: "denied", feedback: { code: "denied_by_rule" } },
    });
    expect(denied.body.feedback.message).toContain(
      "no-large denies this action: Use a credit note.",
    );
    expect((await agent.redeem(denied.body)).body.code).toBe("denied_by_rule");
  });

  test("a denial in doubt goes to a person, whose approval settles it", async ({
    agent,
    reviewer,
  }) => {
    await writeRule({ type: "billing.*" });
    await writeRule({ ...noLarge, when: [...noLarge.when, inDollars] });
    expect(await statusOf(agent, refundOf("40"))).toBe("approved");
    for (const request of [
      refundOf("4e2"),
      refundOf(undefined),
      refundOf("39", { currency: "KWD" }),
    ]) {
      const proposal = await agent.propose(request);
      expect(await told(proposal)).toContain("no-large may deny this: it cannot be told whether");
      await reviewer.approve(proposal);
      expect((await agent.redeem(proposal)).status).toBe(200);
    }
  });

  test("a new denial ends what waits, and revokes a person's grant", async ({
    agent,
    reviewer,
  }) => {
    const [waiting, granted, small] = await Promise.all(
      ["45", "46", "5"].map((amount) => agent.propose(refundOf(amount))),
    );
    await reviewer.approve(granted);
    await reviewer.approve(small);
    const woken = agent.get(waiting, 20);
    await writeRule(noLarge);
    expect(await eventsOf(granted)).toContain("proposal.revoked");
    expect((await woken).status).toBe("denied");
    expect((await agent.redeem(granted)).body).toMatchObject({
      code: "denied_by_rule",
      proposal: { status: "revoked" },
    });
    expect((await agent.redeem(small)).status).toBe(200);
  });

  test("a denial by tag reaches proposals from before the type had it", async ({
    agent,
    reviewer,
  }) => {
    const [waiting, granted] = [
      await agent.propose(refundOf("5")),
      await agent.propose(refundOf("6")),
    ];
    await reviewer.approve(granted);
    await writeRule({ name: "freeze", effect: "deny", tag: "money" });
    expect((await agent.get(granted)).status).toBe("approved");
    await describeType(refundType);
    expect((await agent.redeem(granted)).body.code).toBe("denied_by_rule");
    expect((await agent.get(waiting)).status).toBe("denied");
  });

  test("an owner cannot edit their type out of its reach, and an admin can", async ({
    reviewer,
  }) => {
    await saveActionTypes(reviewer, [refundType]);
    await writeRule({ ...noLarge, tag: "money" });
    const escapes = [{ tags: [] }, { fields: { "params.amount": { change: "label" } } }];
    for (const change of escapes) {
      await expect(saveActionTypes(reviewer, [{ ...refundType, ...change }])).rejects.toThrow(
        "out of the reach of the rule no-large",
      );
    }
    await saveActionTypes(reviewer, [{ ...refundType, tags: ["money", "refunds"] }]);
    await saveActionTypes(await newPerson("admin", ["admin"]), [{ ...refundType, ...escapes[0] }]);
  });

  test("a new question revokes a rule's grant, and not a person's", async ({ agent, reviewer }) => {
    await writeRule(smallRefunds);
    const [byRule, byPerson] = [
      await agent.propose(refundOf("5")),
      await agent.propose(refundOf("99")),
    ];
    await reviewer.approve(byPerson);
    await writeRule({ name: "look", effect: "ask" });
    expect((await agent.redeem(byRule)).body.code).toBe("revoked");
    expect((await agent.redeem(byPerson)).status).toBe(200);
  });

  test("a narrowing or an edit is checked against the rules", async ({ agent, reviewer }) => {
    await describeType(refundType);
    await writeRule({ name: "no-pennies", effect: "deny", when: [is("params.amount", "lt", 1)] });
    const proposal = await agent.propose(refundOf("45"));
    const edit = { edits: [{ steps: ["amount"], text: "0.50" }] };
    await expect(reviewer.edit(proposal, edit)).rejects.toThrow("no-pennies denies");
    await expect(reviewer.narrow(proposal, { lower: { "params.amount": "0.50" } })).rejects.toThrow(
      "no-pennies denies",
    );
    expect(await reviewer.narrow(proposal, { lower: { "params.amount": "1.50" } })).toBe(
      "narrowed",
    );
  });

  test("a recheck field is held to the rules as it is at redemption", async ({ agent }) => {
    await describeType({
      type: "send",
      fields: { "facts.size": { change: "recheck", while: { op: "lte", value: 400 } } },
    });
    await writeRule({ when: [is("facts.size", "lte", 100)] });
    await writeRule({ name: "no-crowds", effect: "deny", when: [is("facts.size", "gt", 300)] });
    const redeemedAt = async (size) => {
      const proposal = await agent.propose({
        action: { type: "send", params: { size } },
        facts: { size: 90 },
      });
      return (await agent.redeem(proposal, { facts: { size } })).body.code;
    };
    expect([await redeemedAt(100), await redeemedAt(101), await redeemedAt(301)]).toEqual([
      undefined,
      "revoked",
      "denied_by_rule",
    ]);
  });

  test("it lasts until it expires, with or without an owner", async ({ agent }) => {
    const leaver = await newPerson("leaver", ["admin"]);
    await newPerson("admin", ["admin"]);
    await writeRule(
      { ...noLarge, expires: new Date(Date.now() + 3_600_000).toISOString() },
      leaver,
    );
    await disablePerson(operator, leaver.email);
    expect(await statusOf(agent, refundOf("45"))).toBe("denied");
    await travel(1);
    expect(await statusOf(agent, refundOf("45"))).toBe("pending");
  });
});

describe("no rule undoes a person", () => {
  const ofOrder = (amount) => refundOf(amount, { order: "1234" });

  test.for([
    ["narrow", { lower: { "params.amount": "70" } }],
    ["draftOnly", {}],
    ["requestRevision", { note: "Less." }],
    ["edit", { edits: [{ steps: ["amount"], text: "5" }] }],
    ["reject", { block: "exact" }],
  ])("for a day after %s", async ([answer, details], { agent, reviewer }) => {
    await describeType(refundType);
    await writeRule(smallRefunds);
    await reviewer[answer](await agent.propose(ofOrder("99")), details);
    await travel(23.9);
    expect(await told(await agent.propose(ofOrder("5")))).toContain("less than an approval");
    expect(await statusOf(agent, refundOf("5"))).toBe("approved");
    await travel(24.1);
    expect(await statusOf(agent, ofOrder("6"))).toBe("approved");
  });

  test("after revoking a rule's grant, and not after an approval", async ({ agent, reviewer }) => {
    await writeRule(smallRefunds);
    await reviewer.approve(await agent.propose(ofOrder("99")));
    const granted = await agent.propose(ofOrder("5"));
    await reviewer.revoke(granted);
    expect(await statusOf(agent, ofOrder("5"))).toBe("pending");
  });

  test("when what was reduced is a read, or comes back under another label or target", async ({
    agent,
    reviewer,
  }) => {
    await describeType({
      type: "read",
      impact: "read",
      fields: { "params.label": { change: "label" } },
    });
    const read = (label, path = "a") => ({ action: { type: "read", params: { path, label } } });
    const first = await agent.propose(read("one"));
    await reviewer.requestRevision(first, { note: "Not that file." });
    await writeRule({ type: "read" });
    expect(await statusOf(agent, read("two"))).toBe("pending");
    expect(await statusOf(agent, { ...read("two", "b"), revises: first.id })).toBe("pending");
    expect(await statusOf(agent, read("two", "c"))).toBe("approved");
  });

  test("another write to a rejected target goes to a person, and a read does not", async ({
    agent,
    reviewer,
  }) => {
    await describeType({ type: "order.read", impact: "read" });
    const other = await newAgent("other", reviewer.email);
    const rejected = await agent.propose(ofOrder("99"));
    await reviewer.reject(rejected);
    await writeRule({});
    const about = (type) => ({ action: { ...ofOrder("1").action, type } });
    expect(await told(await other.propose(about("order.credit")))).toContain(
      "rejected something about the same target",
    );
    expect(await statusOf(other, about("order.read"))).toBe("approved");
    expect(await statusOf(agent, ofOrder("5"))).toBe("denied");
    await liftBlock(reviewer, rejected);
    expect(await statusOf(other, about("order.note"))).toBe("approved");
  });

  test("an irreversible action is not allowed twice in a day", async ({ agent }) => {
    await describeType({ type: "undoable", impact: "reversible" });
    await writeRule({});
    const undoable = { action: { type: "undoable", params: {} } };
    await run(agent, ofOrder("4"), "failed");
    await run(agent, ofOrder("5"));
    await run(agent, undoable);
    expect((await run(agent, undoable)).status).toBe("executing");
    expect((await run(agent, ofOrder("4"))).status).toBe("executing");
    const again = await run(agent, ofOrder("5"));
    expect(await told(again)).toContain("the identical action has already run");
    await travel(24.1);
    expect((await run(agent, ofOrder("5"))).status).toBe("executing");
  });
});

describe("a rule's unused grant is refused", () => {
  const endings = {
    "it is disabled": () => setRuleEnabled(operator, "small-refunds", false),
    "it has been changed": () => writeRule({ ...smallRefunds, reviewEvery: "1d" }),
    "it has expired": () => travel(0.6),
    "it has no active owner": () => disablePerson(operator, "keeper@example.com"),
    "its owner no longer owns this agent": () =>
      setAgentOwner(operator, { name: "support", owner: "reviewer@example.com" }),
  };

  test.for(Object.keys(endings))("once %s", async (why, { agent }) => {
    const keeper = await newPerson("keeper", ["owner"], ["shop"]);
    await setAgentOwner(operator, { name: "support", owner: "shop" });
    const expires = new Date(Date.now() + 1_800_000).toISOString();
    await writeRule({ ...smallRefunds, owner: keeper.email, expires }, keeper);
    const [used, unused] = [await agent.propose(refundOf("5")), await agent.propose(refundOf("5"))];
    expect((await agent.redeem(used)).status).toBe(200);
    await endings[why]();
    const { body } = await agent.redeem(unused);
    expect(body).toMatchObject({ code: "revoked", proposal: { status: "revoked" } });
    expect(body.detail).toContain(why);
    expect((await agent.report(used)).body.status).toBe("succeeded");
    if (why !== "it has been changed")
      expect(await told(await agent.propose(refundOf("5")))).toContain(why);
  });

  test("for now while its agent is paused", async ({ agent }) => {
    await writeRule(smallRefunds);
    const granted = await agent.propose(refundOf("5"));
    await pauseAgent(operator, "support");
    expect((await agent.redeem(granted)).body.code).toBe("agent_paused");
    expect((await agent.call("POST", "/proposals", refundOf("5"))).body.code).toBe("agent_paused");
  });
});
