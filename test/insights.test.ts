import { expect } from "vitest";
import { chanceOf } from "@/cli/demo-history/chance";
import { adviceOn } from "@/components/insights/advice";
import { updateSummaries } from "@/lib/history/summaries";
import { findingsIn } from "@/lib/insights/findings";
import { openInsights } from "@/lib/insights/open-insights";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { erasePart } from "./erase-part";
import { describeType, newAgent, newPerson, runOutOfTime, sql, test, travel } from "./fixtures";
import { writeRoute, writeRule } from "./fixtures";

let order = 0;
const call = (type = "billing.refund", params = {}) => ({
  action: {
    type,
    target: { type: "order", id: String(++order) },
    params: { amount: 50, note: "Sorry", ...params },
  },
});
const refundType = { type: "billing.refund", fields: { "params.amount": { narrow: "lower" } } };
const lower = { lower: { "params.amount": "20" } };
const edits = (...paths) => ({ edits: paths.map((steps) => ({ steps, text: "Changed" })) });
const over = (value) => [{ field: "params.amount", op: "gt", value }];

test("each figure matches a small history", async ({ agent, reviewer }) => {
  await describeType(refundType);
  await writeRule({ name: "tags", type: "crm.tag" });
  await writeRule({ name: "wipes", effect: "deny", type: "db.wipe" });
  const sam = await newPerson("sam", ["reviewer"], ["finance"]);
  await writeRoute({ type: "billing.payout", team: "finance" });
  let hours = 0;
  const wait = (seconds) => travel((hours += seconds / 3600));
  async function answer(seconds, give, form, asked = call()) {
    const proposal = await agent.propose(asked);
    await wait(seconds);
    await give(proposal, form);
    return proposal;
  }

  for (const type of ["crm.tag", "crm.tag", "crm.tag", "db.wipe"]) await agent.propose(call(type));
  await answer(15, reviewer.approve, { readSeconds: 2.9 });
  await answer(15, reviewer.approve, { readSeconds: 3, needless: true });
  const unused = await answer(40, reviewer.approve, { readSeconds: 20 });
  await answer(200, reviewer.narrow, lower);
  await answer(200, reviewer.edit, edits(["note"]));
  await answer(200, reviewer.requestRevision, { reasons: ["too_broad", "tone"] });
  const rejected = call();
  await answer(5000, reviewer.reject, { reasons: ["too_broad"] }, rejected);
  expect(await agent.propose(rejected)).toMatchObject({ status: "denied" });
  await answer(700, sam.approve, { readSeconds: 1 }, call("billing.payout"));
  const ignored = await agent.propose(call());
  await runOutOfTime(ignored);
  for (const one of [ignored, unused]) expect((await agent.get(one)).status).toBe("expired");

  const { all, reviewers, waits, work, overTime } = await openInsights(reviewer);
  expect(all).toEqual({
    ...{ total: 14, allowed: 3, denied: 1, stopped: 1, asked: 9 },
    ...{ answered: 8, accepted: 4, narrowed: 1, revised: 2, rejected: 1 },
    ...{ needless: 1, expired: 1, unused: 1 },
    reasons: [
      { name: "too_broad", count: 2 },
      { name: "tone", count: 1 },
    ],
  });
  expect(reviewers).toMatchObject([
    { name: "reviewer", answered: 7, accepted: 3, hasty: 1, narrowed: 1, revised: 2, rejected: 1 },
    { name: "sam", answered: 1, accepted: 1, hasty: 1 },
  ]);
  // In order they waited 15, 15, 40, 200, 200, 200, 700 and 5,000 seconds.
  expect(waits.median).toEqual({ over: 120, upTo: 300, count: 3 });
  expect(waits.p90).toEqual({ over: 3600, upTo: 7200, count: 1 });
  expect(waits.bands.map(({ count }) => count)).toEqual([2, 1, 0, 3, 0, 1, 0, 0, 1]);
  expect(work.map(({ type, asked, answered }) => [type, asked, answered])).toEqual([
    ["billing.refund", 8, 7],
    ["billing.payout", 1, 1],
    ["crm.tag", 0, 0],
    ["db.wipe", 0, 0],
  ]);
  expect(work[0].fields).toEqual([
    { name: "params.amount", count: 1 },
    { name: "params.note", count: 1 },
  ]);
  expect(overTime.reduce((sum, { allowed }) => sum + allowed, 0)).toBe(3);
});

test("a period has its first day and not the one before", async ({ agent, reviewer }) => {
  const noon = 12 - new Date().getUTCHours();
  const totals = async () => {
    const periods = ["7d", "30d", "90d", "12m"];
    const all = await Promise.all(periods.map((period) => openInsights(reviewer, { period })));
    return all.map(({ all }) => all.total);
  };
  await travel(24 + noon);
  await agent.propose(call());
  const seen = [];
  for (const days of [6, 7, 29, 30, 89, 90, 366]) {
    await travel(24 + noon + days * 24);
    seen.push((await totals()).join(""));
  }
  expect(seen).toEqual(["1111", "0111", "0111", "0011", "0011", "0001", "0000"]);
  await expect(openInsights(reviewer, { period: "1y" })).rejects.toThrow("Choose from 7d, 30d");
});

test("people see figures only for what they may read", async ({ agent, reviewer }) => {
  const sam = await newPerson("sam", ["reviewer"], ["finance"]);
  const olga = await newPerson("olga", ["owner"]);
  const teamOwner = await newPerson("tom", ["owner"], ["finance"]);
  const auditor = await newPerson("auditor", ["auditor"]);
  const admin = await newPerson("admin", ["admin"], ["finance"]);
  const other = await newAgent("other", olga.email);
  await writeRoute({ type: "billing.payout", team: "finance" });
  for (const type of ["billing.refund", "billing.payout"]) await agent.propose(call(type));
  for (const type of ["mail.send", "mail.send", "billing.payout"]) await other.propose(call(type));

  const total = async (person, query?) => (await openInsights(person, query)).all.total;
  const people = [reviewer, sam, olga, teamOwner, auditor, admin];
  expect(await Promise.all(people.map((one) => total(one)))).toEqual([2, 2, 3, 0, 5, 0]);
  expect(await total(sam, { agent: "other" })).toBe(1);
  expect(await total(auditor, { agent: "other" })).toBe(3);
  await expect(total(reviewer, { agent: "other" })).rejects.toThrow("No agent of that name");

  await updatePerson(operator, { email: sam.email, teams: [] });
  const route = expect.objectContaining({ name: "large" });
  const deadEnds = async (person) => (await openInsights(person)).deadEnds;
  expect((await deadEnds(admin)).routes).toEqual([route]);
  expect(await deadEnds(olga)).toEqual({ routes: [route], stuck: 0 });
  expect(await deadEnds(sam)).toBeUndefined();
});

test("a finding's step is open only to those who may take it", async ({ agent, reviewer }) => {
  const auditor = await newPerson("auditor", ["auditor"]);
  for (let n = 0; n < 3; n++)
    await reviewer.approve(await agent.propose(call()), { needless: true });
  async function steps(person) {
    const insights = await openInsights(person);
    return findingsIn(insights).flatMap((one) => adviceOn(one, insights, person.roles).steps);
  }
  const href = "/insights/ladder/rung?agent=support&type=billing.refund&environment=production";
  expect(await steps(reviewer)).toMatchObject([{ href, open: true }]);
  expect(await steps(auditor)).toMatchObject([{ href, open: false }]);
});

test("an event names a changed field, but no key that looks like content", async ({
  agent,
  reviewer,
}) => {
  await describeType({
    type: "billing.refund",
    fields: { "params.to": { name: "Address" }, "params.to.city": { name: "City" } },
  });
  const nested = {
    to: { city: "Oslo" },
    notes: { "ann@example.com": "Hi" },
    "bo@example.com": "Hi",
  };
  const proposal = await agent.propose(call("billing.refund", nested));
  const paths = [["to", "city"], ["notes", "ann@example.com"], ["bo@example.com"]];
  await reviewer.edit(proposal, edits(...paths));
  const [{ data }] = await sql("SELECT data FROM events WHERE data ? 'fields'");
  expect(data.fields.toSorted()).toEqual(["params", "params.notes", "params.to.city"]);
});

test.for([1, 2])(
  "tallies equal a recount after any answers, new audiences and erasures (seed %i)",
  async (seed, { agent, reviewer }) => {
    const { pick, between } = chanceOf(seed * 7919);
    await describeType(refundType);
    await writeRule({ type: "crm.tag" });
    const sam = await newPerson("sam", ["reviewer"], ["finance"]);
    const made = [];
    const answer = (kind, form?) => async (one) => {
      const now = await agent.get(one);
      // Many of these come too late, or from the wrong person.
      for (const person of [reviewer, sam]) await person[kind](now, form).catch(() => undefined);
    };
    const moves = [
      ...[answer("approve", { needless: true }), answer("narrow", lower), answer("revoke")],
      ...[answer("reject", { reasons: ["tone"] }), answer("edit", edits(["note"]))],
      (one) => erasePart(one, "content"),
    ];
    let hours = 0;
    for (let step = 0; step < 24; step++) {
      const type = pick(["billing.refund", "billing.refund", "crm.tag"]);
      made.push(await agent.propose(call(type, { amount: between(30, 90) })));
      if (step === 12) {
        const waiting = await agent.propose(call("billing.payout", { amount: 90 }));
        await updateSummaries();
        await writeRoute({
          type: ["billing.refund", "billing.payout"],
          when: over(60),
          team: "finance",
        });
        await agent.get(waiting);
      }
      if (between(0, 1)) await updateSummaries();
      await pick(moves)(pick(made.slice(-4)));
      await travel((hours += pick([0, 0, 0, 1, 9, 400])));
    }
    for (const one of made) await agent.call("GET", `/proposals/${one.id}`);
    await updateSummaries();

    const key = `span, start::text, "agentId", type, environment, audience, term`;
    const inOrder = "ORDER BY 1, 2, 3, 4, 5, 6, 7";
    const kept = await sql(`SELECT ${key}, count FROM tallies WHERE count <> 0 ${inOrder}`);
    // Something was taken away, as well as added.
    expect(await sql("SELECT FROM tallies WHERE count = 0")).not.toEqual([]);
    await sql(`TRUNCATE summaries, tallies; UPDATE summarised SET "eventId" = 0`);
    await updateSummaries();
    const recount = await sql(`
      SELECT ${key}, count(*)::int FROM summaries, unnest(counts) term, unnest('{day,month}'::text[]) span,
        LATERAL (SELECT date_trunc(span, "createdAt" AT TIME ZONE 'UTC')::date AS start) s
      GROUP BY 1, 2, 3, 4, 5, 6, 7 ${inOrder}`);
    expect(kept).toEqual(recount);
    expect(new Set(kept.map(({ audience }) => String(audience))).size).toBeGreaterThan(1);
  },
);
