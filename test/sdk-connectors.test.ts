import { Countersign, type Outcome } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { writeConnector } from "./connector-fixtures";
import { actThenBreak, answering, breakAtOnce } from "./destinations";
import { describeType, eventsOf, newAgent, sql, writeRule } from "./fixtures";
import { withConnectors } from "./sdk-connector-fixtures";
import { eventually, latch, start, teapot, test as base } from "./sdk-fixtures";

const money = { amount: "25.00", currency: "USD" };
const target = () => ({ type: "order", id: "1234" });
const allow = () => writeRule({ agent: "support", type: "billing.refund" });
const statuses = async () =>
  (await sql("SELECT status FROM proposals ORDER BY id")).map(({ status }) => status);

const test = base.extend(withConnectors).extend({
  refund: async ({ relayed, front }, use) => {
    await writeConnector(front);
    await use(relayed.connector("billing.refund", { target }));
  },
});

test("a call awaits the connector's result, and only a repeat is already done", async ({
  refund,
  approved,
  shop,
  relay,
}) => {
  const outcome: Outcome = await refund(money, { ...approved, key: "k" });

  const [made, ...others] = await shop.refunds();
  expect([made, others]).toMatchObject([teapot, []]);
  expect(outcome).toMatchObject({
    status: "succeeded",
    alreadyDone: false,
    result: { status: 200, body: made },
  });
  expect(await refund(money, { key: "k" })).toMatchObject({
    alreadyDone: true,
    result: { body: made },
  });
  expect(await shop.refunds()).toHaveLength(1);
  expect(relay.calls).not.toContain("redeem");
});

test.for([
  { decision: "reject", status: "rejected", refunded: [] },
  { decision: "draftOnly", status: "draft_only", refunded: [] },
  {
    decision: "narrow",
    details: { lower: { "params.amount": "10.00" } },
    status: "succeeded",
    refunded: ["10.00"],
  },
])(
  "$decision ends as $status",
  async ({ decision, details, status, refunded }, { refund, reviewer, shop }) => {
    await describeType({
      type: "billing.refund",
      fields: { "params.amount": { narrow: "lower" } },
    });
    const outcome = await refund(money, {
      onProposed: (proposal) => reviewer[decision](proposal, details),
    });

    expect(outcome).toMatchObject({ status, narrowed: decision === "narrow" });
    expect((await shop.refunds()).map(({ amount }) => amount)).toEqual(refunded);
  },
);

test("an edit is followed", async ({ refund, reviewer, shop }) => {
  const onProposed = vi
    .fn((proposal) => reviewer.approve(proposal))
    .mockImplementationOnce((proposal) =>
      reviewer.edit(proposal, { edits: [{ steps: ["amount"], text: "5.00" }] }),
    );

  expect(await refund(money, { onProposed })).toMatchObject({
    status: "succeeded",
    edited: true,
    alreadyDone: false,
  });
  expect(await shop.refunds()).toMatchObject([{ amount: "5.00" }]);
});

test("a wait that ends says that the action needs no second call", async ({
  refund,
  reviewer,
  shop,
}) => {
  const keyed = await refund(money, { key: "k", waitSeconds: 0 });
  expect(keyed.message).toMatch(/without another call\. Repeat the same call later/);
  expect((await refund(money, { waitSeconds: 0 })).message).toMatch(/Do not repeat this call/);

  await reviewer.approve(keyed.proposal);
  await eventually(async () => expect(await shop.refunds()).toHaveLength(1));
});

describe("aborting", () => {
  test("withdraws a proposal that waits", async ({ refund }) => {
    const cancel = new AbortController();
    const outcome = await refund(money, {
      signal: cancel.signal,
      onProposed: () => cancel.abort(),
    });
    expect(outcome.status).toBe("withdrawn");
  });

  test("is too late once the request has left", async ({ refund, approved, front }) => {
    const [cancel, answered] = [new AbortController(), latch()];
    front.trouble.POST.push((act) => (cancel.abort(), answered.opened.then(act)));
    const outcome = await refund(money, { ...approved, signal: cancel.signal });
    answered.open();
    expect(outcome).toMatchObject({
      status: "executing",
      message: expect.stringMatching(/Countersign is running/),
    });
  });
});

test("a call whose onProposed throws leaves nothing to approve", async ({ refund }) => {
  await expect(
    refund(money, { onProposed: () => Promise.reject(new Error("No chat")) }),
  ).rejects.toThrow("No chat");
  expect(await statuses()).toEqual(["withdrawn"]);
});

test.for(["connector", "guard"])(
  "a lost reply does not have an allowed action done twice: %s",
  async (kind, { relayed, front, relay, shop }) => {
    await writeConnector(front);
    const refund = relayed[kind]("billing.refund", {
      target,
      ...(kind === "guard" && { run: vi.fn() }),
    });
    await allow();
    relay.loseReply("proposals", () =>
      eventually(async () => expect(await statuses()).toEqual(["succeeded"])),
    );

    expect((await refund(money)).status).toBe("succeeded");
    expect([await statuses(), (await shop.refunds()).length]).toEqual([["succeeded"], 1]);
    await refund(money, { waitSeconds: 0 });
    expect(await statuses()).toEqual(["succeeded", "pending"]);
  },
);

test("a call that loses the server does not say that nothing ran", async ({
  agent,
  relay,
  front,
}) => {
  await writeConnector(front);
  await allow();
  const refund = new Countersign({ url: relay.url, key: agent.key, retrySeconds: 0 }).connector(
    "billing.refund",
    { target },
  );

  expect(await refund(money, { waitSeconds: 2, onProposed: relay.close })).toMatchObject({
    status: "unknown",
    error: { code: "unreachable" },
    message: expect.stringMatching(/may have taken effect/),
  });
});

test.for([false, true])(
  "with no connector, it withdraws and throws (allowed: %s)",
  async (allowed, { countersign }) => {
    if (allowed) await allow();
    const onProposed = vi.fn();

    await expect(
      countersign.connector("billing.refund")(money, { onProposed }),
    ).rejects.toMatchObject({
      code: "no_connector",
      message: expect.stringMatching(/billing.refund has no connector in production/),
    });
    expect([await statuses(), onProposed.mock.calls]).toEqual([["withdrawn"], []]);
  },
);

test.for([false, true])(
  "a guard leaves its type to a connector (allowed: %s)",
  async (allowed, { relayed, front, approved, shop }) => {
    await writeConnector(front);
    if (allowed) await allow();
    const [run, reconcile] = [vi.fn(), vi.fn()];
    const refund = relayed.guard("billing.refund", {
      target,
      run,
      reconcile,
      keysKeptSeconds: 3600,
    });
    front.trouble.POST.push(actThenBreak);

    const outcome = await refund(money, { ...(!allowed && approved), key: "k" });
    expect(outcome).toMatchObject({
      status: "succeeded",
      alreadyDone: false,
      result: { body: teapot },
    });
    expect(await refund(money, { key: "k" })).toMatchObject({ alreadyDone: true });
    expect([run.mock.calls, reconcile.mock.calls, (await shop.refunds()).length]).toEqual([
      [],
      [],
      1,
    ]);
    expect(await eventsOf(outcome.proposal)).not.toContain("redemption.refused");
  },
);

test("a guard that waits while its type gets a connector runs nothing", async ({
  countersign,
  front,
}) => {
  const run = vi.fn();
  const call = start(countersign.guard("billing.refund", { target, run }), money);
  await call.proposed;
  await writeConnector(front);

  expect([(await call.outcome).status, run.mock.calls]).toEqual(["stale", []]);
});

test("an unknown outcome that Countersign cannot settle is returned", async ({
  countersign,
  front,
  approved,
}) => {
  await writeConnector(front, { idempotency: undefined });
  front.trouble.POST.push(breakAtOnce);

  expect(await countersign.connector("billing.refund", { target })(money, approved)).toMatchObject({
    status: "unknown",
    message: expect.stringMatching(/Do not try it again/),
  });
});

test("a destination's refusal is a failure, with its reply", async ({
  refund,
  front,
  approved,
}) => {
  front.trouble.POST.push(answering(422, { error: "Too old" }));

  expect(await refund(money, approved)).toMatchObject({
    status: "failed",
    result: { body: { error: "Too old" } },
    message: expect.stringContaining("the destination answered 422"),
  });
});

test("facts that the connector cannot read are no outage of Countersign's", async ({
  refund,
  front,
  relay,
}) => {
  front.trouble.GET.push(answering(500));

  await expect(refund(money)).rejects.toMatchObject({
    code: "destination_failed",
    message: expect.stringMatching(/^The facts for billing.refund could not be read/),
  });
  expect(relay.calls).toEqual(["proposals"]);
});

test("an agent that the connector does not serve is told so", async ({ front, reviewer }) => {
  await writeConnector(front);
  const { url, key } = await newAgent("other", reviewer.email);

  await expect(
    new Countersign({ url, key }).connector("billing.refund", { target })(money),
  ).rejects.toMatchObject({
    code: "out_of_scope",
    message: expect.stringContaining("not for this agent. Ask an admin"),
  });
});
