import { describe, expect, onTestFinished, vi } from "vitest";
import { pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { samples } from "@/lib/connectors/samples";
import { removeConnector, saveConnector } from "@/lib/connectors/save";
import { loadPacket } from "@/lib/packet/packet";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { inboxTopic, readProposal } from "@/lib/proposals/change";
import { dispatch, test, writeConnector } from "./connector-fixtures";
import { actThenBreak, answering, credential, startStripe } from "./destinations";
import { describeType, eventsOf, newAgent, sql, writeRule } from "./fixtures";
import { refundAction } from "./raw-agent";

const refundWith = (changes) => ({ action: { ...refundAction, ...changes } });

test("Countersign reads the facts, redeems, sends, and tells the waiting agent", async ({
  agent,
  reviewer,
  shop,
  front,
}) => {
  await writeConnector(front);
  const proposal = await agent.propose({
    facts: { version: 1, trusted: true },
    modes: ["live", "dry_run"],
  });
  expect(proposal).toMatchObject({ status: "pending", executor: "connector" });
  const { request } = (await readProposal(reviewer, proposal.id)).content;
  expect([request.facts, request.modes]).toEqual([
    { version: 7, paid: "25.00", refunded: false },
    ["live"],
  ]);
  await dispatch();
  expect(front.sent()).toEqual([]);

  const waiting = agent.get(proposal, 30);
  await reviewer.approve(proposal);
  let statusAtSending;
  front.trouble.POST.push(
    async (act) => ((statusAtSending = (await agent.get(proposal)).status), act()),
  );
  await Promise.all([dispatch(), dispatch()]);
  await dispatch();

  const idempotencyKey = `countersign-${proposal.id}`;
  expect(await waiting).toMatchObject({
    status: "succeeded",
    execution: { result: { status: 200, body: { id: "refund-1" } } },
  });
  expect(statusAtSending).toBe("executing");
  expect(front.sent()).toMatchObject([
    { headers: { "if-match": "7", "idempotency-key": idempotencyKey } },
  ]);
  expect(await shop.refunds()).toMatchObject([{ order: "1234", amount: "25.00", idempotencyKey }]);
  expect(await sql("SELECT * FROM dispatches")).toEqual([]);
});

test("an agent can neither redeem a connector's grant nor speak for its execution", async ({
  agent,
  approved,
  front,
}) => {
  await writeConnector(front);
  const proposal = await approved();
  const facts = { version: 7, paid: "25.00", refunded: false };
  expect((await agent.redeem(proposal, { facts })).body).toMatchObject({
    code: "not_granted",
    detail: expect.stringContaining("connector"),
  });

  front.trouble.POST.push(actThenBreak);
  await dispatch();
  for (const [call, body] of [
    ["outcome", { status: "failed" }],
    ["renew"],
    ["resend", { keptSeconds: 999, facts }],
  ])
    expect((await agent.call("POST", `/executions/${proposal.id}/${call}`, body)).body.code).toBe(
      "not_executing",
    );
  expect(await agent.get(proposal)).toMatchObject({ status: "unknown" });
});

test("a rule goes by the connector's facts, and its grant is not the agent's either", async ({
  agent,
  shop,
  front,
}) => {
  await writeConnector(front);
  await writeRule({
    agent: "support",
    type: "billing.refund",
    when: [{ field: "params.amount", op: "lte", other: "facts.paid" }],
  });
  const tooMuch = await agent.propose({
    ...refundWith({ params: { amount: "900.00", currency: "USD" } }),
    facts: { paid: "900.00" },
  });
  const allowed = await agent.propose({ attempt: "attempt-1" });
  expect([tooMuch.status, allowed.status, allowed.execution]).toEqual([
    "pending",
    "approved",
    undefined,
  ]);
  await dispatch();
  expect(await shop.refunds()).toMatchObject([{ amount: "25.00" }]);
});

test("it serves only the agents that it names", async ({ reviewer, front }) => {
  const other = await newAgent("other", reviewer.email);
  const basedOn = await writeConnector(front);
  await expect(other.propose()).rejects.toThrow("403 out_of_scope");
  expect(front.requests).toEqual([]);
  await writeConnector(front, { basedOn, agents: ["support", "other"] });
  expect(await other.propose()).toMatchObject({ status: "pending" });
});

test.for([
  [
    "a param that is not sent",
    { params: { ...refundAction.params, nonce: 1 } },
    "action.params.nonce: the connector",
  ],
  ["a missing param", { params: { amount: "1.00" } }, "params.currency is missing"],
  ["another kind of target", { target: { type: "Order", id: "1234" } }, "Send one of type order"],
  ["no target", { target: undefined }, "Send one of type order"],
  [
    "a target that climbs",
    { target: { type: "order", id: "../ledger" } },
    "target.id goes into an address",
  ],
  ["a target that is not there", { target: { type: "order", id: "9?x=#" } }, "answered 404"],
])("%s is refused by name", async ([, changes, detail], { agent, front }) => {
  await writeConnector(front);
  expect((await agent.call("POST", "/proposals", refundWith(changes))).body).toMatchObject({
    status: 422,
    detail: expect.stringContaining(detail),
  });
  for (const { url } of front.requests) expect(url).toMatch(/^\/orders\/(1234|9%3Fx%3D%23)$/);
  expect(await agent.propose()).toMatchObject({ status: "pending" });
});

describe("between the approval and the sending", () => {
  test("facts that changed make it stale", async ({ agent, approved, shop, front }) => {
    await writeConnector(front);
    const proposal = await approved();
    await shop.touch("1234");
    await dispatch();
    expect(await agent.get(proposal)).toMatchObject({
      status: "stale",
      feedback: { code: "facts_changed" },
    });
    expect(front.sent()).toEqual([]);
  });

  test("a change after the last reading fails the conditional write", async ({
    agent,
    approved,
    shop,
    front,
  }) => {
    await writeConnector(front);
    const proposal = await approved();
    front.trouble.POST.push(async (act) => (await shop.touch("1234"), act()));
    await dispatch();
    expect(await agent.get(proposal)).toMatchObject({
      status: "failed",
      execution: { result: { status: 412 } },
    });
    expect(await shop.refunds()).toEqual([]);
  });

  test("a revocation while the facts are being read holds", async ({
    agent,
    reviewer,
    approved,
    front,
  }) => {
    await writeConnector(front);
    const proposal = await approved();
    front.trouble.GET.push(async (act) => (await reviewer.revoke(proposal), act()));
    await dispatch();
    expect([(await agent.get(proposal)).status, front.sent()]).toEqual(["revoked", []]);
  });

  test("facts that cannot be read refuse, until they can", async ({
    agent,
    approved,
    front,
    after,
  }) => {
    await writeConnector(front);
    front.trouble.GET.push(answering(503));
    await expect(agent.propose()).rejects.toThrow("502 destination_failed");
    const proposal = await approved();
    front.trouble.GET.push(answering(200, { version: 7 }));
    await dispatch();
    expect(await sql("SELECT problem FROM dispatches")).toEqual([
      { problem: expect.stringContaining("no body.paid") },
    ]);
    expect(front.sent()).toEqual([]);
    await after(3);
    expect(await agent.get(proposal)).toMatchObject({ status: "succeeded" });
  });

  test("a pause and `notBefore` hold it back", async ({ agent, approved, front, after }) => {
    await writeConnector(front);
    const proposal = await approved(
      refundWith({ notBefore: new Date(Date.now() + 600_000).toISOString() }),
    );
    await after(500);
    await pauseAgent(operator, "support");
    await after(101);
    expect(front.requests).toHaveLength(1);
    await resumeAgent(operator, "support");
    await after(16);
    expect(await agent.get(proposal)).toMatchObject({ status: "succeeded" });
  });

  test.for(["added", "changed", "removed"])(
    "a connector that is %s makes it stale",
    async (how, { agent, approved, front }) => {
      const basedOn = how === "added" ? undefined : await writeConnector(front);
      const proposal = await approved();
      await (how === "removed"
        ? removeConnector(operator, { id: basedOn })
        : writeConnector(front, { basedOn }));
      await dispatch();
      expect((await agent.redeem(proposal)).body).toMatchObject({
        code: "stale",
        proposal: { feedback: { code: "connector_changed" } },
      });
      expect(front.sent()).toEqual([]);
    },
  );
});

test("a narrowed grant, a dry run and a draft send only what was granted", async ({
  agent,
  reviewer,
  shop,
  front,
}) => {
  await describeType({ type: "billing.refund", fields: { "params.amount": { narrow: "lower" } } });
  await writeConnector(front, { dryRun: { path: "/quotes", body: { amount: "{params.amount}" } } });
  front.trouble.POST.push(answering(200, '{"id":9007199254740993,"fee":"0.30"}'));
  const results = [];
  for (const decide of [
    reviewer.dryRun,
    reviewer.draftOnly,
    (one) => reviewer.narrow(one, { lower: { "params.amount": "5.00" } }),
  ]) {
    const proposal = await agent.propose();
    await decide(proposal);
    await dispatch();
    results.push((await agent.get(proposal)).execution);
  }
  expect(results).toMatchObject([
    {
      status: "succeeded",
      mode: "dry_run",
      result: { body: { id: "9007199254740993", fee: "0.30" } },
    },
    { status: "succeeded", mode: "draft" },
    { status: "succeeded", mode: "live" },
  ]);
  expect(front.sent().map(({ url }) => url)).toEqual(["/quotes", "/refunds"]);
  expect(await shop.refunds()).toMatchObject([{ amount: "5.00" }]);
});

test("every send is the request that was shown, though its type lets a fact change", async ({
  reviewer,
  approved,
  front,
}) => {
  await describeType({ type: "billing.refund", fields: { "facts.payee": { change: "label" } } });
  await writeConnector(front, {
    ...{ version: undefined, lookup: undefined },
    facts: { path: "/orders/{target.id}", read: { payee: "body.payee" } },
    run: { path: "/{target.id}", body: { to: "{facts.payee}", refund: "{params}" } },
  });
  front.trouble.GET.push(...["ann", "bob", "cy"].map((payee) => answering(200, { payee })));
  const proposal = await approved();
  const shown = (await loadPacket(reviewer, proposal.id)).connection.request.text;
  front.trouble.POST.push(answering(500), answering(200, {}));
  await dispatch();
  await dispatch();
  const asShown = ({ url, headers, body }) =>
    [
      `POST ${front.url}${url}`,
      ...["accept", "content-type", "idempotency-key"].map((name) => `${name}: ${headers[name]}`),
      `\n${body}`,
    ].join("\n");
  expect(front.sent().map(asShown)).toEqual([shown, shown]);
});

test("an open packet is told when a try fails", async ({ reviewer, approved, front }) => {
  await writeConnector(front);
  await approved();
  const told = vi.fn();
  onTestFinished(runtime().signals.on(inboxTopic(reviewer.id), told));
  front.trouble.GET.push(answering(503));
  await dispatch();
  expect(told).toHaveBeenCalledOnce();
});

test("the credential is stored sealed, is cut from replies, and follows no change of address", async ({
  agent,
  approved,
  shop,
  front,
}) => {
  const first = await writeConnector(front);
  const proposal = await approved();
  front.trouble.POST.push((_, { headers }) => [401, { error: `Not ${headers.authorization}` }]);
  await dispatch();
  expect((await agent.get(proposal)).execution.result.body).toEqual({
    error: "Not Bearer (credential)",
  });
  for (const table of ["connector_versions", "contents", "events"])
    expect(JSON.stringify(await sql(`SELECT * FROM ${table}`))).not.toContain(credential);

  const { source } = await runtime().db.connectorVersion.findUniqueOrThrow({
    where: { id: first },
  });
  const save = (source) => saveConnector(operator, { source, credential: "", basedOn: first });
  await expect(save(source.replace(front.url, shop.url))).rejects.toThrow(
    "Enter the credential again",
  );
  expect(await save(source)).toEqual({ id: first });
  await save(`${source}timeout: 5s\n`);
  await expect(save(source)).rejects.toThrow("Someone has changed");
  expect(await agent.propose()).toMatchObject({ status: "pending" });
  expect(
    await sql(`SELECT credential IS NULL AS gone FROM connector_versions ORDER BY id`),
  ).toEqual([{ gone: true }, { gone: false }]);
});

describe("Stripe refunds", () => {
  async function withStripe() {
    const stripe = await startStripe();
    onTestFinished(stripe.close);
    await describeType(samples.stripe.actionType);
    await writeConnector(stripe, { sample: samples.stripe });
    return stripe;
  }
  const refund = (params = { amount: 1250 }) => ({
    action: { type: "stripe.refund", target: { type: "charge", id: "ch_1" }, params },
  });

  test("are shown in the charge's currency, and sent as a form", async ({
    agent,
    reviewer,
    approved,
  }) => {
    const stripe = await withStripe();
    expect(await agent.propose(refund({ amount: 5001 }))).toMatchObject({ status: "denied" });
    const proposal = await approved(refund({ amount: 1250, reason: "duplicate" }));
    expect((await readProposal(reviewer, proposal.id)).content.sentence).toMatch(
      /^Refund \$12\.50.* of the Stripe charge ch_1/,
    );
    await dispatch();
    expect(stripe.sent()[0].body).toBe(
      `charge=ch_1&amount=1250&reason=duplicate&metadata%5Bcountersign%5D=countersign-${proposal.id}`,
    );
    expect([(await agent.get(proposal)).status, stripe.charge.amount_refunded]).toEqual([
      "succeeded",
      1250,
    ]);
  });

  test("a 500 that Stripe stores is settled by the look-up", async ({ agent, approved }) => {
    const stripe = Object.assign(await withStripe(), { endsIn: 500 });
    const proposal = await approved(refund());
    await dispatch();
    expect(await agent.get(proposal)).toMatchObject({ status: "unknown" });
    await dispatch();
    expect(await agent.get(proposal)).toMatchObject({
      status: "succeeded",
      execution: { result: { body: { id: "re_0" } } },
    });
    expect(stripe.sent()).toHaveLength(1);
  });

  test("a refund that Stripe records as failed has failed", async ({ agent, approved }) => {
    Object.assign(await withStripe(), { endsIn: "failed" });
    const proposal = await approved(refund());
    await dispatch();
    expect(await agent.get(proposal)).toMatchObject({ status: "failed" });
  });

  test("one that never arrived is sent again, and one that did is not", async ({
    agent,
    approved,
    after,
  }) => {
    const stripe = await withStripe();
    const proposal = await approved(refund());
    stripe.trouble.POST.push(() => undefined, actThenBreak);
    await dispatch();
    await dispatch();
    // With no look-up to go by, the changed facts are reason enough not to send a third time.
    stripe.trouble.GET.push(answering(500));
    await after(3);
    expect(await sql("SELECT problem FROM dispatches")).toEqual([
      { problem: expect.stringContaining("the facts have changed") },
    ]);
    await after(6);
    expect([
      (await agent.get(proposal)).status,
      stripe.refunds.length,
      stripe.sent().length,
    ]).toEqual(["succeeded", 1, 2]);
    expect((await eventsOf(proposal)).slice(-4)).toEqual([
      "proposal.unknown",
      "execution.resent",
      "execution.unanswered",
      "proposal.succeeded",
    ]);
  });
});
