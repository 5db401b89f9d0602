import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { evidenceFingerprint } from "@/lib/gate/evidence";
import { exportHistory } from "@/lib/history/export-history";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { describeType, newPerson, sql, test, writeRule } from "./fixtures";
import { refundOf, refundType, smallRefunds } from "./rule-fixtures";

const exported = async (person, format, filter = {}) =>
  text(await exportHistory(person, filter, format));
const linesOf = (file) =>
  file
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test("an export tells the story, without secrets, restricted evidence or run state", async ({
  agent,
  reviewer,
}) => {
  const auditor = await newPerson("auditor", ["auditor"]);
  const fields = { ...refundType.fields, "params.token": { secret: true } };
  await describeType({
    ...refundType,
    fields,
    consequence: "Refund {params.amount} by {params.pin}",
  });
  const restricted = { title: "Bank statement", text: "HIDDEN-evidence", restricted: true };
  const proposal = await agent.propose({
    ...refundOf("25.00", {
      order: "00123",
      token: "HIDDEN-token",
      pin: "HIDDEN-pin",
      memo: "m".repeat(5000),
    }),
    ...{
      note: "=cmd()",
      evidence: [restricted, { title: "Ticket", text: "Open to all" }],
      run: { id: "run", state: "HIDDEN-state" },
    },
  });
  await reviewer.narrow(proposal, {
    lower: { "params.amount": "10.00" },
    note: "Only the postage",
  });
  await agent.redeem({ id: proposal.id, action: (await agent.get(proposal)).grant.action });
  await agent.report(proposal, { status: "succeeded", result: { said: "used HIDDEN-token" } });
  expect(await exported(auditor, "jsonl")).toContain("Refund $10.00 by HIDDEN-pin");
  await describeType({
    ...refundType,
    fields: { ...refundType.fields, "params.pin": { secret: true } },
  });

  const [jsonl, csv] = [await exported(auditor, "jsonl"), await exported(auditor, "csv")];
  const [{ salt }] = await sql("SELECT salt FROM contents WHERE name = 'claims'");
  for (const hidden of ["HIDDEN", salt]) expect(jsonl + csv).not.toContain(hidden);
  const evidence = [
    { title: "Bank statement", hash: evidenceFingerprint(restricted, salt) },
    { text: "Open to all" },
  ];
  expect(linesOf(jsonl)).toMatchObject([
    {
      ...{ id: proposal.id, agent: "support", status: "succeeded", typeVersion: 1, erased: false },
      sentence: "Refund $10.00 by (secret)",
      params: { amount: "25.00", token: "(secret)", pin: "(secret)", memo: "m".repeat(5000) },
      narrowedParams: { amount: "10.00" },
      claims: { note: "=cmd()", evidence },
      decisions: [{ kind: "narrow", email: reviewer.email, note: "Only the postage" }],
      outcome: { result: { said: "used (secret)" } },
    },
  ]);
  expect(parse(csv, { columns: true })).toMatchObject([
    {
      id: proposal.id,
      created_at: linesOf(jsonl)[0].createdAt,
      target_id: "'00123",
      last_decision: "narrow",
      decided_by: reviewer.email,
    },
  ]);
});

test("an export is scoped and filtered as the page is, and recorded without typed text", async ({
  agent,
  reviewer,
}) => {
  const admin = await newPerson("admin", ["admin"]);
  const rule = await writeRule(smallRefunds);
  const { id } = await agent.propose(refundOf("5", { order: "typed-target" }));
  await agent.propose(refundOf("500"));
  const filter = { q: "typed", target: "typed-target", rule: rule.id };
  expect(linesOf(await exported(reviewer, "jsonl", filter))).toMatchObject([
    { id, allowedBy: { name: rule.name, version: 1 } },
  ]);
  await expect(exported(admin, "jsonl")).rejects.toMatchObject({ code: "not_found" });
  expect(
    await sql(`SELECT "actorId", data FROM events WHERE type = 'history.exported' ORDER BY id`),
  ).toEqual([
    {
      actorId: reviewer.id,
      data: { format: "jsonl", filter: { rule: rule.id }, typed: ["q", "target"] },
    },
  ]);
});

test("an erased proposal is exported as erased", async ({ agent, reviewer }) => {
  await reviewer.reject(await agent.propose(), { note: "No" });
  await sql("DELETE FROM contents");
  const [line] = linesOf(await exported(reviewer, "jsonl"));
  expect(line).toMatchObject({
    erased: true,
    sentence: "billing.refund (content erased)",
    decisions: [{ kind: "reject" }],
  });
  expect(line).not.toHaveProperty("params");
});

test("a long export is read as it is taken, and one that fails does not look whole", async ({
  agent,
}) => {
  const auditor = await newPerson("auditor", ["auditor"]);
  await Promise.all(
    Array.from({ length: 260 }, () => agent.propose(refundOf("1", { memo: "m".repeat(300) }))),
  );
  const whole = linesOf(await exported(auditor, "jsonl")).map(({ id }) => id);
  expect([whole.length, new Set(whole).size]).toEqual([260, 260]);

  const chunks = await exportHistory(auditor, {}, "csv");
  let file = String((await chunks.next()).value);
  await disablePerson(operator, auditor.email);
  await expect(async () => {
    for await (const chunk of chunks) file += String(chunk);
  }).rejects.toThrow("Your access changed");
  expect(file).toMatch(/^\uFEFFid,.*\r\n[^]*\r\n"INCOMPLETE.*\n$/);
  expect(() => parse(file, { bom: true })).toThrow("Quote Not Closed");
});
