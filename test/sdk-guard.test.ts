import { Countersign } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { operator } from "@/lib/platform/audit";
import { eventsOf, runOutOfTime, sql } from "./fixtures";
import { eventually, latch, start, teapot, test } from "./sdk-fixtures";

const waysToWait = [
  { kind: "no facts", facts: undefined },
  { kind: "facts", facts: () => ({ version: 1 }) },
];

describe("a decision", () => {
  test("to approve runs the tool once", async ({ refund, reviewer, shop, agent }) => {
    const call = start(refund, teapot);
    const proposal = await call.proposed;
    expect(await shop.refunds()).toEqual([]);
    await reviewer.approve(proposal);

    const outcome = await call.outcome;
    expect(outcome).toMatchObject({ status: "succeeded", alreadyDone: false, result: teapot });
    expect(outcome.proposal).toMatchObject({ id: proposal.id, status: "succeeded" });
    const { execution } = await agent.get(proposal);
    expect(execution).toMatchObject({ status: "succeeded", result: teapot });
    expect(await shop.refunds()).toMatchObject([{ idempotencyKey: execution.idempotencyKey }]);
  });

  test("to reject gives the reason, and holds when reworded", async ({
    refund,
    reviewer,
    shop,
  }) => {
    const call = start(refund, teapot);
    await reviewer.reject(await call.proposed, { note: "Send a replacement." });

    const message = expect.stringContaining("Send a replacement.");
    expect(await call.outcome).toMatchObject({ status: "rejected", message });
    expect(await refund({ ...teapot, amount: "24.00" })).toMatchObject({ status: "denied" });
    expect(await shop.refunds()).toEqual([]);
  });

  test("that is revoked runs nothing", async ({ refund, reviewer, shop }) => {
    const onProposed = (proposal) =>
      reviewer.approve(proposal).then(() => reviewer.revoke(proposal));

    expect(await refund(teapot, { onProposed })).toMatchObject({ status: "revoked" });
    expect(await shop.refunds()).toEqual([]);
  });

  test("that never comes runs nothing", async ({ refund, shop }) => {
    expect(await refund(teapot, { onProposed: runOutOfTime })).toMatchObject({ status: "expired" });
    expect(await shop.refunds()).toEqual([]);
  });

  test("goes to its own call, in any order", async ({ countersign, reviewer }) => {
    const run = vi.fn(({ to }) => to);
    const send = countersign.guard("mail.send", { run });
    const calls = ["a@example.com", "b@example.com", "c@example.com"].map((to) =>
      start(send, { to }),
    );
    const [first, second, third] = await Promise.all(calls.map((call) => call.proposed));
    await reviewer.approve(third);
    await reviewer.reject(first);
    await reviewer.approve(second);

    expect(await Promise.all(calls.map((call) => call.outcome))).toMatchObject([
      { status: "rejected" },
      { result: "b@example.com" },
      { result: "c@example.com" },
    ]);
    expect(run).toHaveBeenCalledTimes(2);
  });
});

describe("what is proposed", () => {
  test("carries the call's options and the client's settings", async ({ agent, approved }) => {
    const profile = { model: "small", tools: ["send"] };
    const countersign = new Countersign({ ...agent, environment: "staging", profile });
    const send = countersign.guard("mail.send", { run: () => "sent" });
    const run = { id: "run-1", next: ["Close the ticket"], state: { step: 2 } };
    const claims = { note: "Why", uncertainty: "Doubt", evidence: [{ title: "Proof" }] };
    const notBefore = new Date(0);
    const options = { ...approved, ...claims, run, onBehalfOf: "ada", notBefore };

    const { status, proposal } = await send({}, options);
    expect(status).toBe("succeeded");
    expect(proposal).toMatchObject({
      action: { environment: "staging", onBehalfOf: "ada", notBefore: notBefore.toISOString() },
      run,
    });
    const stored = (await sql("SELECT body FROM contents")).map(({ body }) => JSON.parse(body));
    expect(stored).toContainEqual(claims);
    expect(stored).toContainEqual(expect.objectContaining({ profile }));
  });

  test("is in the tool's environment, if it names one", async ({ countersign, approved }) => {
    const send = countersign.guard("mail.send", { run: vi.fn(), environment: "sandbox" });

    expect((await send({}, approved)).proposal.action.environment).toBe("sandbox");
  });

  test("is refused with the server's code and advice", async ({ agent, refund, shop }) => {
    const run = vi.fn();
    const stranger = new Countersign({ url: agent.url, key: "wrong" }).guard("mail.send", { run });
    await refund(teapot, { key: "call_0", waitSeconds: 0 });

    await expect(stranger({})).rejects.toMatchObject({ code: "unauthorized", status: 401 });
    await expect(refund({ ...teapot, amount: "9.00" }, { key: "call_0" })).rejects.toMatchObject({
      code: "key_reused",
      message: expect.stringContaining("new key"),
    });
    await expect(refund(teapot, { note: "x".repeat(30 * 2 ** 20) })).rejects.toMatchObject({
      code: "too_large",
    });
    await expect(refund(teapot, { waitSeconds: NaN })).rejects.toThrow("waitSeconds");
    expect(run).not.toHaveBeenCalled();
    expect(await shop.refunds()).toEqual([]);
  });
});

describe("facts", () => {
  test("that changed while waiting make the call stale", async ({ refund, reviewer, shop }) => {
    const call = start(refund, teapot);
    const proposal = await call.proposed;
    await shop.touch("1234");
    await reviewer.approve(proposal);

    const message = expect.stringMatching(/7.+8/);
    expect(await call.outcome).toMatchObject({ status: "stale", message });
    expect(await shop.refunds()).toEqual([]);
  });

  test("that cannot be read run nothing, and keep the grant", async ({ countersign, approved }) => {
    const run = vi.fn();
    const facts = vi.fn(() => ({ version: 1 }));
    facts.mockReturnValueOnce({ version: 1 }).mockRejectedValueOnce(new Error("Shop is down"));
    const send = countersign.guard("mail.send", { facts, run });

    await expect(send({}, approved)).rejects.toMatchObject({
      code: "facts_unreadable",
      message: expect.stringContaining("Shop is down"),
    });
    expect(run).not.toHaveBeenCalled();
    expect(await send({})).toMatchObject({ status: "succeeded" });
    expect(run).toHaveBeenCalledExactlyOnceWith(
      {},
      expect.objectContaining({ facts: { version: 1 } }),
    );
  });

  test("that went missing leave the call pending", async ({ countersign, approved }) => {
    const run = vi.fn();
    const facts = vi.fn(() => ({})).mockReturnValueOnce({ version: 1 });

    const outcome = await countersign.guard("mail.send", { facts, run })({}, approved);
    expect(outcome).toMatchObject({ status: "pending", refusal: "facts_missing" });
    expect(run).not.toHaveBeenCalled();
  });

  test("cost one request more than having none", async ({ relayed, relay, approved }) => {
    await relayed.guard("mail.send", { run: vi.fn() })({}, approved);
    expect(relay.calls.splice(0)).toEqual(["proposals", "redeem", "outcome"]);

    await relayed.guard("mail.send", { run: vi.fn(), facts: () => ({ ok: true }) })({}, approved);
    expect(relay.calls).toEqual(["proposals", "get", "redeem", "outcome"]);
  });
});

describe("a wait that ends", () => {
  test.for(waysToWait)(
    "is pending, and a later call joins the proposal ($kind)",
    async ({ facts }, { countersign, reviewer }) => {
      const run = vi.fn();
      const send = countersign.guard("mail.send", { facts, run });
      const { status, proposal, message } = await send({}, { waitSeconds: 0.2 });
      expect([status, proposal.status]).toEqual(["pending", "pending"]);
      expect(message).toContain(proposal.url);
      await reviewer.approve(proposal);
      expect(run).not.toHaveBeenCalled();

      const outcome = await send({}, { waitSeconds: 0 });
      expect(outcome).toMatchObject({ status: "succeeded", proposal: { id: proposal.id } });
      expect(run).toHaveBeenCalledOnce();
    },
  );
});

describe("a grant that is refused for now", () => {
  test("is used once the agent is resumed", async ({ refund, reviewer, shop, agent }) => {
    const { proposal } = await refund(teapot, { waitSeconds: 0 });
    await reviewer.approve(proposal);
    await pauseAgent(operator, agent.name);

    const paused = await refund(teapot, { waitSeconds: 0 });
    expect(paused).toMatchObject({ status: "pending", refusal: "agent_paused" });
    const call = start(refund, teapot);
    await eventually(async () => {
      expect((await eventsOf(proposal)).slice(-3)).toEqual(Array(3).fill("redemption.refused"));
    });
    expect(await shop.refunds()).toEqual([]);

    await resumeAgent(operator, agent.name);
    expect(await call.outcome).toMatchObject({ status: "succeeded" });
    expect(await shop.refunds()).toHaveLength(1);
  });

  test("is not tried again before its time", async ({ refund, approved, shop }) => {
    const options = { ...approved, notBefore: "2099-01-01T00:00:00Z", waitSeconds: 1 };
    const { proposal, ...outcome } = await refund(teapot, options);

    expect(outcome).toMatchObject({ status: "pending", refusal: "too_early" });
    const refusals = (await eventsOf(proposal)).filter((type) => type === "redemption.refused");
    expect(refusals).toHaveLength(1);
    expect(await shop.refunds()).toEqual([]);
  });

  test("is used when its time comes", async ({ countersign, approved }) => {
    const notBefore = new Date(Date.now() + 500);
    const send = countersign.guard("mail.send", { run: () => Date.now() });

    const { result } = await send({}, { ...approved, notBefore });
    expect(result).toBeGreaterThanOrEqual(notBefore.getTime());
  });

  test("is used after the proposal that it follows", async ({
    countersign,
    reviewer,
    approved,
  }) => {
    const steps: string[] = [];
    const step = countersign.guard("job.step", { run: ({ name }) => steps.push(name) });
    const first = start(step, { name: "first" });
    const after = (await first.proposed).id;

    const early = await step({ name: "second" }, { ...approved, after, waitSeconds: 0.2 });
    expect(early).toMatchObject({ status: "pending", refusal: "too_early" });
    const second = start(step, { name: "second" }, { after });
    await reviewer.approve(await first.proposed);
    await Promise.all([first.outcome, second.outcome]);
    expect(steps).toEqual(["first", "second"]);
  });
});

describe("identical calls", () => {
  test.for([undefined, "one-key"])(
    "six at once run the tool once (key: %s)",
    async (key, { refund, reviewer, shop }) => {
      const calls = Array.from({ length: 6 }, () => start(refund, teapot, { key }));
      const proposals = await Promise.all(calls.map((call) => call.proposed));
      expect(new Set(proposals.map(({ id }) => id)).size).toBe(1);
      await reviewer.approve(proposals[0]);

      const outcomes = await Promise.all(calls.map((call) => call.outcome));
      const ledger = await shop.refunds();
      expect(ledger).toHaveLength(1);
      expect(outcomes).toMatchObject(Array(6).fill({ status: "succeeded", result: ledger[0] }));
      expect(outcomes.filter(({ alreadyDone }) => !alreadyDone)).toHaveLength(1);
    },
  );

  test("one that cannot wait hears that it is executing", async ({ countersign, approved }) => {
    const finish = latch();
    const run = vi.fn(() => finish.opened);
    const send = countersign.guard("mail.send", { run });
    const first = send({}, approved);
    await eventually(() => expect(run).toHaveBeenCalled());

    expect(await send({}, { waitSeconds: 0.2 })).toMatchObject({ status: "executing" });
    finish.open();
    expect(await first).toMatchObject({ status: "succeeded" });
    expect(run).toHaveBeenCalledOnce();
  });

  test("after success, only a key says it is already done", async ({ refund, approved, shop }) => {
    const { result } = await refund(teapot, { ...approved, key: "ticket" });

    const again = await refund(teapot, { key: "ticket" });
    expect(again).toMatchObject({ status: "succeeded", alreadyDone: true, result });
    expect(await refund(teapot, { waitSeconds: 0 })).toMatchObject({ status: "pending" });
    expect(await shop.refunds()).toHaveLength(1);
  });
});

describe("aborting", () => {
  test.for(waysToWait)(
    "while waiting withdraws, so a late approval runs nothing ($kind)",
    async ({ facts }, { relayed, relay, reviewer }) => {
      const run = vi.fn();
      const cancel = new AbortController();
      const call = start(relayed.guard("mail.send", { facts, run }), {}, { signal: cancel.signal });
      await eventually(() => expect(relay.calls).toHaveLength(2));
      cancel.abort();

      expect(await call.outcome).toMatchObject({ status: "withdrawn" });
      await expect(reviewer.approve(await call.proposed)).rejects.toThrow("withdrawn");
      expect(run).not.toHaveBeenCalled();
    },
  );

  test("beforehand proposes nothing", async ({ refund }) => {
    const signal = AbortSignal.abort(new Error("Stopped"));

    await expect(refund(teapot, { signal })).rejects.toThrow("Stopped");
    expect(await sql("SELECT id FROM proposals")).toEqual([]);
  });

  test("after approval gives the grant up", async ({ refund, reviewer, shop }) => {
    const cancel = new AbortController();
    const onProposed = (proposal) => reviewer.approve(proposal).then(() => cancel.abort());

    const outcome = await refund(teapot, { signal: cancel.signal, onProposed });
    expect(outcome).toMatchObject({ status: "withdrawn" });
    expect(await shop.refunds()).toEqual([]);
  });

  test("while proposing still withdraws", async ({ relayed, relay }) => {
    const run = vi.fn();
    const cancel = new AbortController();
    relay.loseReply("proposals", () => cancel.abort());

    await relayed.guard("mail.send", { run })({}, { signal: cancel.signal, waitSeconds: 0 });
    expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "withdrawn" }]);
    expect(run).not.toHaveBeenCalled();
  });

  test("while redeeming closes the execution unused", async ({ relayed, relay, approved }) => {
    const run = vi.fn();
    const cancel = new AbortController();
    relay.loseReply("redeem", () => cancel.abort());

    const send = relayed.guard("mail.send", { run });
    const outcome = await send({}, { ...approved, signal: cancel.signal });
    expect(outcome).toMatchObject({ status: "failed", message: expect.stringMatching(/cancel/) });
    expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "failed" }]);
    expect(run).not.toHaveBeenCalled();
  });

  test("leaves a running tool to finish", async ({ countersign, approved }) => {
    const [cancel, finish] = [new AbortController(), latch()];
    const run = vi.fn((_, { signal }) => finish.opened.then(() => signal.aborted));
    const send = countersign.guard("mail.send", { run });
    const running = send({}, { ...approved, signal: cancel.signal });
    await eventually(() => expect(run).toHaveBeenCalled());
    const twin = start(send, {}, { signal: cancel.signal });
    await twin.proposed;
    cancel.abort();

    expect(await twin.outcome).toMatchObject({ status: "executing" });
    finish.open();
    expect(await running).toMatchObject({ result: true, proposal: { status: "succeeded" } });
    expect(run).toHaveBeenCalledOnce();
  });
});

describe("the client", () => {
  const action = { type: "cache.flush", params: { region: "eu" } };

  test("takes a proposal through each call of the API", async ({ countersign, reviewer }) => {
    const proposal = await countersign.propose({ action });
    const redeem = (attempt: string) => countersign.redeem(proposal.id, { attempt, action });
    await expect(redeem("attempt-1")).rejects.toMatchObject({ code: "not_granted", proposal });

    const waiting = countersign.proposal(proposal.id, { waitSeconds: 30 });
    await reviewer.approve(proposal);
    expect(await waiting).toMatchObject({ status: "approved", grant: { action, mode: "live" } });

    const { id } = await redeem("attempt-1");
    await expect(redeem("attempt-2")).rejects.toMatchObject({ code: "already_redeemed" });
    expect(await countersign.renew(id)).toMatchObject({ status: "executing" });
    expect(await countersign.report(id, { status: "failed" })).toMatchObject({ status: "failed" });
  });

  test("withdraws one proposal, or a whole run", async ({ countersign, refund }) => {
    const run = { id: "ticket 881/a?b" };
    const { id } = await countersign.propose({ action, run });
    const call = start(refund, teapot, { run });
    await call.proposed;

    expect(await countersign.withdraw(id)).toMatchObject({ status: "withdrawn" });
    expect(await countersign.endRun(run.id)).toEqual({ withdrawn: 1 });
    expect(await call.outcome).toMatchObject({ status: "withdrawn" });
  });
});
