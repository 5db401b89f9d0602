import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect } from "vitest";
import { mayRead } from "@/lib/gate/authority";
import { choicesFor } from "@/lib/history/choices";
import { readFilter } from "@/lib/history/filter";
import { findSummaries } from "@/lib/history/find-summaries";
import { historyUrl } from "@/lib/history/history-url";
import { listHistory } from "@/lib/history/list-history";
import { lockSummaries, summarise, updateSummaries } from "@/lib/history/summaries";
import { runtime } from "@/lib/platform/runtime";
import { reportIncident } from "@/lib/proposals/incidents";
import { newAgent, newPerson, sql, test, travel, writeRoute, writeRule } from "./fixtures";
import { is, refundOf, run, smallRefunds } from "./rule-fixtures";

const filterOf = (given) => readFilter(new URL(historyUrl(given), "http://localhost").searchParams);
const idsOf = ({ rows }) => rows.map(({ id }) => id);
const agentId = async (name) => (await sql("SELECT id FROM agents WHERE name = $1", name))[0].id;

/** Copies of a proposal, made at these times, which the summaries then take in. */
async function copies({ id }, times: Date[], type = "billing.refund") {
  const made = await sql(
    `INSERT INTO proposals SELECT c.* FROM proposals p, unnest($2::timestamptz[]) at,
       jsonb_populate_record(p, jsonb_build_object('id', gen_random_uuid(), 'joinKey', gen_random_uuid(),
         'createdAt', at, 'type', $3::text)) c WHERE p.id = $1 RETURNING id, "createdAt", type`,
    ...[id, times, type],
  );
  await runtime().db.$transaction(async (tx) => {
    await lockSummaries(tx);
    await summarise(
      tx,
      made.map(({ id }) => id),
    );
  });
  return made;
}

const newestFirst = (a, b) => b.createdAt - a.createdAt || (a.id < b.id ? 1 : -1);

test("each filter finds the proposals that it names, and no others", async ({
  agent,
  reviewer,
}) => {
  const auditor = await newPerson("auditor", ["auditor"]);
  const second = await newPerson("second", ["reviewer"]);
  const mailer = await newAgent("mailer", second.email);
  const allow = await writeRule(smallRefunds);
  const deny = await writeRule({
    name: "huge",
    effect: "deny",
    type: "billing.refund",
    when: [is("params.amount", "gt", "900")],
  });
  const mail = (id, more = {}) =>
    mailer.propose({
      action: { type: "mail.send", target: { type: "inbox", id }, params: {}, ...more },
    });
  const all = {};
  await travel(-72);
  all.allowed = await run(agent, refundOf("5", { order: "00123" }));
  all.denied = await agent.propose(refundOf("999"));
  await travel(0);
  all.unknown = await run(agent, refundOf("6"), "unknown");
  all.rejected = await mail("Zoë@Example.com", { environment: "staging" });
  await second.reject(all.rejected);
  all.pending = await mail("東京", { onBehalfOf: "Åsa" });
  for (const name of ["refused", "stale", "late", "incident", "revoked"]) {
    all[name] = await agent.propose({ ...refundOf("100"), facts: { v: 1 } });
    await reviewer.approve(all[name]);
  }
  await agent.redeem(all.refused, { facts: { v: 1 }, mode: "dry_run" });
  await agent.redeem(all.stale, { facts: { v: 2 } });
  for (const one of [all.late, all.incident]) {
    await agent.redeem(one, { facts: { v: 1 } });
    await agent.report(one);
  }
  await expect(reviewer.revoke(all.late)).rejects.toMatchObject({ code: "too_late" });
  for (const { id } of [all.incident, all.allowed])
    await reportIncident(reviewer, { id, severity: "minor", note: "Wrong order" });
  await reviewer.revoke(all.revoked);

  const yesterday = new Date(Date.now() - 86_400_000).toISOString();
  const exactly = (
    await sql(`SELECT "createdAt" FROM proposals WHERE status = 'denied'`)
  )[0].createdAt.toISOString();
  const approved = "refused stale late incident revoked";
  const cases = [
    [{}, `allowed denied unknown rejected pending ${approved}`],
    [{ q: "ZOE example" }, "rejected"],
    [{ q: "asa 東京" }, "pending"],
    [{ q: "mail 00123" }, ""],
    [{ to: yesterday.slice(0, 10) }, "allowed denied"],
    [{ from: exactly, to: yesterday }, "denied"],
    [{ to: exactly }, "allowed"],
    [{ agent: await agentId("mailer") }, "rejected pending"],
    [{ agent: randomUUID() }, ""],
    [{ type: "mail.send", environment: "production" }, "pending"],
    [{ environment: "staging" }, "rejected"],
    [{ target: "00123" }, "allowed"],
    [{ target: "123" }, ""],
    [{ target: " zoë@example.com " }, "rejected"],
    [{ person: reviewer.id }, `allowed ${approved}`],
    [{ person: reviewer.id, decision: "approve" }, approved],
    [{ decision: "approve" }, approved],
    [{ person: second.id, decision: "approve" }, ""],
    [{ person: reviewer.id.toUpperCase(), decision: "revoke" }, "revoked"],
    [{ person: second.id, decision: "reject" }, "rejected"],
    [{ decision: "allowed_by_rule" }, "allowed unknown"],
    [{ decision: "denied_by_rule" }, "denied"],
    [{ rule: allow.id }, "allowed unknown"],
    [{ rule: deny.id }, "denied"],
    [{ outcome: "succeeded" }, "allowed late incident"],
    [{ outcome: "succeeded", rule: allow.id }, "allowed"],
    [{ view: "unresolved" }, "unknown"],
    [{ view: "refused" }, "refused stale"],
    [{ view: "too-late" }, "late"],
    [{ view: "incidents" }, "allowed incident"],
  ];
  const nameOf = (id) => Object.keys(all).find((name) => all[name].id === id);
  for (const [given, names] of cases) {
    const found = idsOf(await listHistory(auditor, filterOf(given)));
    expect(found.map(nameOf).reverse().join(" "), JSON.stringify(given)).toBe(names);
  }
});

test("rows and choices come only from what the gate lets a person read", async ({
  agent,
  reviewer,
}) => {
  const people = {
    reviewer,
    routed: await newPerson("routed", ["reviewer"], ["finance"]),
    roleless: await newPerson("roleless", ["owner"], ["finance"]),
    owner: await newPerson("owner", ["owner"], ["post"]),
    admin: await newPerson("admin", ["admin"], ["finance", "post"]),
    auditor: await newPerson("auditor", ["auditor"]),
  };
  const mailer = await newAgent("mailer", "post");
  await writeRoute({ type: "billing.large", team: "finance" });
  for (const [by, type] of [
    [agent, "billing.small"],
    [agent, "billing.large"],
    [mailer, "mail.send"],
  ])
    await by.propose({ action: { type, params: {} } });
  const stored = await sql(
    `SELECT type, audience, "agentId", COALESCE("ownerPersonId", "ownerTeamId") AS owner
     FROM proposals p JOIN agents a ON a.id = "agentId" ORDER BY type`,
  );
  const counts = {};
  for (const [name, person] of Object.entries(people)) {
    const types = stored
      .filter((one) => mayRead(person, one, one.audience))
      .map(({ type }) => type);
    const { rows } = await listHistory(person, { q: "run" });
    expect(rows.map(({ type }) => type).sort()).toEqual(types);
    expect(await findSummaries(person, {}, { toward: "older", most: 9 })).toHaveLength(
      types.length,
    );
    expect((await choicesFor(person)).type.map(({ value }) => value)).toEqual(types);
    for (const { type, agentId: agent } of stored) {
      const found = await findSummaries(person, { agent, type }, { toward: "older", most: 9 });
      expect(found).toHaveLength(Number(types.includes(type)));
    }
    counts[name] = types.length;
  }
  expect(counts).toEqual({ reviewer: 2, routed: 1, roleless: 0, owner: 1, admin: 0, auditor: 3 });
  expect(Object.values(await choicesFor(people.admin)).flat()).toEqual([]);
  expect((await choicesFor(people.routed)).agent).toMatchObject([{ name: "support" }]);
});

test("pages lose and repeat nothing where times tie, in either direction", async ({
  agent,
  reviewer,
}) => {
  const times = Array.from({ length: 120 }, (_, n) => new Date(Date.UTC(2020, n % 3, 1)));
  const expected = (await copies(await agent.propose(), times))
    .sort(newestFirst)
    .map(({ id }) => id);
  const page = (paging) => listHistory(reviewer, filterOf({ to: "2020-12-31" }), paging);
  const first = await page({});
  const second = await page({ before: first.older });
  const third = await page({ before: second.older });
  expect([first, second, third].flatMap(idsOf)).toEqual(expected);
  expect([first.newer, third.older]).toEqual([undefined, undefined]);
  expect(await page({ after: third.newer })).toEqual(second);
  expect(await page({ after: second.newer })).toEqual(first);
  for (const paging of [{ before: "soon" }, { before: first.older, after: first.older }])
    await expect(page(paging)).rejects.toThrow("names no page");
});

test("matches far behind the nearest rows are found, week by week", async ({ agent, reviewer }) => {
  const original = await agent.propose();
  const hours = (count, step) =>
    Array.from({ length: count }, (_, n) => new Date(Date.UTC(2020, 0, 2, n * step)));
  await copies(original, hours(4200, 1));
  // Every fourth falls exactly where one week ends and the next begins.
  const rare = (await copies(original, hours(100, 42), "rare")).sort(newestFirst);
  const index = fc.nat(rare.length - 1);
  const asked = fc.record({
    toward: fc.constantFrom("older", "newer"),
    beyond: fc.option(index),
    from: index,
    to: index,
    most: fc.integer({ min: 1, max: 110 }),
  });
  await fc.assert(
    fc.asyncProperty(asked, async ({ toward, most, ...at }) => {
      const [from, to] = [
        rare[Math.max(at.from, at.to)].createdAt,
        rare[Math.min(at.from, at.to)].createdAt,
      ];
      const isPast = (n) =>
        at.beyond === null || (toward === "older" ? n > at.beyond : n < at.beyond);
      const within = rare.filter(
        ({ createdAt }, n) => createdAt >= from && createdAt < to && isPast(n),
      );
      const filter = { type: "rare", from: from.toISOString(), to: to.toISOString() };
      const found = await findSummaries(reviewer, filter, {
        toward,
        most,
        beyond: rare[at.beyond],
      });
      const expected = (toward === "older" ? within : within.toReversed()).slice(0, most);
      expect(idsOf({ rows: found })).toEqual(idsOf({ rows: expected }));
    }),
    { seed: 8, numRuns: 40 },
  );
});

test("an event that commits after later ones is still taken in", async ({ agent, reviewer }) => {
  const slow = await agent.propose();
  const writer = await runtime().pool.connect();
  await writer.query("BEGIN");
  await writer.query(
    `INSERT INTO events (type, "actorKind", "proposalId", data) VALUES ('redemption.refused', 'agent', $1, '{}')`,
    [slow.id],
  );
  const quick = await agent.propose(refundOf("1"));
  expect(idsOf(await listHistory(reviewer))).toEqual([quick.id, slow.id]);
  expect(idsOf(await listHistory(reviewer, { view: "refused" }))).toEqual([]);
  await writer.query("COMMIT");
  writer.release();
  expect(idsOf(await listHistory(reviewer, { view: "refused" }))).toEqual([slow.id]);
});

test("summaries made among concurrent writers equal those made afterwards", async ({
  agent,
  reviewer,
}) => {
  let writing = true;
  const updaters = [1, 2].map(async () => {
    while (writing) await updateSummaries(1);
  });
  await Promise.all(
    Array.from({ length: 30 }, async (_, n) => {
      const proposal = await agent.propose(refundOf("1"));
      await (n % 2
        ? reviewer.reject(proposal)
        : reviewer.approve(proposal).then(() => agent.redeem(proposal)));
    }),
  );
  writing = false;
  await Promise.all([...updaters, updateSummaries()]);
  const read = () =>
    sql(`SELECT id, "endedAt", ARRAY(SELECT unnest(terms) ORDER BY 1) FROM summaries ORDER BY id`);
  const gradual = await read();
  await sql(`TRUNCATE summaries, tallies; UPDATE summarised SET "eventId" = 0`);
  await updateSummaries();
  expect(gradual).toHaveLength(30);
  expect(gradual).toEqual(await read());
});

test("a page says that it is behind until it has caught up", async ({ agent, reviewer }) => {
  await sql(
    `INSERT INTO events (type, "actorKind", data) SELECT 'filler', 'system', '{}' FROM generate_series(1, 2500)`,
  );
  const { id } = await agent.propose();
  expect(await listHistory(reviewer)).toMatchObject({ behind: true, rows: [] });
  expect(await listHistory(reviewer)).toMatchObject({ behind: false, rows: [{ id }] });
});
