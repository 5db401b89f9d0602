import { Countersign } from "@countersign/sdk";
import { describe, expect } from "vitest";
import { listHolds, placeHold, releaseHold } from "@/lib/history/erasure/holds";
import { eraseAbout, findAbout } from "@/lib/history/erasure/on-request";
import {
  eraseDue,
  previewRetention,
  retentionInput,
  setRetention,
} from "@/lib/history/erasure/retention";
import { subjectInput } from "@/lib/history/erasure/subject";
import { verifyDatabase } from "@/lib/history/verify-database";
import { notify } from "@/lib/notifications/deliver";
import { parse } from "@/lib/platform/parse";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { describeType, eventsOf, newPerson, sql, travel, writeRule } from "./fixtures";
import { refundOf, test as base } from "./notification-fixtures";

const order = (id) => ({ about: "target", type: "order", id: String(id) });
const only = ({ id }) => ({ about: "proposal", id });

async function keptOf({ id }) {
  const rows = await sql(`SELECT DISTINCT name FROM contents WHERE "proposalId" = $1`, id);
  return rows.map(({ name }) => name);
}

/** The tables in which some row holds this text, in any case. */
async function tablesWith(text) {
  const tables = await sql(`SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1`);
  const found = [];
  for (const { name } of tables) {
    const rows = await sql(`SELECT FROM ${name} t WHERE t::text ILIKE $1`, `%${text}%`);
    if (rows.length > 0) found.push(name.replace("public.", ""));
  }
  return found;
}

const test = base.extend({
  ran: ({ agent, reviewer }, use) =>
    use(async (request, outcome?) => {
      const proposal = await agent.propose(request);
      await reviewer.approve(proposal);
      await agent.redeem(proposal, { facts: request.facts });
      await agent.report(proposal, outcome);
      return proposal;
    }),
  erase: ({ admin }, use) =>
    use(async (subject) => {
      const { erasable } = await findAbout(admin, subject);
      return eraseAbout(admin, { subject, expected: erasable });
    }),
});

describe("erasure", () => {
  test("a marker is nowhere in the database afterwards, and the log still verifies", async ({
    agent,
    reviewer,
    erase,
    connect,
    smtp,
    ran,
  }) => {
    const marker = "zebramarker";
    await connect(smtp);
    await describeType({
      type: "billing.refund",
      consequence: "Refund {params.amount} to {params.to}.",
      fields: { "params.amount": { narrow: "lower" }, "params.to": { destination: true } },
    });
    const request = {
      ...refundOf(marker, { to: marker, amount: "987654.32" }),
      ...{ key: marker, facts: { marker }, note: marker, profile: { model: marker } },
      evidence: [{ title: marker, text: marker, restricted: true }],
      run: { id: marker, state: marker },
    };
    request.action.onBehalfOf = marker;
    const proposal = await agent.propose(request);
    await notify();
    await reviewer.narrow(proposal, { lower: { "params.amount": "987654.31" }, note: marker });
    const { action } = (await agent.get(proposal)).grant;
    await agent.redeem({ ...proposal, action }, { facts: { marker }, profile: request.profile });
    await agent.report(proposal, { status: "succeeded", result: marker });
    await reportIncident(reviewer, { id: proposal.id, severity: "minor", note: marker });
    await reportRecovery(reviewer, { id: proposal.id, recovery: "recovered", note: marker });
    await sql(`UPDATE deliveries SET problem = $1 WHERE "proposalId" IS NOT NULL`, marker);
    await sql("UPDATE channels SET problem = $1", marker);
    const other = await ran(refundOf(2, { to: "someone else" }));
    await findAbout(await newPerson("second", ["admin"]), order(marker));
    expect(await tablesWith(marker)).toEqual(["channels", "contents", "deliveries", "summaries"]);
    expect(await tablesWith("987654.3")).toEqual(["approved_values", "contents"]);

    expect(await erase(order(marker))).toMatchObject({ erased: 1 });

    expect([await tablesWith(marker), await tablesWith("987654.3")]).toEqual([[], []]);
    expect(await eventsOf(proposal)).toContain("content.erased");
    expect(await keptOf(other)).toContain("request");
    await expect(verifyDatabase()).resolves.toBeDefined();
  });

  test("content that goes without an erasure on record fails verification", async ({ ran }) => {
    const proposal = await ran({ ...refundOf(1), note: "Damaged" });
    await expect(verifyDatabase()).resolves.toBeDefined();
    await sql("DELETE FROM contents WHERE name = 'claims'");
    await expect(verifyDatabase()).rejects.toThrow(`${proposal.id} is gone`);
  });

  test("a rejection's note leaves the proposals that it blocked, and the block holds", async ({
    agent,
    reviewer,
    erase,
  }) => {
    const rejected = await agent.propose(refundOf(1));
    await reviewer.reject(rejected, { note: "zebranote" });
    const blocked = await agent.propose(refundOf(1, { amount: "20.00" }));
    expect(blocked.feedback.message).toContain("zebranote");

    await erase(only(rejected));

    expect(await tablesWith("zebranote")).toEqual([]);
    expect((await agent.get(blocked)).action.params.amount).toBe("20.00");
    expect(await agent.propose(refundOf(1))).toMatchObject({ status: "denied" });
    await expect(verifyDatabase()).resolves.toBeDefined();
  });

  test("open and unresolved proposals are skipped until they are finished", async ({
    agent,
    reviewer,
    admin,
    ran,
    erase,
  }) => {
    const forHer = (id) => ({ action: { ...refundOf(id).action, onBehalfOf: "customer-1" } });
    const her = { about: "person", id: "customer-1" };
    const pending = await agent.propose(forHer(1));
    const unknown = await ran(forHer(2), { status: "unknown" });
    const troubled = await ran(forHer(3));
    await reportIncident(reviewer, { id: troubled.id, severity: "minor", note: "Wrong" });
    await ran(forHer(4));

    expect(await erase(her)).toEqual({ erased: 1, left: { erasable: 0, open: 3, held: 0 } });
    for (const one of [pending, unknown, troubled]) expect(await keptOf(one)).toContain("request");

    await reviewer.reject(pending);
    await agent.report(unknown);
    await reportRecovery(reviewer, { id: troubled.id, recovery: "recovered" });
    await expect(eraseAbout(admin, { subject: her, expected: 1 })).rejects.toThrow("now erase 3");
    expect(await erase(her)).toMatchObject({ erased: 3 });
  });

  test("a person is found by their whole address, and a number only as onBehalfOf", async ({
    agent,
    admin,
  }) => {
    const notes = {
      "Write to Ora@Shop.example.": 1,
      "To:\nora@shop.example": 1,
      "'ora@shop.example' <ora@shop.example>": 1,
      "nora@shop.example": 0,
      "d'ora@shop.example": 0,
      "ora@shop.example.org": 0,
      "ora@shopXexample": 0,
    };
    const count = async (id) => (await findAbout(admin, { about: "person", id })).open;
    let expected = 0;
    for (const [index, [note, found]] of Object.entries(notes).entries()) {
      await agent.propose({ ...refundOf(index, { amount: "4821" }), note });
      expect([note, await count("ORA@shop.example")]).toEqual([note, (expected += found)]);
    }
    expect([await count("nora@shop.example"), await count("4821")]).toEqual([1, 0]);
  });

  test("a subject is read as people paste it", () => {
    const id = "01900000-0000-7000-8000-00000000abcd";
    const pasted = ` https://gate.example/proposals/${id.toUpperCase()}?view=decided `;
    expect(parse(subjectInput, { about: "proposal", id: pasted })).toEqual(only({ id }));
    expect(() => parse(subjectInput, { about: "proposal", id: "1234" })).toThrow("proposal's id");
  });

  test("an erased key still runs nothing twice, and less is not taken for the whole", async ({
    agent,
    reviewer,
    erase,
  }) => {
    await describeType({ type: "pay", fields: { "params.amount": { narrow: "lower" } } });
    let runs = 0;
    const pay = new Countersign(agent).guard("pay", { run: () => ++runs });
    const answers = {
      whole: reviewer.approve,
      less: (one) => reviewer.narrow(one, { lower: { "params.amount": "1" } }),
      none: reviewer.reject,
    };
    const again = {};
    for (const [key, answer] of Object.entries(answers)) {
      const params = { amount: "5", order: key };
      const { proposal } = await pay(params, { key, onProposed: (one) => void answer(one) });
      await erase(only(proposal));
      again[key] = await pay(params, { key });
      await expect(pay({ amount: "6" }, { key })).rejects.toThrow("since erased");
    }

    expect(runs).toBe(2);
    expect(again).toMatchObject({
      whole: { status: "succeeded", alreadyDone: true, narrowed: false, params: { amount: "5" } },
      less: { status: "succeeded", narrowed: true, message: expect.stringContaining("less was") },
      none: { status: "rejected", proposal: { erased: true } },
    });
  });

  test("erasing a rule's use does not refill its budget", async ({ agent, erase }) => {
    await describeType({ type: "billing.refund" });
    await writeRule({
      ...{ type: "billing.refund", budget: { field: "params.amount", limit: "40" } },
      when: [{ field: "params.currency", op: "eq", value: "USD" }],
    });
    const first = await agent.propose({ ...refundOf(1), attempt: "attempt-1" });
    await agent.report(first);
    await erase(only(first));
    expect((await agent.propose(refundOf(2))).status).toBe("pending");
    expect((await agent.propose(refundOf(3, { amount: "15.00" }))).status).toBe("approved");
  });

  test("only an admin erases, holds or sets a period", async ({ ran, erase }) => {
    const subject = only(await ran(refundOf(1)));
    const other = await newPerson("other", ["reviewer", "owner", "auditor"]);
    for (const call of [
      () => eraseAbout(other, { subject, expected: 1 }),
      () => placeHold(other, { subject, reason: "Mine" }),
      () => setRetention(other, { type: "*", periods: { content: 1, evidence: 1, state: 1 } }),
    ])
      await expect(async () => call()).rejects.toThrow("admin role");
    expect(await erase(subject)).toMatchObject({ erased: 1 });
  });
});

describe("periods", () => {
  const full = (id, type = "billing.refund") => ({
    action: { ...refundOf(id).action, type },
    ...{ note: "Damaged", run: { id: `run-${id}`, state: "the conversation" } },
  });
  const after = async (days, ...proposals) => {
    await travel(days * 24);
    await eraseDue();
    const kept = await Promise.all(proposals.map(keptOf));
    return kept.map((names) => ["request", "claims", "state"].filter((one) => names.includes(one)));
  };
  const all = ["request", "claims", "state"];

  test("unasked, only run state goes, and only once its run cannot resume", async ({
    agent,
    ran,
  }) => {
    const [alone, paused] = [await ran(full(1)), await ran(full(2))];
    const sibling = await ran({ ...full(3), run: { id: "run-2" } }, { status: "unknown" });

    expect(await after(6.9, alone, paused)).toEqual([all, all]);
    expect(await after(7.1, alone, paused)).toEqual([["request", "claims"], all]);
    await agent.report(sibling);
    expect(await after(9000, paused)).toEqual([["request", "claims"]]);
  });

  test("each type has its own periods, and the rest have the default", async ({ admin, ran }) => {
    const [refund, mail, kept] = [
      await ran(full(1)),
      await ran(full(2, "mail.send")),
      await ran(full(3, "ledger.post")),
    ];
    for (const [type, content, evidence, state] of [
      ["*", 30, null, 7],
      ["billing.refund", 90, 10, 2],
      ["ledger.post", null, null, 60],
    ])
      await setRetention(admin, { type, periods: { content, evidence, state } });

    const at = (days) => after(days, refund, mail, kept);
    expect(await at(3)).toEqual([["request", "claims"], all, all]);
    expect(await at(11)).toEqual([["request"], ["request", "claims"], all]);
    expect(await at(31)).toEqual([["request"], [], all]);
    expect(await at(91)).toEqual([[], [], ["request", "claims"]]);
    expect((await eventsOf(mail)).filter((one) => one === "content.erased")).toHaveLength(2);
    await expect(verifyDatabase()).resolves.toBeDefined();
  });

  test("a preview counts what a period would erase, and changes nothing", async ({
    admin,
    ran,
  }) => {
    const proposal = await ran(refundOf(1));
    await travel(10 * 24);
    const keeping = (content) => ({ type: "*", periods: { content, evidence: null, state: 7 } });
    expect(await previewRetention(admin, keeping(11))).toBe(0);
    expect(await previewRetention(admin, keeping(9))).toBe(1);
    expect(await after(10, proposal)).toEqual([["request"]]);
  });

  test("a hold stops periods and requests, for later proposals too, until it is released", async ({
    admin,
    ran,
  }) => {
    await placeHold(admin, { subject: order(1), reason: "A dispute" });
    const [held, free] = [await ran(full(1)), await ran(full(2))];
    await setRetention(admin, { type: "*", periods: { content: 1, evidence: null, state: 1 } });

    expect(await after(2, held, free)).toEqual([all, []]);
    expect(await findAbout(admin, only(held))).toEqual({ erasable: 0, open: 0, held: 1 });
    await releaseHold(admin, (await listHolds(admin))[0]);
    expect(await after(2, held)).toEqual([[]]);
    expect(await tablesWith("A dispute")).toEqual([]);
  });

  test.for([
    [{ type: "*", periods: null }, "cannot be removed"],
    [{ type: "a b", periods: null }, "type"],
    [{ type: "a", periods: { content: 0, evidence: null, state: 7 } }, "from 1 to"],
    [{ type: "a", periods: { content: 5, evidence: 6, state: 7 } }, "cannot outlast"],
  ])("%j is refused", ([setting, why]) => {
    expect(() => parse(retentionInput, setting)).toThrow(why);
  });
});
