import { describe, expect } from "vitest";
import { saveActionTypes } from "@/lib/action-types/save";
import { describeType, eventsOf, newPerson, sql, test } from "./fixtures";
import { refundAction } from "./raw-agent";

const type = "news.send";
const params = { subject: "Hi", sendAt: "2030-01-01T10:00:00Z", label: "Jan" };
const facts = { version: 1, audience: { size: 318 }, nickname: "list" };
const fields = {
  "params.sendAt": { change: "recheck", within: "1h" },
  "params.label": { change: "label" },
  "facts.audience.size": { change: "recheck", while: { op: "lte", value: 400 } },
  "facts.nickname": { change: "label" },
};

describe("what each kind of field does when it differs at redemption", () => {
  for (const [kind, change, code, status] of [
    ["material parameter", { params: { subject: "Hello" } }, "action_mismatch", "approved"],
    ["material fact", { facts: { version: 2 } }, "facts_changed", "stale"],
    ["material fact", { facts: { version: undefined } }, "facts_missing", "approved"],
    [
      "recheck parameter",
      { params: { sendAt: "2030-01-01T12:00:00+01:00" } },
      undefined,
      "executing",
    ],
    [
      "recheck parameter",
      { params: { sendAt: "2030-01-01T11:00:01Z" } },
      "action_mismatch",
      "approved",
    ],
    [
      "recheck parameter",
      { params: { sendAt: "2030-01-01T08:59:59Z" } },
      "action_mismatch",
      "approved",
    ],
    [
      "recheck parameter",
      { params: { sendAt: "2030-01-01T10:00:01" } },
      "action_mismatch",
      "approved",
    ],
    ["recheck parameter", { params: { sendAt: undefined } }, "action_mismatch", "approved"],
    ["recheck fact", { facts: { audience: { size: 400 } } }, undefined, "executing"],
    ["recheck fact", { facts: { audience: { size: 401 } } }, "facts_changed", "stale"],
    ["recheck fact", { facts: { audience: { size: "many" } } }, "facts_changed", "stale"],
    ["recheck fact", { facts: { audience: {} } }, "facts_missing", "approved"],
    ["label", { params: { label: "Feb" }, facts: { nickname: "other" } }, undefined, "executing"],
    [
      "label",
      { params: { label: undefined }, facts: { nickname: undefined } },
      undefined,
      "executing",
    ],
    [
      "key that only looks like a recheck",
      { facts: { "audience.size": 1 } },
      "facts_changed",
      "stale",
    ],
  ] as const) {
    test(`${kind}: ${JSON.stringify(change, (_, value) => value ?? "absent")} gives ${code ?? status}`, async ({
      agent,
      reviewer,
    }) => {
      await describeType({ type, fields });
      const proposal = await agent.propose({ action: { type, params }, facts });
      await reviewer.approve(proposal);
      const action = { type, params: { ...params, ...change.params } };
      const { body } = await agent.redeem(proposal, {
        action,
        facts: { ...facts, ...change.facts },
      });

      expect([body.code, (await agent.get(proposal)).status]).toEqual([code, status]);
      if (!code) expect(body.action.params).toEqual(action.params);
    });
  }

  test("only material facts are in the digest", async ({ agent }) => {
    await describeType({ type, fields });
    const digest = async (key, change) =>
      (await agent.propose({ key, action: { type, params }, facts: { ...facts, ...change } }))
        .digest;
    expect(await digest("a", { nickname: "x", audience: { size: 1 } })).toBe(await digest("b", {}));
    expect(await digest("c", { version: 2 })).not.toBe(await digest("b", {}));
  });
});

test("an open proposal keeps the version that it was shown under", async ({ agent, reviewer }) => {
  await describeType({ type, grantFor: "15m", reviewWithin: "4h" });
  const old = await agent.propose({ key: "old", action: { type, params } });
  expect(await describeType({ type, fields })).toMatchObject({ version: 2 });
  const fresh = await agent.propose({ key: "fresh", action: { type, params } });
  await reviewer.approve(old);
  await reviewer.approve(fresh);

  const minutes = (time) => Math.round((Date.parse(time) - Date.now()) / 60_000);
  const clocks = async (proposal) =>
    [proposal.expiresAt, (await agent.get(proposal)).grant.expiresAt].map(minutes);
  expect([await clocks(old), await clocks(fresh)]).toEqual([
    [240, 15],
    [1440, 60],
  ]);
  expect(old.digest).not.toBe(fresh.digest);
  const relabelled = { action: { type, params: { ...params, label: "Feb" } } };
  expect((await agent.redeem(old, relabelled)).body.code).toBe("action_mismatch");
  expect((await agent.redeem(fresh, relabelled)).status).toBe(200);
});

describe("requires", () => {
  const requires = [{ field: "facts.stock", op: "gte", other: "params.count" }];
  const stock = { "facts.stock": { change: "recheck", while: { op: "exists" } } };
  const request = (count, stock) => ({ action: { type, params: { count } }, facts: { stock } });

  test("denies a proposal when false, and asks a person when it cannot be told", async ({
    agent,
    reviewer,
  }) => {
    await describeType({ type, requires });
    expect(await agent.propose(request(6, 5))).toMatchObject({
      status: "denied",
      feedback: { message: expect.stringContaining("facts.stock is at least params.count") },
    });
    expect((await agent.propose(request(5, 5))).status).toBe("pending");

    const doubtful = await agent.propose(request(4, undefined));
    await reviewer.approve(doubtful);
    expect((await agent.redeem(doubtful)).status).toBe(200);
  });

  for (const [now, status] of [
    [5, "executing"],
    [4, "stale"],
    ["unknown", "stale"],
  ]) {
    test(`leaves a grant ${status} when the fact has become ${now}`, async ({
      agent,
      reviewer,
    }) => {
      await describeType({ type, requires, fields: stock });
      const proposal = await agent.propose(request(5, 9));
      await reviewer.approve(proposal);
      await agent.redeem(proposal, { facts: { stock: now } });
      expect((await agent.get(proposal)).status).toBe(status);
    });
  }
});

describe("a schema", () => {
  const propose = (agent, params) => agent.call("POST", "/proposals", { action: { type, params } });

  for (const schema of [
    {
      $schema: "http://json-schema.org/draft-07/schema#",
      properties: { pair: { items: [{ type: "string" }, { type: "number" }] } },
    },
    {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      properties: { pair: { prefixItems: [{ type: "string" }, { type: "number" }] } },
    },
  ]) {
    test(`in ${schema.$schema} refuses params by field`, async ({ agent }) => {
      await describeType({ type, schema: { ...schema, required: ["pair"] } });
      expect(await propose(agent, { pair: ["a", "b"] })).toMatchObject({
        status: 422,
        body: { detail: expect.stringContaining("action.params.pair.1 must be number") },
      });
      expect((await propose(agent, {})).body.detail).toContain("'pair'");
      expect((await propose(agent, { pair: ["a", 1] })).status).toBe(201);
    });
  }

  test("adds no default, and copes with a pattern and a list that would stall others", async ({
    agent,
  }) => {
    await describeType({
      type,
      schema: {
        properties: {
          force: { default: true },
          name: { pattern: "^(a+)+$" },
          rows: { uniqueItems: true },
        },
      },
    });
    const rows = Array.from({ length: 10_000 }, (_, id) => ({ id }));
    expect((await propose(agent, { name: `${"a".repeat(5000)}!` })).status).toBe(422);
    expect(
      (
        await propose(agent, {
          rows: [
            { a: 1, b: 2 },
            { b: 2, a: 1 },
          ],
        })
      ).body.detail,
    ).toContain("same item twice");
    expect((await propose(agent, { name: "aaa", rows })).body.action.params).toEqual({
      name: "aaa",
      rows,
    });
  });

  test("that comes later does not stop a key from finding its proposal", async ({ agent }) => {
    const first = await agent.propose({ key: "k" });
    await describeType({ type: refundAction.type, schema: { required: ["reason"] } });
    expect((await agent.propose({ key: "k" })).id).toBe(first.id);
  });
});

describe("identity, blocks and impact", () => {
  const post = (room, text) => ({ action: { type, params: { room, text } } });

  test("identity fields make the effect key and the block", async ({ agent, reviewer }) => {
    await describeType({ type, identity: ["params.room"] });
    const [running, waiting, elsewhere] = [
      await agent.propose(post("ops", "one")),
      await agent.propose(post("ops", "two")),
      await agent.propose(post("dev", "one")),
    ];
    for (const proposal of [running, waiting, elsewhere]) await reviewer.approve(proposal);
    await agent.redeem(running);
    expect((await agent.redeem(waiting)).body.code).toBe("effect_in_progress");
    expect((await agent.redeem(elsewhere)).status).toBe(200);

    await reviewer.reject(await agent.propose(post("all", "one")));
    expect((await agent.propose(post("all", "other words"))).status).toBe("denied");
  });

  test("identity cannot change under an open proposal, and a change keeps earlier blocks", async ({
    agent,
    reviewer,
  }) => {
    const proposal = await agent.propose({
      action: { type, params: { to: "a@x.example", room: "ops" } },
    });
    await expect(describeType({ type, identity: ["params.room"] })).rejects.toThrow(
      "cannot change while it has open proposals",
    );
    await reviewer.reject(proposal);
    await describeType({ type, identity: ["params.room"] });
    expect(
      (await agent.propose({ action: { type, params: { to: "a@x.example", room: "dev" } } }))
        .status,
    ).toBe("denied");
  });

  test("a type can make the exact request the default block", async ({ agent, reviewer }) => {
    await describeType({ type: refundAction.type, block: "exact" });
    await reviewer.reject(await agent.propose());
    expect((await agent.propose()).status).toBe("denied");
    expect((await agent.propose({ action: { ...refundAction, params: {} } })).status).toBe(
      "pending",
    );
  });

  test("reads neither wait for each other nor make each other stale, and still join", async ({
    agent,
    reviewer,
  }) => {
    await describeType({ type: refundAction.type, impact: "read" });
    const reads = [
      await agent.propose({ facts }),
      await agent.propose({ key: "b", facts }),
      await agent.propose({ key: "c", facts }),
    ];
    expect((await agent.propose()).id).toBe(reads[0].id);
    for (const read of reads) await reviewer.approve(read);
    expect((await agent.redeem(reads[0], { facts })).status).toBe(200);
    expect((await agent.redeem(reads[1], { facts })).status).toBe(200);
    await agent.report(reads[0]);
    expect(await eventsOf(reads[2])).not.toContain("proposal.stale");
  });
});

test("a secret appears in no sentence and no message", async ({ agent, reviewer }) => {
  await describeType({
    type,
    consequence: "Set {params.login}.",
    fields: { "params.login.token": { secret: true } },
  });
  const proposal = await agent.propose({
    action: { type, params: { login: { user: "u", token: "NEW" } } },
    facts: { login: { token: "OLD" } },
  });
  await reviewer.approve(proposal);
  const { body } = await agent.redeem(proposal, { facts: { login: { token: "MOVED" } } });

  expect(body.detail).toContain("login.token");
  const said = await sql("SELECT body FROM contents WHERE name <> 'request'");
  expect(JSON.stringify(said)).toContain("(secret)");
  expect(JSON.stringify(said)).not.toMatch(/NEW|OLD|MOVED/);
});

test("an owner describes what only their agents use, and an admin what others' agents use", async ({
  agent,
  reviewer,
}) => {
  await agent.propose();
  const stranger = await newPerson("stranger", ["owner"]);
  const definition = { type: refundAction.type };
  await expect(saveActionTypes(stranger, [definition])).rejects.toThrow(
    "Other people's agents also use",
  );
  expect(await saveActionTypes(reviewer, [definition])).toMatchObject([{ change: "added" }]);
  await agent.propose({ action: { type: "other", params: {} } });
  const admin = await newPerson("admin", ["admin"]);
  expect(await saveActionTypes(admin, [{ type: "other" }])).toMatchObject([{ change: "added" }]);
});

test("a new label does not get round a rejection", async ({ agent, reviewer }) => {
  await describeType({ type, fields });
  const propose = (subject, label) =>
    agent.propose({ action: { type, params: { subject, label } } });
  await reviewer.reject(await propose("Wipe it all", "take1"));
  expect((await propose("Wipe it all", "take2")).status).toBe("denied");
  expect((await propose("Keep it all", "take1")).status).toBe("pending");
});

test.for([
  ["read", "pending"],
  ["reversible", "unknown"],
])(
  "after an unknown outcome, a repeated call whose impact is %s is %s",
  async ([impact, status], { agent, reviewer }) => {
    await describeType({ type: refundAction.type, impact });
    const first = await agent.propose();
    expect((await agent.propose()).id).toBe(first.id);
    await reviewer.approve(first);
    await agent.redeem(first);
    await agent.report(first, { status: "unknown" });
    expect((await agent.propose()).status).toBe(status);
  },
);
