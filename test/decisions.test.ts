import { describe, expect } from "vitest";
import { rejectMany } from "@/lib/proposals/decide";
import { describeType, newPerson, sql, test } from "./fixtures";
import { refundAction } from "./raw-agent";

const refundType = {
  type: "billing.refund",
  consequence: "Refund {params.amount} for order {target.id}.",
  schema: { type: "object", properties: { amount: { type: "string" } } },
  requires: [{ field: "params.amount", op: "gte", value: "1" }],
  fields: { "params.amount": { show: "money", currency: "params.currency", narrow: "lower" } },
};
const lower = (text) => ({ lower: { "params.amount": text } });
const withParams = (params) => ({ ...refundAction, params: { ...refundAction.params, ...params } });
const invite = { type: "invite", params: { to: ["a@x.example", "b@x.example", "c@x.example"] } };

describe("Narrow", () => {
  test("grants the lower amount, and never the one that was asked for", async ({
    agent,
    reviewer,
  }) => {
    await describeType(refundType);
    const proposal = await agent.propose();
    await reviewer.narrow(proposal, lower("14"));

    const granted = await agent.get(proposal);
    expect(granted).toMatchObject({
      status: "narrowed",
      action: refundAction,
      grant: { action: withParams({ amount: "14.00" }) },
    });
    expect(granted.digest).not.toBe(proposal.digest);
    expect(granted.feedback.message).toContain('params.amount "25.00" → "14.00"');
    expect((await agent.redeem(proposal)).body.code).toBe("action_mismatch");
    expect(
      (await agent.redeem(proposal, { action: granted.grant.action })).body.action.params.amount,
    ).toBe("14.00");
  });

  for (const [request, says] of [
    [lower("25.01"), "below what was asked"],
    [lower("25"), "Nothing is less"],
    [lower("0"), "above zero"],
    [lower("-30"), "above zero"],
    [lower("1,4"), "no comma"],
    [lower("1.005"), "at most 2 decimals"],
    [lower("0.50"), "requires that params.amount is at least 1"],
    [{ lower: { "params.order": "1" } }, "order cannot be narrowed"],
    [{ lower: { "target.id": "1" } }, "cannot be narrowed"],
  ] as const) {
    test(`refuses ${JSON.stringify(request)}`, async ({ agent, reviewer }) => {
      await describeType(refundType);
      const proposal = await agent.propose({ action: withParams({ order: "1234" }) });
      await expect(reviewer.narrow(proposal, request)).rejects.toThrow(says);
      expect(await reviewer.narrow(proposal, lower("24.99"))).toBe("narrowed");
    });
  }

  test("takes an amount in minor units as people write it", async ({ agent, reviewer }) => {
    const fields = {
      "params.amount": { show: "money", currency: "KWD", minorUnits: true, narrow: "lower" },
    };
    await describeType({ type: "billing.refund", fields });
    const proposal = await agent.propose({ action: withParams({ amount: 39_000 }) });
    await reviewer.narrow(proposal, lower("1.5"));
    expect((await agent.get(proposal)).grant.action.params.amount).toBe(1500);
  });

  test("keeps part of a list within the schema, and a retry is told what ran", async ({
    agent,
    reviewer,
  }) => {
    await describeType({
      type: "invite",
      schema: { properties: { to: { minItems: 2 } } },
      fields: { "params.to": { narrow: "subset" } },
    });
    const proposal = await agent.propose({ key: "k", action: invite });
    await expect(reviewer.narrow(proposal, { keep: { "params.to": [] } })).rejects.toThrow(
      "at least one",
    );
    await expect(reviewer.narrow(proposal, { keep: { "params.to": [1] } })).rejects.toThrow(
      "fewer than 2",
    );
    await reviewer.narrow(proposal, { keep: { "params.to": [2, 0, 0, 7] } });
    await agent.redeem(proposal, { action: (await agent.get(proposal)).grant.action });
    await agent.report(proposal);

    const retried = await agent.propose({ key: "k", action: invite });
    expect(retried).toMatchObject({ status: "succeeded", feedback: { code: "narrowed" } });
    expect(retried.grant.action.params.to).toEqual(["a@x.example", "c@x.example"]);
  });
});

describe("Draft only and Dry run", () => {
  for (const [answer, status, mode] of [
    ["draftOnly", "draft_only", "draft"],
    ["dryRun", "dry_run_only", "dry_run"],
  ]) {
    test(`${status} can be redeemed in that mode alone, and overtakes nothing`, async ({
      agent,
      reviewer,
    }) => {
      const [proposal, twin] = [
        await agent.propose({ key: "a", modes: ["live", "dry_run"] }),
        await agent.propose({ key: "b" }),
      ];
      expect(await reviewer[answer](proposal)).toBe(status);
      expect((await agent.redeem(proposal)).body.code).toBe("wrong_mode");
      expect((await agent.redeem(proposal, { mode })).body.mode).toBe(mode);
      await agent.report(proposal);

      expect(await agent.get(proposal)).toMatchObject({
        execution: { mode },
        feedback: { message: expect.stringContaining("itself is not done") },
      });
      expect((await agent.get(twin)).status).toBe("pending");
    });
  }

  test("a dry run is refused when the executor declared none", async ({ agent, reviewer }) => {
    await expect(reviewer.dryRun(await agent.propose())).rejects.toThrow("has no dry run");
  });

  for (const [answer, details] of [["narrow", lower("5")], ["draftOnly"], ["dryRun"]]) {
    test(`what comes after a proposal is stale once that is answered with ${answer}`, async ({
      agent,
      reviewer,
    }) => {
      await describeType(refundType);
      const refund = await agent.propose({ modes: ["live", "dry_run"] });
      const message = await agent.propose({ action: invite, after: refund.id });
      await reviewer.approve(message);
      await reviewer[answer](refund, details);
      expect(await sql("SELECT status FROM proposals WHERE id = $1", message.id)).toEqual([
        { status: "stale" },
      ]);
    });
  }
});

describe("Request revision and Edit", () => {
  test("a revision request needs a reason, ends the proposal and blocks nothing", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose();
    await expect(reviewer.requestRevision(proposal)).rejects.toThrow("Give a reason");
    await reviewer.requestRevision(proposal, { reasons: ["too_broad"], note: "One lamp only." });

    const { status, feedback } = await agent.get(proposal);
    expect([status, feedback.reasons]).toEqual(["revision_requested", ["too_broad"]]);
    expect(feedback.message).toMatch(/too broad.*One lamp only.*make the changed call\.$/);
    expect((await agent.redeem(proposal)).body.code).toBe("not_granted");
    expect(
      (await agent.propose({ action: withParams({ amount: "9.00" }), revises: proposal.id }))
        .status,
    ).toBe("pending");
  });

  test("an edit carries exact params of the same types, and grants nothing", async ({
    agent,
    reviewer,
  }) => {
    await describeType(refundType);
    const params = {
      count: 3,
      urgent: false,
      body: "a\r\nb",
      tags: [1, 2],
      deep: [{ "a.b": "x" }],
    };
    const proposal = await agent.propose({ action: withParams(params) });
    const edit = (...edits) =>
      reviewer.edit(proposal, { edits: edits.map(([text, ...steps]) => ({ text, steps })) });

    await expect(edit(["25", "amount"])).rejects.toThrow("Nothing was changed");
    await expect(edit(["x", "added"])).rejects.toThrow("has no params.added");
    await expect(edit(["three", "count"])).rejects.toThrow("count must be a number");
    await expect(edit(["1234567890123456789", "count"])).rejects.toThrow("more digits");
    await expect(edit(["0.10", "amount"])).rejects.toThrow("requires");
    await edit(
      ["40", "amount"],
      ["4", "count"],
      ["true", "urgent"],
      ["a\nc", "body"],
      ["5\n 6 \n", "tags"],
      ["y", "deep", 0, "a.b"],
    );

    const { status, feedback, grant } = await agent.get(proposal);
    expect([status, grant]).toEqual(["revision_requested", undefined]);
    expect(feedback.params).toEqual({
      amount: "40.00",
      currency: "USD",
      count: 4,
      urgent: true,
      body: "a\r\nc",
      tags: [5, 6],
      deep: [{ "a.b": "y" }],
    });
  });
});

const answers = {
  approve: {},
  narrow: lower("5"),
  draftOnly: {},
  dryRun: {},
  requestRevision: { note: "No." },
  edit: { edits: [{ steps: ["amount"], text: "5" }] },
  reject: {},
};
for (const [answer, details] of Object.entries(answers)) {
  test(`${answer} takes authority, the digest on screen, and a pending proposal`, async ({
    agent,
    reviewer,
  }) => {
    await describeType(refundType);
    const proposal = await agent.propose({ modes: ["live", "dry_run"] });
    const onlooker = await newPerson("onlooker", ["reviewer", "owner", "auditor", "admin"]);

    await expect(onlooker[answer](proposal, details)).rejects.toThrow("not yours to decide");
    await expect(reviewer[answer]({ ...proposal, digest: "other" }, details)).rejects.toThrow(
      "not the offer on your screen",
    );
    await reviewer[answer](proposal, details);
    await expect(reviewer[answer](await agent.get(proposal), details)).rejects.toThrow(
      "reviewer decided first",
    );
    expect(await sql("SELECT FROM decisions")).toHaveLength(1);
  });
}

test("rejecting several covers exactly the ids and digests given", async ({ agent, reviewer }) => {
  const [a, b, changed, unseen] = await Promise.all(
    ["1", "2", "3", "4"].map((amount) => agent.propose({ action: withParams({ amount }) })),
  );
  const proposals = [a, b, { ...changed, digest: "other" }].map(({ id, digest }) => ({
    id,
    digest,
  }));

  expect(
    await rejectMany(await newPerson("onlooker", ["reviewer", "auditor"]), { proposals }),
  ).toEqual({ rejected: 0, passedOver: 3 });
  expect(await rejectMany(reviewer, { proposals })).toEqual({ rejected: 2, passedOver: 1 });
  const statuses = await Promise.all(
    [a, b, changed, unseen].map(async (one) => (await agent.get(one)).status),
  );
  expect(statuses).toEqual(["rejected", "rejected", "pending", "pending"]);
});

test("rejecting twins together counts them all", async ({ agent, reviewer }) => {
  const proposals = await Promise.all(["a", "b", "c"].map((key) => agent.propose({ key })));
  expect(await rejectMany(reviewer, { proposals })).toEqual({ rejected: 3, passedOver: 0 });
});

test("an edited amount is read in the edited currency, and nothing untyped is altered", async ({
  agent,
  reviewer,
}) => {
  await describeType({
    type: "billing.refund",
    fields: { "params.amount": { show: "money", currency: "params.currency", minorUnits: true } },
  });
  const proposal = await agent.propose({
    action: withParams({ amount: 2500, mixed: "a\nb\r\n", limit: null }),
  });
  const edit = (changes) =>
    reviewer.edit(proposal, {
      edits: Object.entries(changes).map(([key, text]) => ({ steps: [key], text })),
    });

  await expect(edit({ mixed: "a\nB\n" })).rejects.toThrow("cannot be edited");
  await expect(edit({ limit: "5" })).rejects.toThrow("cannot be edited");
  await expect(edit({ amount: "30", currency: "yen" })).rejects.toThrow("known currency");
  await edit({ amount: "3000", currency: "JPY" });
  expect((await agent.get(proposal)).feedback.params).toMatchObject({
    amount: 3000,
    currency: "JPY",
  });
});

test("a call with no key learns of an edit, until its revision has ended", async ({
  agent,
  reviewer,
}) => {
  const first = await agent.propose();
  await reviewer.edit(first, answers.edit);
  expect(await agent.propose()).toMatchObject({
    id: first.id,
    feedback: { params: { amount: "5" } },
  });

  const revision = await agent.propose({ action: withParams({ amount: "5" }), revises: first.id });
  expect((await agent.propose()).revisedBy).toBe(revision.id);
  await agent.call("POST", `/proposals/${revision.id}/withdraw`);
  expect((await agent.propose()).status).toBe("pending");
});

test("a count is narrowed to a whole number", async ({ agent, reviewer }) => {
  await describeType({ type: "billing.refund", fields: { "params.amount": { narrow: "lower" } } });
  const proposal = await agent.propose({ action: withParams({ amount: 10 }) });
  await expect(reviewer.narrow(proposal, lower("2.5"))).rejects.toThrow("whole number");
  expect(await reviewer.narrow(proposal, lower("2"))).toBe("narrowed");
});
