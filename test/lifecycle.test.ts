import { describe, expect } from "vitest";
import { pauseAgent, resumeAgent, setAgentOwner } from "@/lib/agents/manage-agents";
import { disablePerson, updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { catchUpAgent, catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { reconcile } from "@/lib/proposals/decide";
import { eventsOf, newAgent, newPerson, runOutOfTime, sql, test } from "./fixtures";
import { refundAction } from "./raw-agent";

const facts = { version: 7, refunded: false };
const withAmount = (amount) => ({ ...refundAction, params: { ...refundAction.params, amount } });
const secondsBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;
const refusal = (code) => ({ status: 409, body: { code } });

test("a proposal is approved, redeemed and reported, with an event for each step", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose({ facts });
  expect(proposal).toMatchObject({
    status: "pending",
    url: `${agent.url}/proposals/${proposal.id}`,
  });
  expect(await agent.redeem(proposal, { facts })).toMatchObject(refusal("not_granted"));

  await reviewer.approve(proposal);
  expect(await agent.get(proposal)).toMatchObject({
    status: "approved",
    grant: { action: refundAction, mode: "live" },
  });
  const execution = await agent.redeem(proposal, { facts });
  expect(execution).toMatchObject({ status: 200, body: { action: refundAction, mode: "live" } });
  await agent.report(execution.body, { status: "succeeded", result: { refund: "re_1" } });

  expect(await agent.get(proposal)).toMatchObject({
    status: "succeeded",
    execution: { result: { refund: "re_1" } },
  });
  expect(await eventsOf(proposal)).toEqual(
    ["created", "approved", "executing", "succeeded"].map((step) => `proposal.${step}`),
  );
});

describe("keys and joining", () => {
  test("a key returns its proposal whatever the facts now are, and names one action", async ({
    agent,
  }) => {
    const first = await agent.call("POST", "/proposals", { key: "k", action: refundAction, facts });
    const again = await agent.call("POST", "/proposals", {
      key: "k",
      action: refundAction,
      facts: { version: 9 },
    });
    const other = await agent.call("POST", "/proposals", {
      key: "k",
      action: withAmount("250.00"),
    });

    expect(first.status).toBe(201);
    expect(again).toMatchObject({ status: 200, body: { id: first.body.id } });
    expect(other).toMatchObject(refusal("key_reused"));
    expect(other.body.detail).toContain('params.amount "25.00" → "250.00"');
  });

  test("a key belongs to its agent", async ({ agent, reviewer }) => {
    const other = await newAgent("other", reviewer.email);
    expect((await other.propose({ key: "k" })).id).not.toBe((await agent.propose({ key: "k" })).id);
  });

  test("a key whose proposal expired starts a linked revision, and a rejected one does not", async ({
    agent,
    reviewer,
  }) => {
    const first = await agent.propose({ key: "k" });
    await runOutOfTime(first);
    const second = await agent.propose({ key: "k" });
    expect(second.status).toBe("pending");
    expect(await agent.get(first)).toMatchObject({ status: "expired", revisedBy: second.id });

    await reviewer.reject(second);
    expect(await agent.propose({ key: "k" })).toMatchObject({ id: second.id, status: "rejected" });
  });

  for (const key of ["k", undefined]) {
    test(`twenty identical requests at once make one proposal, with key ${key}`, async ({
      agent,
    }) => {
      const proposals = await Promise.all(Array.from({ length: 20 }, () => agent.propose({ key })));
      expect(new Set(proposals.map(({ id }) => id)).size).toBe(1);
      expect(await sql("SELECT FROM proposals")).toHaveLength(1);
    });
  }

  test("without a key, a call joins an open proposal but not a finished one", async ({
    agent,
    reviewer,
  }) => {
    const first = await agent.propose({ key: "k" });
    const reordered = { ...refundAction, params: { currency: "USD", amount: "25.00" } };
    expect((await agent.propose({ action: reordered })).id).toBe(first.id);
    await reviewer.approve(first);
    await agent.redeem(first);
    expect((await agent.propose()).id).toBe(first.id);
    await agent.report(first);

    expect(await agent.propose()).toMatchObject({ status: "pending" });
    expect(await agent.propose({ key: "k" })).toMatchObject({ id: first.id, status: "succeeded" });
  });

  test("a revision replaces the open proposal that it revises", async ({ agent, reviewer }) => {
    const first = await agent.propose();
    await reviewer.approve(first);
    const second = await agent.propose({ action: withAmount("20.00"), revises: first.id });

    expect(await eventsOf(first)).toContain("proposal.withdrawn");
    expect(await agent.redeem(first)).toMatchObject(refusal("not_granted"));
    expect(await agent.get(first)).toMatchObject({ revisedBy: second.id });
  });
});

describe("what a repeat may not lose", () => {
  const mail = { type: "email.send", params: {} };

  test("a call with `after` does not join a proposal that would not wait", async ({ agent }) => {
    const [refund, eager] = [
      await agent.propose(),
      await agent.propose({ key: "k", action: mail }),
    ];
    const patient = await agent.propose({ action: mail, after: refund.id });

    expect(patient.id).not.toBe(eager.id);
    expect((await agent.propose({ action: mail, after: refund.id })).id).toBe(patient.id);
    expect(
      await agent.call("POST", "/proposals", { key: "k", action: mail, after: refund.id }),
    ).toMatchObject(refusal("key_reused"));
  });

  test("a revision with new facts does not join the proposal that it revises", async ({
    agent,
  }) => {
    const first = await agent.propose({ facts });
    const revise = () => agent.propose({ facts: { version: 8 }, revises: first.id });
    const second = await revise();
    expect(await agent.get(first)).toMatchObject({ status: "withdrawn", revisedBy: second.id });
    expect((await revise()).id).toBe(second.id);
  });

  test("what comes after a proposal that has already failed is stale at once", async ({
    agent,
    reviewer,
  }) => {
    const refund = await agent.propose();
    await reviewer.reject(refund);
    expect((await agent.propose({ action: mail, after: refund.id })).status).toBe("stale");
  });
});

describe("the two clocks", () => {
  test("an agent may ask for a shorter review, and not a longer one", async ({ agent }) => {
    const short = await agent.propose({ key: "short", expiresInSeconds: 90 });
    const long = await agent.propose({ key: "long", expiresInSeconds: 999_999 });
    const lengths = await sql(
      `SELECT extract(epoch FROM "expiresAt" - "createdAt")::int AS s FROM proposals WHERE id IN ($1, $2) ORDER BY s`,
      short.id,
      long.id,
    );
    expect(lengths).toEqual([{ s: 90 }, { s: 86_400 }]);
  });

  test("silence refuses with no job running, and ends a long poll", async ({ agent, reviewer }) => {
    const proposal = await agent.propose({ expiresInSeconds: 1 });
    expect(await agent.get(proposal, 30)).toMatchObject({
      status: "expired",
      feedback: { code: "review_expired" },
    });
    await expect(reviewer.approve(proposal)).rejects.toThrow("expired");
  });

  test("an approval just before the review deadline has the grant's full window", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose({ expiresInSeconds: 30 });
    await reviewer.approve(proposal);
    const [{ at }] = await sql("SELECT at FROM decisions");
    expect(secondsBetween(at.toISOString(), (await agent.get(proposal)).grant.expiresAt)).toBe(
      3600,
    );
  });

  test("an unused grant expires", async ({ agent, reviewer }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal, { grantSeconds: 60 });
    await runOutOfTime(proposal);
    expect(await agent.redeem(proposal)).toMatchObject(refusal("expired"));
  });

  test("the job records deadlines that nobody looked at", async ({ agent }) => {
    const [late, timely] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
    await runOutOfTime(late);
    await catchUpOverdue();
    expect(await eventsOf(late)).toEqual(["proposal.created", "proposal.expired"]);
    expect(await eventsOf(timely)).toEqual(["proposal.created"]);
  });

  test("a grant's clock starts at notBefore, and it cannot be used earlier", async ({
    agent,
    reviewer,
  }) => {
    const notBefore = new Date(Date.now() + 7_200_000).toISOString();
    const early = await agent.propose({ action: { ...refundAction, notBefore } });
    const due = await agent.propose({
      action: { ...refundAction, notBefore: "2020-01-01T00:00:00+05:30" },
    });
    await reviewer.approve(early);
    await reviewer.approve(due);

    expect(secondsBetween(notBefore, (await agent.get(early)).grant.expiresAt)).toBe(3600);
    expect(await agent.redeem(early)).toMatchObject(refusal("too_early"));
    expect((await agent.redeem(due)).status).toBe(200);
  });
});

describe("redemption", () => {
  const changes = {
    amount: withAmount("250.00"),
    "type of a value": withAmount(25),
    "set of params": { ...refundAction, params: { ...refundAction.params, extra: null } },
    target: { ...refundAction, target: { type: "order", id: "1235" } },
    environment: { ...refundAction, environment: "staging" },
    type: { ...refundAction, type: "billing.charge" },
    "person acted for": { ...refundAction, onBehalfOf: "someone" },
  };
  for (const [what, action] of Object.entries(changes)) {
    test(`another ${what} is refused, and the grant stays usable`, async ({ agent, reviewer }) => {
      const proposal = await agent.propose({ facts });
      await reviewer.approve(proposal);
      expect(await agent.redeem(proposal, { action, facts: { version: 1 } })).toMatchObject(
        refusal("action_mismatch"),
      );
      expect((await agent.redeem(proposal, { facts })).status).toBe(200);
      expect(await eventsOf(proposal)).toContain("redemption.refused");
    });
  }

  test("another mode, missing facts or a missing profile leave the grant usable", async ({
    agent,
    reviewer,
  }) => {
    const profile = { model: "a" };
    const proposal = await agent.propose({ facts, profile });
    await reviewer.approve(proposal);

    expect(await agent.redeem(proposal, { facts, profile, mode: "dry_run" })).toMatchObject(
      refusal("wrong_mode"),
    );
    expect(await agent.redeem(proposal, { facts: { version: 7 }, profile })).toMatchObject(
      refusal("facts_missing"),
    );
    expect(await agent.redeem(proposal, { facts })).toMatchObject(refusal("facts_missing"));
    expect((await agent.redeem(proposal, { facts, profile })).status).toBe(200);
  });

  for (const [now, said] of [
    [{ ...facts, version: 8 }, "version 7 → 8"],
    [{ version: 8 }, "version 7 → 8"],
    [{ ...facts, disputed: true }, "disputed absent → true"],
  ] as const) {
    test(`the facts ${JSON.stringify(now)} make the grant stale for good`, async ({
      agent,
      reviewer,
    }) => {
      const proposal = await agent.propose({ facts });
      await reviewer.approve(proposal);
      const refused = await agent.redeem(proposal, { facts: now });

      expect(refused).toMatchObject({
        body: { code: "facts_changed", proposal: { status: "stale" } },
      });
      expect(refused.body.detail).toContain(said);
      expect(await agent.redeem(proposal, { facts })).toMatchObject(refusal("stale"));
    });
  }

  test("a changed profile makes the grant stale", async ({ agent, reviewer }) => {
    const proposal = await agent.propose({ profile: { model: "a" } });
    await reviewer.approve(proposal);
    expect(await agent.redeem(proposal, { profile: { model: "b" } })).toMatchObject(
      refusal("stale"),
    );
    expect((await agent.get(proposal)).status).toBe("stale");
  });

  test("an attempt can be repeated while executing, and no other gets in", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    const attempt = "attempt-1";
    const first = await agent.redeem(proposal, { attempt });

    expect((await agent.redeem(proposal, { attempt })).body).toEqual(first.body);
    expect(await agent.redeem(proposal, { attempt, action: withAmount("1") })).toMatchObject(
      refusal("action_mismatch"),
    );
    expect(await agent.redeem(proposal)).toMatchObject(refusal("already_redeemed"));
    await agent.report(proposal);
    expect(await agent.redeem(proposal, { attempt })).toMatchObject(refusal("already_redeemed"));
  });

  test("a paused agent is refused until it is resumed", async ({ agent, reviewer }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    await pauseAgent(reviewer, agent.name);
    expect(await agent.redeem(proposal)).toMatchObject(refusal("agent_paused"));
    expect(await agent.call("POST", "/proposals", { action: withAmount("1") })).toMatchObject(
      refusal("agent_paused"),
    );

    await resumeAgent(reviewer, agent.name);
    expect((await agent.redeem(proposal)).status).toBe(200);
  });

  const losses = {
    "is disabled": (email) => disablePerson(operator, email),
    "loses the role": (email) => updatePerson(operator, { email, roles: ["owner"] }),
    "leaves the team": (email) => updatePerson(operator, { email, teams: [] }),
  };
  for (const [what, lose] of Object.entries(losses)) {
    test(`a grant is revoked when its approver ${what}`, async () => {
      const leaver = await newPerson("leaver", ["reviewer"], ["finance"]);
      const stayer = await newPerson("stayer", ["reviewer"], ["finance"]);
      const agent = await newAgent("payer", "finance");
      const [lost, kept] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
      await leaver.approve(lost);
      await stayer.approve(kept);
      await lose(leaver.email);

      expect(await agent.redeem(lost)).toMatchObject({
        body: { code: "authority_lost", proposal: { status: "revoked" } },
      });
      expect((await agent.redeem(kept)).status).toBe(200);
    });
  }

  test("`after` waits for the other proposal to succeed", async ({ agent, reviewer }) => {
    const refund = await agent.propose();
    const message = await agent.propose({
      action: { type: "email.send", params: {} },
      after: refund.id,
    });
    await reviewer.approve(refund);
    await reviewer.approve(message);
    await agent.redeem(refund);
    expect(await agent.redeem(message)).toMatchObject(refusal("too_early"));

    await agent.report(refund);
    expect((await agent.redeem(message)).status).toBe(200);
  });

  test("what was to come after a rejected proposal is stale", async ({ agent, reviewer }) => {
    const refund = await agent.propose();
    const message = await agent.propose({
      action: { type: "email.send", params: {} },
      after: refund.id,
    });
    await reviewer.reject(refund);
    expect(await eventsOf(message)).toContain("proposal.stale");
  });
});

describe("one effect at a time", () => {
  test("of twenty grants for one effect redeemed at once, one executes", async ({
    agent,
    reviewer,
  }) => {
    const proposals = await Promise.all(
      Array.from({ length: 20 }, (_, n) => agent.propose({ action: withAmount(`${n}.00`) })),
    );
    for (const proposal of proposals) await reviewer.approve(proposal);
    const replies = await Promise.all(proposals.map((proposal) => agent.redeem(proposal)));

    expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
    expect(replies.filter(({ body }) => body.code === "effect_in_progress")).toHaveLength(19);
  });

  test("a success makes stale the proposals with old facts or the same action, and no others", async ({
    agent,
    reviewer,
  }) => {
    const other = await newAgent("other", reviewer.email);
    const winner = await agent.propose({ key: "winner" });
    const twin = await other.propose();
    const withFacts = await agent.propose({ action: withAmount("1.00"), facts });
    const unrelated = await agent.propose({ action: withAmount("2.00") });
    for (const proposal of [winner, twin, unrelated]) await reviewer.approve(proposal);
    await agent.redeem(winner);
    await agent.report(winner);

    expect(await eventsOf(twin)).toContain("proposal.stale");
    expect(await eventsOf(withFacts)).toContain("proposal.stale");
    expect((await agent.redeem(unrelated)).status).toBe(200);
  });

  test("a partial outcome makes its twin stale, or the items that succeeded would run again", async ({
    agent,
    reviewer,
  }) => {
    const [first, twin] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
    await reviewer.approve(first);
    await reviewer.approve(twin);
    await agent.redeem(first);
    await agent.report(first, { status: "partial" });
    expect(await eventsOf(twin)).toContain("proposal.stale");
  });

  test("two spellings of one path are one effect", async ({ agent, reviewer }) => {
    const write = (id) =>
      agent.propose({ action: { type: "write", target: { type: "file", id }, params: {} } });
    const [first, second] = [await write("notes.txt"), await write("./notes.txt")];
    await reviewer.approve(first);
    await reviewer.approve(second);
    await agent.redeem(first);
    expect(await agent.redeem(second)).toMatchObject(refusal("effect_in_progress"));
  });

  test("a failure leaves its twin usable", async ({ agent, reviewer }) => {
    const [first, twin] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
    await reviewer.approve(first);
    await reviewer.approve(twin);
    await agent.redeem(first);
    await agent.report(first, { status: "failed" });
    expect((await agent.redeem(twin)).status).toBe(200);
  });
});

describe("outcomes", () => {
  async function executing(agent, reviewer, request = {}) {
    const proposal = await agent.propose({ key: "executing" });
    await reviewer.approve(proposal);
    return (await agent.redeem(proposal, request)).body;
  }

  test("a lease is renewed until it lapses, and a late report settles it", async ({
    agent,
    reviewer,
  }) => {
    const execution = await executing(agent, reviewer, { leaseSeconds: 600 });
    const renew = () => agent.call("POST", `/executions/${execution.id}/renew`);
    await sql("UPDATE proposals SET deadline = now() + interval '1 minute'");
    expect(
      secondsBetween(execution.startedAt, (await renew()).body.leaseExpiresAt),
    ).toBeGreaterThanOrEqual(600);

    await runOutOfTime(execution);
    expect(await renew()).toMatchObject(refusal("outcome_unresolved"));
    expect((await agent.get(execution)).status).toBe("unknown");
    expect((await agent.report(execution)).body.status).toBe("succeeded");
  });

  test("an unknown outcome blocks a fresh approval until the owner settles it", async ({
    agent,
    reviewer,
  }) => {
    const execution = await executing(agent, reviewer);
    await runOutOfTime(execution);
    const retry = await agent.propose({ key: "retry" });
    await reviewer.approve(retry);
    expect(await agent.redeem(retry)).toMatchObject(refusal("outcome_unresolved"));

    const finding = { id: execution.id, status: "failed", note: "Not in the ledger." } as const;
    await expect(
      reconcile(await newPerson("auditor", ["auditor", "owner"]), finding),
    ).rejects.toThrow("Only the agent's owner");
    await reconcile(reviewer, finding);
    expect((await agent.redeem(retry)).status).toBe(200);
  });

  test("settling an unknown as done makes the retry stale", async ({ agent, reviewer }) => {
    const execution = await executing(agent, reviewer);
    await agent.report(execution, { status: "unknown", result: { error: "timeout" } });
    const retry = await agent.propose({ key: "retry" });
    await reviewer.approve(retry);
    await reconcile(reviewer, { id: execution.id, status: "succeeded", note: "In the ledger." });
    expect((await agent.get(execution)).execution.result).toBeUndefined();
    expect(await agent.redeem(retry)).toMatchObject(refusal("stale"));
  });

  test("a new owner takes over what a disabled one left", async ({ agent, reviewer }) => {
    const execution = await executing(agent, reviewer);
    await runOutOfTime(execution);
    const [pending, granted] = [
      await agent.propose({ key: "a" }),
      await agent.propose({ key: "b" }),
    ];
    await reviewer.approve(granted);
    const heir = await newPerson("heir", ["reviewer", "owner"]);
    const handover = { name: agent.name, owner: heir.email };
    await expect(setAgentOwner(heir, handover)).rejects.toThrow("Only the agent's owner");
    await catchUpAgent((await setAgentOwner(operator, handover)).agentId);

    expect((await agent.get(granted)).status).toBe("revoked");
    await expect(reviewer.approve(pending)).rejects.toThrow("not yours to decide");
    await heir.approve(pending);
    await reconcile(heir, { id: execution.id, status: "failed", note: "Not there." });
    expect((await agent.redeem(pending)).status).toBe(200);
  });

  test("a settled outcome is final, and a contradiction goes on record", async ({
    agent,
    reviewer,
  }) => {
    const execution = await executing(agent, reviewer);
    await agent.report(execution, { status: "failed", result: 1 });

    expect(await agent.report(execution, { status: "failed", result: 2 })).toMatchObject({
      status: 200,
      body: { result: 1 },
    });
    expect(await agent.report(execution)).toMatchObject(refusal("outcome_settled"));
    await expect(
      reconcile(reviewer, { id: execution.id, status: "succeeded", note: "x" }),
    ).rejects.toThrow("not unknown");
    expect((await agent.get(execution)).status).toBe("failed");
    await agent.report(execution);
    expect((await eventsOf(execution)).slice(-2)).toEqual([
      "proposal.failed",
      "execution.contradicted",
    ]);
  });

  test("a grant that was never redeemed takes no outcome", async ({ agent, reviewer }) => {
    const proposal = await agent.propose();
    await reviewer.approve(proposal);
    expect(await agent.report(proposal)).toMatchObject(refusal("not_executing"));
  });

  for (const [items, status] of [
    [["succeeded", "succeeded"], "succeeded"],
    [["failed", "failed"], "failed"],
    [["succeeded", "failed"], "partial"],
    [["succeeded", "failed", "unknown"], "unknown"],
  ] as const) {
    test(`a batch of ${items.join(", ")} is ${status}`, async ({ agent, reviewer }) => {
      const reply = await agent.report(await executing(agent, reviewer), {
        items: items.map((status) => ({ status })),
      });
      expect(reply.body.status).toBe(status);
    });
  }
});

describe("taking it back", () => {
  test("a withdrawn proposal cannot be approved, and an execution cannot be withdrawn", async ({
    agent,
    reviewer,
  }) => {
    const withdraw = ({ id }) => agent.call("POST", `/proposals/${id}/withdraw`);
    const [unwanted, running] = [
      await agent.propose({ key: "a" }),
      await agent.propose({ key: "b" }),
    ];
    await reviewer.approve(running);
    await agent.redeem(running);

    expect((await withdraw(unwanted)).body.status).toBe("withdrawn");
    expect((await withdraw(unwanted)).status).toBe(200);
    await expect(reviewer.approve(unwanted)).rejects.toThrow("withdrawn");
    expect(await withdraw(running)).toMatchObject(refusal("already_redeemed"));
  });

  test("the end of a run withdraws what it has not used, and nothing else", async ({
    agent,
    reviewer,
  }) => {
    const run = { id: "run/17", state: { step: 3 } };
    const other = await newAgent("other", reviewer.email);
    const [pending, granted, running] = [
      await agent.propose({ key: "a", run }),
      await agent.propose({ key: "b", run }),
      await agent.propose({ key: "c", run }),
    ];
    const [otherRun, otherAgent] = [
      await agent.propose({ key: "d", run: { id: "18" } }),
      await other.propose({ run }),
    ];
    await reviewer.approve(granted);
    await reviewer.approve(running);
    await agent.redeem(running);

    expect((await agent.call("POST", "/runs/run%2F17/end")).body).toEqual({ withdrawn: 2 });
    const after = await Promise.all([pending, granted, running, otherRun].map((p) => agent.get(p)));
    expect(after.map(({ status }) => status)).toEqual([
      "withdrawn",
      "withdrawn",
      "executing",
      "pending",
    ]);
    expect(await other.get(otherAgent)).toMatchObject({ status: "pending", run });
  });

  test("revoking stops an unused grant, and is on record when too late", async ({
    agent,
    reviewer,
  }) => {
    const [unused, used] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
    await expect(reviewer.revoke(unused)).rejects.toThrow("Reject the proposal instead");
    await reviewer.approve(unused);
    await reviewer.approve(used);
    await reviewer.revoke(unused);
    await agent.redeem(used);

    expect(await agent.redeem(unused)).toMatchObject(refusal("revoked"));
    await expect(reviewer.revoke(used)).rejects.toThrow("too late");
    expect((await eventsOf(used)).at(-1)).toBe("revocation.too_late");
    expect((await agent.get(used)).status).toBe("executing");
  });
});
