import { expect } from "vitest";
import { loadPacket } from "@/lib/packet/packet";
import { dispatch, test, writeConnector } from "./connector-fixtures";
import { answering, breakAtOnce, credential } from "./destinations";
import { describeType, sql } from "./fixtures";
import { refundAction } from "./raw-agent";

const { type } = refundAction;

test("the credential is cut from a reply that escapes it", async ({ agent, approved, front }) => {
  await writeConnector(front);
  const proposal = await approved();
  const escaped = credential.replaceAll("_", "\\u005f");
  front.trouble.POST.push(answering(401, `{"error":"Not ${escaped}","${escaped}":1}`));
  await dispatch();
  expect((await agent.get(proposal)).execution.result.body).toEqual({
    error: "Not (credential)",
    "(credential)": 1,
  });
});

test("a secret that a reply repeats is on no packet, and a secret fact reaches no agent", async ({
  agent,
  reviewer,
  approved,
  front,
}) => {
  const secret = { secret: true };
  await describeType({ type, fields: { "params.card": secret, "facts.iban": secret } });
  await writeConnector(front, {
    version: undefined,
    facts: { path: "/orders/{target.id}", read: { iban: "body.iban" } },
    run: { path: "/{target.id}", body: { card: "{params.card}", to: "{facts.iban}" } },
  });
  front.trouble.GET.push(...Array(2).fill(answering(200, { iban: "DE89 3704" })));
  const card = { number: "4242424242", pin: 17 };
  const proposal = await approved({ action: { ...refundAction, params: { card } } });
  front.trouble.POST.push(answering(200, { id: "re_17", card, link: "/to?iban=DE89%203704" }));
  await dispatch();

  const link = "/to?iban=(secret)";
  expect((await agent.get(proposal)).execution.result.body).toEqual({ id: "re_17", card, link });
  const packet = await loadPacket(reviewer, proposal.id);
  expect(packet.outcome.result.body).toEqual({
    ...{ id: "re_17", link },
    card: { number: "(secret)", pin: "(secret)" },
  });
  expect(JSON.stringify(packet)).not.toMatch(/4242424242|DE89/);
});

test("text that is hard to store stops neither a proposal nor its outcome", async ({
  agent,
  approved,
  front,
}) => {
  await writeConnector(front, {
    version: undefined,
    facts: { path: "/orders/{target.id}", read: { name: "body.name" } },
    run: { path: "/{target.id}", body: { all: "{params}" } },
  });
  const reply = answering(200, String.raw`{"name":"a\u0000b\ud83d"}`);
  front.trouble.GET.push(reply, reply);
  front.trouble.POST.push(reply);
  const proposal = await approved();
  await dispatch();
  expect((await agent.get(proposal)).execution).toMatchObject({
    status: "succeeded",
    result: { body: { name: "a\0b\ufffd" } },
  });
});

test.for([
  [["refused", "done"], "succeeded"],
  [["refused"], "failed"],
])(
  "a look-up that finds %j under its key says %s",
  async ([states, status], { approved, front }) => {
    await writeConnector(front, { failedWhen: { state: "refused" } });
    const { id } = await approved();
    front.trouble.POST.push(breakAtOnce);
    await dispatch();
    const records = states.map((state) => ({ idempotencyKey: `countersign-${id}`, state }));
    front.trouble.GET.push(answering(200, records));
    await dispatch();
    expect(await sql("SELECT status FROM proposals")).toEqual([{ status }]);
  },
);

test.for([
  ["a page in place of a record", answering(200, "<p>Sign in</p>"), { status: "unknown" }],
  ["a 499", answering(499, {}), { status: "unknown" }],
  ["a record", answering(200, { state: "done" }), { status: "succeeded", result: { status: 200 } }],
  [
    "a huge record",
    answering(200, { state: "x".repeat(65_536) }),
    { status: "succeeded", resultOmitted: expect.stringContaining("64 KiB") },
  ],
])(
  "with `failedWhen`, %s is recorded as what it proves",
  async ([, reply, execution], { agent, approved, front }) => {
    await writeConnector(front, { failedWhen: { state: "refused" } });
    const proposal = await approved();
    front.trouble.POST.push(reply);
    await dispatch();
    expect((await agent.get(proposal)).execution).toMatchObject(execution);
  },
);

test.for([
  [404, "unknown"],
  [200, "succeeded"],
])(
  "a look-up that quotes the key in a %i leaves it %s",
  async ([code, status], { approved, front }) => {
    await writeConnector(front, { idempotency: undefined });
    const { id } = await approved();
    front.trouble.POST.push(breakAtOnce);
    await dispatch();
    front.trouble.GET.push(answering(code, { idempotencyKey: `countersign-${id}` }));
    await dispatch();
    expect(await sql("SELECT status FROM proposals")).toEqual([{ status }]);
  },
);

test("a lost dry run is not looked up, and the live write's condition does not cover it", async ({
  agent,
  reviewer,
  shop,
  front,
}) => {
  await writeConnector(front, { dryRun: { path: "/quotes" } });
  await reviewer.dryRun(await agent.propose());
  front.trouble.POST.push(breakAtOnce);
  await dispatch();
  await shop.touch("1234");
  await dispatch();
  expect(await sql("SELECT problem FROM dispatches")).toEqual([
    { problem: expect.stringMatching(/no look-up.*facts have changed/) },
  ]);
  expect(front.sent()).toHaveLength(1);
});
