import { describe, expect } from "vitest";
import { definitionInput } from "@/lib/action-types/definition-input";
import { readDraft, saveDraft } from "@/lib/action-types/read-draft";
import { guessDefinition } from "@/lib/policy/guess-definition";
import { listActionTypes } from "@/lib/policy/list-action-types";
import { openActionType } from "@/lib/policy/open-action-type";
import { previewCall } from "@/lib/policy/preview-call";
import { describeType, newPerson, test } from "./fixtures";

const type = "billing.refund";
const save = (author, basedOn, settings = {}) =>
  saveDraft(author, { draft: { type, recovery: `By ${author.name}`, ...settings }, basedOn });

describe("who may edit", () => {
  for (const [who, roles, teams, owner, allowed] of [
    ["its owner", ["owner"], [], "editor@example.com", true],
    ["its owner without the role", ["reviewer", "auditor"], [], "editor@example.com", false],
    ["an owner in its team", ["owner"], ["finance"], "finance", true],
    ["an owner outside its team", ["owner"], ["ops"], "finance", false],
    ["an owner, when it belongs to the admins", ["owner"], [], undefined, false],
    ["an admin", ["admin"], [], "finance", true],
  ] as const) {
    test(`${who}: ${allowed ? "yes" : "no"}`, async () => {
      await newPerson("colleague", ["owner"], ["finance"]);
      const editor = await newPerson("editor", [...roles], [...teams]);
      await describeType({ type, owner });

      expect((await openActionType(editor, type)).editable).toBe(allowed);
      const saving = save(editor, 1, { owner: editor.email });
      if (allowed) expect(await saving).toEqual({ value: { type, version: 2, change: "updated" } });
      else await expect(saving).rejects.toThrow("Only its owner or an admin");
    });
  }

  test("an owner first describes a type in their own name, and not in another's", async ({
    reviewer,
  }) => {
    const { email } = await newPerson("colleague", ["owner"]);
    await expect(save(reviewer, 0, { owner: email })).rejects.toThrow("Only its owner");
    await save(reviewer, 0);
    expect((await listActionTypes(reviewer)).described).toEqual([
      { type, owner: reviewer.email, version: 1 },
    ]);
  });

  test("of two saves from one version only one is stored, and earlier versions stay readable", async ({
    reviewer,
  }) => {
    await describeType({ type, owner: reviewer.email, recovery: "First" });
    const results = await Promise.allSettled(
      ["a", "b"].map((recovery) => save(reviewer, 1, { recovery })),
    );

    expect(results.map(({ reason }) => reason?.code).sort()).toEqual(["conflict", undefined]);
    expect(await openActionType(reviewer, type, 1)).toMatchObject({
      draft: { recovery: "First" },
      editable: false,
      versions: [
        { version: 2, author: "reviewer" },
        { version: 1, author: undefined },
      ],
    });
    expect(await openActionType(reviewer, type, 3)).toBeUndefined();
  });

  test("a reviewer cannot read action types, and an auditor can", async () => {
    const [reviewer, auditor] = [
      await newPerson("r", ["reviewer"]),
      await newPerson("a", ["auditor"]),
    ];
    await describeType({ type });
    await expect(listActionTypes(reviewer)).rejects.toThrow(
      "needs the owner or admin or auditor role",
    );
    await expect(openActionType(reviewer, type)).rejects.toThrow("needs the owner");
    expect((await listActionTypes(auditor)).described).toHaveLength(1);
  });
});

describe("a draft", () => {
  test("of a definition from a file saves as unchanged", async ({ reviewer }) => {
    await describeType({
      ...{ type, owner: reviewer.email, tags: [], identity: [], block: "subject", grantFor: "90s" },
      schema: { properties: { b: { maximum: 1e21, title: "Order #1 \u2028 \u007f" }, "<<": {} } },
      requires: [{ field: "params.a", op: "in", value: [1, "1", true, null, ""] }],
      fields: {
        "params.z": { secret: false, minorUnits: false, change: "material" },
        "params.rows": { show: "table", total: "sum", currency: "EUR", minorUnits: true },
        "facts.a": { change: "recheck", while: { op: "exists", value: true } },
      },
    });
    const { draft, version } = await openActionType(reviewer, type);
    expect(await saveDraft(reviewer, { draft, basedOn: version })).toEqual({
      value: { type, version: 1, change: "unchanged" },
    });
  });

  test("has its mistakes placed by position, and its hidden settings left out", () => {
    const fields = [
      { path: "params.a", currency: "USD", within: "1h" },
      { path: "params.b", show: "money" },
    ];
    const places = (draft) => readDraft({ type, ...draft }).mistakes.map(({ path }) => path);

    expect(places({ fields })).toEqual([["fields", 1, "currency"]]);
    expect(places({ fields: [fields[0], fields[0]] })).toEqual([["fields", 1]]);
    for (const schema of ["{", "[]", '{"a": 1, "a": 2}', '{"const": 9007199254740993}'])
      expect(places({ schema })).toEqual([["schema"]]);
    expect(readDraft({ type, fields: [fields[0]] }).value.fields).toEqual({ "params.a": {} });
  });
});

describe("the calls seen", () => {
  const guess = (...calls) =>
    guessDefinition(
      "mail.sendOffer",
      calls.map((params) => ({ action: { params }, facts: { version: 7 } })),
    );

  test("give a valid definition that holds none of their values", () => {
    const definition = guess({
      ...{ subject: "VALUE", to: ["VALUE@example.com"], amount: "25.50", currency: "USD" },
      ...{ apiKey: "VALUE", login: { password: "VALUE" }, maxTokens: 9, "VALUE@example.com": 1 },
    });

    expect(definitionInput.parse(definition)).toMatchObject({
      consequence: "Send offer {params.subject} to {params.to}.",
      schema: { properties: { to: { type: "array" }, maxTokens: { type: "number" } } },
      fields: {
        "params.to": { show: "audience", destination: true },
        "params.amount": { show: "money", currency: "params.currency" },
        "params.apiKey": { name: "Api key", secret: true },
        "params.login.password": { secret: true },
        "facts.version": { name: "Version" },
      },
    });
    expect(definition.fields["params.maxTokens"].secret).toBeUndefined();
    expect(JSON.stringify(definition)).not.toMatch(/VALUE|25|USD|narrow|label|minorUnits/);
  });

  test("do not make money of what may be cents, nor a rule of one example", () => {
    const call = { amount: 2500, currency: "usd" };
    expect(guess(call).fields["params.amount"]).toEqual({ name: "Amount" });
    expect(guess(call).schema.required).toBeUndefined();
    expect(guess(call, call, call, call, { amount: "1" }).schema).toEqual({
      type: "object",
      required: ["amount"],
      properties: { amount: {}, currency: { type: "string" } },
    });
  });

  test("are listed, learnt from and previewed only for those who may read them", async ({
    agent,
    reviewer,
  }) => {
    await agent.propose();
    const stranger = await newPerson("stranger", ["owner", "admin", "reviewer"]);
    const seenBy = async (person) => [
      (await listActionTypes(person)).undescribed.map((one) => one.type),
      (await openActionType(person, type)).guessedFrom,
      (await previewCall(person, { type })).call.action.params,
    ];

    expect(await seenBy(reviewer)).toEqual([[type], 1, { amount: "25.00", currency: "USD" }]);
    expect(await seenBy(stranger)).toEqual([[], 0, {}]);
  });

  test("keep the secrets of their own version and of the latest from a draft", async ({
    agent,
    reviewer,
  }) => {
    await describeType({ type, fields: { "params.old": { secret: true } } });
    await agent.propose({
      action: { type, params: { old: "HIDDEN", new: "HIDDEN", open: "shown" } },
    });
    await describeType({ type, fields: { "params.new": { secret: true } } });
    const preview = await previewCall(reviewer, {
      type,
      schema: { properties: { old: { pattern: "^X" } } },
    });

    expect(preview.call.action.params).toEqual({ old: "(secret)", new: "(secret)", open: "shown" });
    expect(preview.violation).toBeUndefined();
  });

  test("are checked against a draft's schema", async ({ agent, reviewer }) => {
    await agent.propose();
    const violation = async (required) =>
      (await previewCall(reviewer, { type, schema: { required } })).violation;
    expect(await violation(["amount"])).toBeUndefined();
    expect(await violation(["reason"])).toContain("reason");
  });

  test("give way to a sample with everything that the draft mentions", async ({ reviewer }) => {
    const { call } = await previewCall(reviewer, {
      type,
      consequence: "Pay {params.to.length} people for {target.id}.",
      schema: { properties: { speed: { enum: ["fast"] } } },
      requires: [{ field: "facts.order.refunded", op: "eq", value: false }],
      fields: { "params.amount": { show: "money", currency: "params.currency", minorUnits: true } },
    });
    expect(call).toMatchObject({
      action: {
        target: { id: "1234" },
        params: { amount: 2500, currency: "USD", speed: "fast", to: ["first", "second"] },
      },
      facts: { order: { refunded: false } },
    });
  });
});
