import { expect } from "vitest";
import { setAgentOwner } from "@/lib/agents/manage-agents";
import { replaceAgentKey } from "@/lib/agents/manage-keys";
import { sealEvents } from "@/lib/history/seal";
import { verifyDatabase } from "@/lib/history/verify-database";
import { alertsFor } from "@/lib/notifications/alerts";
import { checks } from "@/lib/operations/checks";
import { changeFilter, listChanges } from "@/lib/oversight/list-changes";
import { updatePerson } from "@/lib/people/manage-people";
import { audited, operator } from "@/lib/platform/audit";
import { test as base, writeConnector } from "./connector-fixtures";
import { describeType, newPerson, sql, travel, writeRoute, writeRule } from "./fixtures";
import { is, refundOf, refundType, smallRefunds } from "./rule-fixtures";

const test = base.extend({
  auditor: async ({ agent: _ }, use) => use(await newPerson("auditor", ["auditor"])),
});

const found = async (viewer, filter = {}) =>
  (await listChanges(viewer, changeFilter.parse(filter))).changes;
const sentences = async (viewer, filter = {}) =>
  (await found(viewer, filter)).map(({ who, did }) => `${who} ${did}`);

test("people, agents and keys are told by name, with before and after", async ({
  auditor,
  reviewer,
  agent,
}) => {
  await updatePerson(operator, { email: reviewer.email, roles: ["owner"], teams: ["finance"] });
  await setAgentOwner(operator, { name: agent.name, owner: "finance" });
  const { key } = await replaceAgentKey(operator, agent.name);

  const [replaced, handed, updated] = await found(auditor);
  expect(updated).toMatchObject({ who: "The operator", did: "changed the account of reviewer" });
  expect(updated.altered).toEqual([
    { part: "roles", before: "reviewer, owner", after: "owner" },
    { part: "teams", before: "none", after: "finance" },
  ]);
  expect(handed.altered).toEqual([{ part: "owner", before: "reviewer", after: "finance" }]);
  expect(replaced.altered).toMatchObject([{ part: "key", after: `…${key.slice(-4)}` }]);
  await expect(listChanges(reviewer)).rejects.toThrow("auditor or admin");
  expect(await found(await newPerson("admin", ["admin"]))).not.toEqual([]);
});

test("a version is compared with the one that it replaced, and no secret is shown", async ({
  auditor,
  shop,
}) => {
  const fields = { ...refundType.fields, "params.pin": { secret: true } };
  await describeType({ ...refundType, fields });
  await describeType({
    ...refundType,
    fields,
    impact: "reversible",
    requires: [is("params.pin", "eq", "hush-1")],
  });
  await writeRule(smallRefunds);
  await writeRule({
    ...smallRefunds,
    when: [...smallRefunds.when, is("params.pin", "eq", "hush-2")],
  });
  await writeRoute({ person: "reviewer@example.com" });
  await writeRoute({ person: "reviewer@example.com", enabled: false });
  const basedOn = await writeConnector(shop, { headers: { "x-key": "hush-3" } });
  await writeConnector(shop, { basedOn, timeout: "5s", headers: { "x-key": "hush-4" } });

  const changes = await found(auditor);
  const [connector, , route, , rule, , type] = changes.map(({ altered }) => altered);
  expect(type).toContainEqual({ part: "impact", before: "irreversible", after: "reversible" });
  expect(rule).toEqual([
    {
      part: "rule",
      before: expect.stringContaining("$50.00"),
      after: expect.stringContaining("(secret)"),
    },
  ]);
  expect(route).toEqual([{ part: "state", before: "enabled", after: "disabled" }]);
  expect(connector).toEqual([
    { part: "headers.x-key", before: "(secret)", after: "(secret)" },
    { part: "timeout", before: "15s", after: "5s" },
  ]);
  expect(JSON.stringify(changes)).not.toContain("hush");
});

test("filters find sign-ins, openings, a person and a day by the database's clock", async ({
  auditor,
  reviewer,
  agent,
}) => {
  const { id } = await agent.propose(refundOf("5"));
  await travel(72);
  await audited(reviewer, (_, record) => record("person.signed_in", { personId: reviewer.id }));
  await audited(auditor, (_, record) =>
    record("history.exported", { format: "csv", filter: { person: reviewer.id } }),
  );
  const [{ day }] = await sql(
    `INSERT INTO events (at, type, "actorKind", "actorId", "proposalId", data)
     VALUES (now(), 'content.opened', 'person', $1, $2, '{"evidence": 0}')
     RETURNING to_char(at - interval '1 day', 'YYYY-MM-DD') AS day`,
    ...[reviewer.id, id],
  );
  const opened = "reviewer opened restricted evidence of a proposal";
  const signedIn = "reviewer signed in with a password";

  expect(await found(auditor, { from: day })).toMatchObject([
    { did: "exported history as CSV", altered: [{ part: "person", after: "reviewer" }] },
  ]);
  expect(await found(auditor, { kind: "openings" })).toMatchObject([{ proposalId: id }]);
  expect(await sentences(auditor, { to: day, kind: "exports" })).toEqual([]);
  expect(await sentences(auditor, { kind: "sign-ins" })).toEqual([signedIn]);
  expect(await sentences(auditor, { kind: "all", person: reviewer.id })).toEqual([
    opened,
    signedIn,
    "The operator added reviewer",
  ]);
  expect(changeFilter.safeParse({ to: "2027-02-30" }).success).toBe(false);
});

test("pages skip and repeat nothing, also among events of one moment", async ({ auditor }) => {
  await sql(`INSERT INTO events (at, type, "actorKind", data)
    SELECT now(), CASE n % 3 WHEN 0 THEN 'access.exported' ELSE 'log.exported' END, 'operator', '{}'
    FROM generate_series(1, 100) n`);
  const first = await listChanges(auditor, { kind: "exports" });
  const second = await listChanges(auditor, { kind: "exports", before: first.older });
  expect(new Set([...first.changes, ...second.changes].map(({ id }) => id)).size).toBe(100);
  expect(second.older).toBeUndefined();
});

test("stopped sealing and a failed verification reach auditors and the doctor", async ({
  auditor,
  reviewer,
}) => {
  const told = async () => [(await alertsFor(auditor)).log, (await checks.log())[0][0]];
  await sealEvents();
  await travel(1);
  await newPerson("late", ["reviewer"]);
  expect(await told()).toEqual([undefined, "ok"]);
  await travel(2);
  expect(await told()).toEqual(["stalled", "fault"]);
  await sealEvents();
  expect(await told()).toEqual([undefined, "ok"]);

  await sql(`INSERT INTO events (id, type, "actorKind", data) VALUES (0, 'x', 'system', '{}')`);
  await expect(verifyDatabase()).rejects.toThrow("slipped in");
  expect(await told()).toEqual(["unsound", "fault"]);
  expect((await alertsFor(reviewer)).log).toBeUndefined();
});
