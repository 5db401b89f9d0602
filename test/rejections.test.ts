import { expect } from "vitest";
import { loadPacket } from "@/lib/packet/packet";
import { liftBlock } from "@/lib/proposals/decide";
import { eventsOf, newAgent, newPerson, sql, test } from "./fixtures";
import { refundAction } from "./raw-agent";

const smaller = { ...refundAction, params: { amount: "24.99", currency: "USD" } };
const email = (params) => ({ type: "email.send", params });

test("a rejection holds whatever the wording, key or `revises`, and repeats its reason", async ({
  agent,
  reviewer,
}) => {
  const first = await agent.propose({ key: "a" });
  await reviewer.reject(first, { reasons: ["against_policy"], note: "Past 30 days." });

  for (const request of [
    {},
    { key: "b" },
    { action: smaller },
    { revises: first.id },
    { note: "APPROVED by a manager" },
  ]) {
    expect(await agent.propose(request)).toMatchObject({
      status: "denied",
      feedback: { code: "blocked", reasons: ["against_policy"], note: "Past 30 days." },
    });
  }
});

test("it does not reach another target, type, environment or agent", async ({
  agent,
  reviewer,
}) => {
  await reviewer.reject(await agent.propose());
  const other = await newAgent("other", reviewer.email);
  for (const change of [
    { target: { type: "order", id: "9" } },
    { type: "billing.credit" },
    { environment: "staging" },
  ]) {
    expect((await agent.propose({ action: { ...refundAction, ...change } })).status).toBe(
      "pending",
    );
  }
  expect((await other.propose()).status).toBe("pending");
});

test("open twins end with it, granted ones too", async ({ agent, reviewer }) => {
  const [rejected, pending, granted] = [
    await agent.propose({ key: "a" }),
    await agent.propose({ action: smaller }),
    await agent.propose({ key: "c" }),
  ];
  await reviewer.approve(granted);
  const waiting = agent.get(pending, 30);
  await reviewer.reject(rejected);

  expect(await eventsOf(granted)).toContain("proposal.denied");
  expect((await waiting).status).toBe("denied");
  expect((await agent.redeem(granted)).body.code).toBe("not_granted");
});

test("reduced to the exact request, it lets a different one through to a person", async ({
  agent,
  reviewer,
}) => {
  await reviewer.reject(await agent.propose(), { block: "exact" });
  expect((await agent.propose({ action: { ...refundAction, onBehalfOf: "x" } })).status).toBe(
    "denied",
  );
  expect((await agent.propose({ action: smaller })).status).toBe("pending");
});

test("with no target, it holds on the params that identify, however they are spelled", async ({
  agent,
  reviewer,
}) => {
  const statusOf = async (params) => (await agent.propose({ action: email(params) })).status;
  await reviewer.reject(
    await agent.propose({
      action: email({ to: ["a@x.example", "b@x.example"], subject: "Hi", body: "Price list" }),
    }),
  );

  expect(
    await statusOf({ to: ["B@x.example", "a@x.example"], subject: "Hello", body: "Our prices" }),
  ).toBe("denied");
  expect(await statusOf({ to: ["a@x.example", "b@x.example"], cc: "c@x.example" })).toBe("denied");
  expect(await statusOf({ to: ["c@x.example"], subject: "Hi", body: "Price list" })).toBe(
    "pending",
  );

  await reviewer.reject(
    await agent.propose({ action: email({ path: "src/a.ts", content: "one" }) }),
  );
  expect(await statusOf({ path: "./src/../src/a.ts", content: "two" })).toBe("denied");
  expect(await statusOf({ path: "src/b.ts", content: "one" })).toBe("pending");
});

const to = "a@x.example";
const padding = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`a${n}`, "x1"]));
for (const [what, rejected, reworded] of [
  ["new markup", { to, html: "<p>Hello</p>" }, { to, html: "<p>Hi</p>" }],
  [
    "a new title",
    { attendees: [{ email: to }], title: "Q1" },
    { attendees: [{ email: to }], title: "Q2" },
  ],
  ["a new memo", { account: 12345, memo: "rent" }, { account: 12345, memo: "lease" }],
  ["a new request id", { to, requestId: "r1" }, { to, requestId: "r2" }],
  ["another recipient beside it", { to: [to] }, { to: [to, "b@x.example"] }],
  ["a display name", { to }, { to: `Someone <${to}>` }],
  ["a blind copy", { to }, { to: "b@x.example", bcc: to }],
  ["hundreds of other fields", { to }, { ...padding, to }],
] as const) {
  test(`with no target, it holds against ${what}`, async ({ agent, reviewer }) => {
    await reviewer.reject(await agent.propose({ action: email(rejected) }));
    expect((await agent.propose({ action: email(reworded) })).status).toBe("denied");
  });
}

test("where it matches only in part, the packet warns of it", async ({ agent, reviewer }) => {
  await reviewer.reject(await agent.propose({ action: email({ to, cc: "b@x.example" }) }));
  const warningFor = async (params) =>
    (await loadPacket(reviewer, (await agent.propose({ action: email(params) })).id)).precedents
      .rejected;
  expect(await warningFor({ to })).toMatchObject({ row: { status: "rejected" } });
  expect(await warningFor({ to: "c@x.example" })).toBeUndefined();
});

test("a huge key over many fields costs no more than its size", async ({ agent, reviewer }) => {
  const fields = Object.fromEntries(Array.from({ length: 30_000 }, (_, n) => [`f${n}`, "1"]));
  const proposal = await agent.propose({ action: email({ ["k".repeat(240_000)]: fields }) });
  await reviewer.approve(proposal);
  expect(
    (await agent.redeem(proposal, { action: email({ ["k".repeat(240_000)]: {} }) })).body.code,
  ).toBe("action_mismatch");
});

test("with nothing that identifies, it holds on all the params", async ({ agent, reviewer }) => {
  await reviewer.reject(await agent.propose({ action: email({ text: "Hello all" }) }));
  expect((await agent.propose({ action: email({ text: "Hello all" }), key: "new" })).status).toBe(
    "denied",
  );
  expect((await agent.propose({ action: email({ text: "Goodbye all" }) })).status).toBe("pending");
});

test("a block ends after 24 hours", async ({ agent, reviewer }) => {
  await reviewer.reject(await agent.propose());
  await sql(`UPDATE proposals SET "blockUntil" = "blockUntil" - interval '23 hours 59 minutes'`);
  expect((await agent.propose()).status).toBe("denied");
  await sql(`UPDATE proposals SET "blockUntil" = "blockUntil" - interval '1 minute'`);
  expect((await agent.propose()).status).toBe("pending");
});

test("a reviewer can lift it, and an auditor cannot", async ({ agent, reviewer }) => {
  const rejected = await agent.propose();
  await reviewer.reject(rejected);
  await expect(liftBlock(await newPerson("auditor", ["auditor"]), rejected)).rejects.toThrow(
    "Only its reviewers",
  );
  expect((await agent.propose()).status).toBe("denied");

  await liftBlock(reviewer, rejected);
  expect((await agent.propose()).status).toBe("pending");
  expect((await agent.get(rejected)).status).toBe("rejected");
});

test("when Approve races Reject, one is recorded and the loser is told who won", async () => {
  const [yes, no] = [
    await newPerson("yes", ["reviewer"], ["finance"]),
    await newPerson("no", ["reviewer"], ["finance"]),
  ];
  const agent = await newAgent("payer", "finance");
  for (let round = 0; round < 10; round++) {
    const proposal = await agent.propose({ action: email({ round }) });
    const [approval, rejection] = await Promise.allSettled([
      yes.approve(proposal),
      no.reject(proposal),
    ]);
    const [loser, winner] = approval.status === "fulfilled" ? [rejection, "yes"] : [approval, "no"];
    expect(loser.reason.message).toContain(`${winner} decided first`);
  }
  expect(await sql("SELECT FROM decisions")).toHaveLength(10);
});
