import { describe, expect } from "vitest";
import { addAgentKey } from "@/lib/agents/manage-keys";
import { checkSpot, drawSpotCheck } from "@/lib/gate/spot-check";
import { acceptSuggestion, recordRollback } from "@/lib/insights/ladder/change-rung";
import { evidenceOf } from "@/lib/insights/ladder/evidence";
import { listLadder } from "@/lib/insights/ladder/list";
import { openRung } from "@/lib/insights/ladder/rung";
import { thresholdsInput } from "@/lib/insights/ladder/thresholds";
import { operator, system } from "@/lib/platform/audit";
import { changeAsPerson, changeProposal } from "@/lib/proposals/change";
import { contentOf } from "@/lib/proposals/contents";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { reviewRule } from "@/lib/rules/store";
import { erasePart } from "./erase-part";
import { describeType, newPerson, sql, writeRoute, writeRule } from "./fixtures";
import { profile, refundType, rungName, test } from "./ladder-fixtures";
import { rawAgent } from "./raw-agent";

const findingOf = async ({ id }) => (await contentOf("findings", [id])).get(id)[0].message;
const severe = (person, { id }) => reportIncident(person, { id, severity: "severe", note: "Bad" });
const recovered = (person, { id }) => reportRecovery(person, { id, recovery: "recovered" });

describe("evidence", () => {
  test("each figure matches a history counted by hand", async ({ ladder, reviewer }) => {
    await ladder.prepare();
    await ladder.run({ profile: { model: "model-0" } });
    await ladder.runs(3, (n) => ({ measures: { cost: n + 1 }, form: { needless: n > 0 } }));
    await ladder.run({ form: { readSeconds: 2.9, needless: true } });
    await ladder.run({ form: { readSeconds: 1 }, outcome: { status: "failed" } });
    await ladder.run({ answer: "narrow", form: { lower: { "params.amount": "5" } } });
    await ladder.run({ answer: "requestRevision", form: { reasons: ["tone"] } });
    await ladder.run({ answer: "reject" });
    const troubled = await ladder.run();
    await reportIncident(reviewer, { id: troubled.id, severity: "major", note: "Twice" });
    await recovered(reviewer, troubled);
    await ladder.ask();

    const { evidence } = await ladder.open();
    expect(evidence).toMatchObject({
      ...{ setAside: 1, runs: 7, failures: 1, hasty: 2, needless: 2, trials: 8 },
      answers: { accepted: 4, narrowed: 1, revised: 1, rejected: 1 },
      incidents: { minor: 0, major: 1, severe: 0 },
      recoveries: { recovered: 1, open: 0 },
      cost: { reported: 3, mean: 2, most: 3 },
    });
    expect(evidence.cleanIds).toHaveLength(3);
    // At this share, three or more of eight would be clean one time in twenty.
    expect(evidence.leastClean).toBeCloseTo(0.1111, 4);
  });

  test("a browser cannot claim more reading than there was time for", async ({
    ladder,
    reviewer,
  }) => {
    const proposal = await ladder.ask();
    await ladder.wait(100);
    await reviewer.approve(proposal, { readSeconds: 9000 });
    const [{ data }] = await sql("SELECT data FROM events WHERE type = 'proposal.approved'");
    expect(data.readSeconds).toBeGreaterThanOrEqual(99);
    expect(data.readSeconds).toBeLessThan(200);
  });

  test("a spot check counts, and a wrong one stops the rule", async ({ ladder, reviewer }) => {
    await ladder.prepare();
    await writeRule({ type: rungName.type });
    for (const verdict of ["fine", "wrong"]) {
      const { id } = await ladder.run();
      await changeProposal(system, id, drawSpotCheck);
      const check = { verdict, note: "Seen", readSeconds: 8 };
      await changeAsPerson(reviewer, id, (s, person) => checkSpot(s, person, check));
    }
    const { evidence, level } = await ladder.open();
    expect(evidence).toMatchObject({ spotChecks: 2, trials: 2, answers: { accepted: 1 } });
    expect([level, (await ladder.ask()).status]).toEqual(["ask", "pending"]);
  });

  test("erasure takes a run's credit, and leaves its blame", async ({ ladder }) => {
    await ladder.prepare();
    const erased = [await ladder.run({ answer: "reject" }), await ladder.run()];
    await ladder.runs(5);
    for (const proposal of erased) await erasePart(proposal, "content");
    expect(await ladder.open()).toMatchObject({ clean: 5, trials: 6, ready: false });
  });

  test("an incident counts even where a rule allowed the run", async ({ ladder, reviewer }) => {
    await ladder.prepare();
    await ladder.runs(5);
    await writeRule({ type: rungName.type });
    const { id } = await ladder.run();
    expect(await ladder.open()).toMatchObject({ clean: 5, trials: 5, ready: true });
    await reportIncident(reviewer, { id, severity: "major", note: "Wrong order" });
    expect(await ladder.open()).toMatchObject({ clean: 5, trials: 6, ready: false });
  });

  test("a flood of later proposals hides no reviewed run's cost or score", () => {
    const run = (n, figures?) => ({ id: `${n}`, at: new Date(n), profile: "p", ...figures });
    const dear = run(1, { answer: "accepted", outcome: "succeeded", cost: 90, score: 0.1 });
    const latest = Array.from({ length: 500 }, (_, n) => run(501 - n));
    const past = { from: new Date(0), reviewed: [dear], latest, incidents: [] };
    expect(evidenceOf(past, null, thresholdsInput.parse({}))).toMatchObject({
      ...{ cost: { most: 90 }, score: { reported: 1 } },
    });
  });

  test("a change in amounts or destinations shows as drift", async ({ ladder }) => {
    const fields = { ...refundType.fields, "params.to": { destination: true } };
    await ladder.prepare({ ...refundType, fields });
    await ladder.runs(15, { params: { to: "usual" } });
    expect((await ladder.open()).drift.map(({ drifted }) => drifted)).toEqual([false, false]);
    await ladder.runs(9, (n) => ({ amount: "40.00", params: { to: `new-${n}` } }));
    expect((await ladder.open()).drift).toEqual([
      { name: "Median amount", earlier: "$10.00", later: "$40.00", drifted: true },
      { name: "Runs with a new destination", earlier: "13%", later: "100%", drifted: true },
    ]);
  });
});

describe("each criterion alone blocks a suggestion", () => {
  const scored = (scores) => (n) => ({ measures: scores[n] && { score: scores[n] } });
  /** What leaves only this one unmet, and what then meets it. */
  const cases = {
    "too few runs": ["runs", (l) => l.set({ runs: 7 }), (l) => l.run()],
    "too low a bound": ["runs", (l) => l.set({ cleanPercent: 65 }), (l) => l.run()],
    "hasty approvals": ["runs", (l) => l.set({ readSeconds: 60 }), (l) => l.set({})],
    "a rejection": ["runs", (l) => l.run({ answer: "reject" }), (l) => l.run()],
    "falling scores": [
      "scores",
      (l) => l.runs(6, scored([1, 1, 1, 0.9, 0.9, 0.9])),
      (l) => l.set({ scoreDrop: 0.1 }),
    ],
    "low scores": [
      "scores",
      (l) => l.runs(6, { measures: { score: 0.5 } }),
      (l) => l.set({ leastScore: 0.5 }),
    ],
    "scores that stopped": [
      "scores",
      (l) => l.runs(12, scored([1, 1, 1, 1, 1, 1])),
      (l) => l.runs(3, { measures: { score: 1 } }),
    ],
    "a cost with no limit": [
      "cost",
      (l) => l.run({ measures: { cost: 2 } }),
      (l) => l.set({ mostCost: 2 }),
    ],
    "a cost over the limit": [
      "cost",
      (l) => l.set({ mostCost: 1 }).then(() => l.run({ measures: { cost: 2 } })),
      (l) => l.set({ mostCost: 2 }),
    ],
    "a limit with no cost": ["cost", (l) => l.set({ mostCost: 1 }), (l) => l.set({})],
    "an old rollback": [
      "rollback",
      (l) => l.set({ rollbackDays: 1 }).then(() => l.wait(86_400)),
      (l) => l.testRollback(),
    ],
  };

  test.for(Object.entries(cases))("%s", async ([, [name, spoil, mend]], { ladder }) => {
    await ladder.prepare();
    await ladder.runs(6);
    await spoil(ladder);
    expect([await ladder.unmet(), (await ladder.open()).suggestion]).toEqual([[name], undefined]);
    await mend(ladder);
    expect((await ladder.open()).suggestion).toBeDefined();
  });

  test("no rollback, and no description", async ({ ladder }) => {
    await ladder.set({});
    await ladder.runs(5);
    expect(await ladder.unmet()).toEqual(["described", "rollback"]);
    await ladder.testRollback();
    expect([await ladder.unmet(), (await ladder.open()).ready]).toEqual([["described"], false]);
    await describeType(refundType);
    expect((await ladder.open()).ready).toBe(true);
  });

  test("an open severe incident", async ({ ladder, reviewer }) => {
    await ladder.prepare();
    const troubled = await ladder.run();
    await severe(reviewer, troubled);
    await ladder.runs(5);
    expect([await ladder.unmet(), (await ladder.open()).ready]).toEqual([["incidents"], false]);
    await recovered(reviewer, troubled);
    expect((await ladder.open()).ready).toBe(true);
  });

  test.for([
    ["command", { op: "eq", value: "npm test" }],
    ["patch", { op: "fingerprint", value: expect.any(String) }],
  ])("a %s that differs each time", async ([show, limit], { ladder }) => {
    await ladder.prepare({ ...refundType, fields: { "params.command": { show } } });
    await ladder.runs(6, (n) => ({ params: { command: `ls folder-${n}` } }));
    expect(await ladder.open()).toMatchObject({ unbounded: ["command"], suggestion: undefined });
    await ladder.runs(5, { params: { command: "npm test" }, profile: { model: "other" } });
    expect((await ladder.open()).suggestion.draft.when).toContainEqual({
      field: "params.command",
      ...limit,
    });
  });
});

describe("an earned rule", () => {
  test("is bounded by what people approved, and does nothing until accepted", async ({
    ladder,
  }) => {
    await ladder.prepare({
      ...refundType,
      fields: { ...refundType.fields, "params.token": { secret: true } },
    });
    await ladder.run({ amount: "900.00", params: { currency: "KWD", rare: true } });
    await ladder.runs(10, (n) => ({
      ...{ amount: `${n + 1}.00`, facts: { checks: "passed", version: 1 } },
      params: { memo: `memo-${n}`, token: "hunter2", items: [1, 2] },
    }));
    const { suggestion } = await ladder.open();
    expect(suggestion).toMatchObject({
      free: ["memo", "token", "what is in items", "the target"],
      draft: {
        when: [
          { field: "params.amount", op: "lte", value: "9.00" },
          { field: "params.currency", op: "eq", value: "USD" },
          { field: "params.items.length", op: "lte", value: 2 },
          { field: "target.type", op: "eq", value: "order" },
          { field: "facts.checks", op: "eq", value: "passed" },
        ],
        pin: { profile },
      },
    });
    expect(suggestion.sentence).toContain("the length of items is at most 2");
    expect(JSON.stringify(suggestion)).not.toContain("hunter2");
    const usual = { amount: "2.00", facts: { checks: "passed" }, params: { items: [1] } };
    expect((await ladder.ask(usual)).status).toBe("pending");

    await ladder.accept();

    const statusOf = async (call) => (await ladder.ask({ ...usual, ...call })).status;
    expect(await statusOf({})).toBe("approved");
    expect(await statusOf({ amount: "9.01" })).toBe("pending");
    expect(await statusOf({ params: { items: [], rare: true } })).toBe("pending");
    expect(await ladder.open()).toMatchObject({ level: "allowed", suggestion: undefined });
  });

  test("keeps to the target and the plain numbers that people saw", async ({ ladder }) => {
    await ladder.prepare();
    const call = (params, id = "sandbox") => ({
      target: { type: "account", id },
      params: { user: 42, replicas: 4, ...params },
    });
    await ladder.runs(6, (n) => call({ replicas: n + 3 }));
    await ladder.accept();
    const statusOf = async (...given) =>
      (await ladder.ask({ amount: "9.00", ...call(...given) })).status;
    expect(await statusOf({}, "treasury")).toBe("pending");
    expect(await statusOf({ user: 1 })).toBe("pending");
    expect(await statusOf({ replicas: 0 })).toBe("pending");
    expect(await statusOf({})).toBe("approved");
  });

  test("has the budget of the busiest 24 hours, whatever their dates", async ({ ladder }) => {
    await ladder.prepare();
    const [{ second }] = await sql("SELECT extract(epoch FROM now())::int % 86400 AS second");
    await ladder.wait(2 * 86_400 - second - 3600);
    await ladder.runs(2);
    await ladder.wait(7200);
    await ladder.runs(2);
    await ladder.wait(86_400);
    await ladder.run();
    const { budget } = (await ladder.open()).suggestion.draft;
    expect(budget).toEqual({ field: "params.amount", limit: "40", uses: 4, per: "24h" });
  });

  test("a new model sends the work back, until that model has earned it", async ({
    ladder,
    reviewer,
  }) => {
    await ladder.prepare();
    await ladder.runs(5);
    const name = await ladder.accept();
    const reordered = { profile: { ...profile, tools: ["reply", "refund"] } };
    expect((await ladder.ask(reordered)).status).toBe("approved");

    const renewed = { profile: { ...profile, model: "model-2" } };
    const asked = await ladder.run(renewed);

    expect(asked.status).toBe("pending");
    expect(await findingOf(asked)).toContain('model "model-1" → "model-2"');
    expect(await sql(`SELECT regression, "regressedBy" FROM rules`)).toEqual([
      { regression: "profile", regressedBy: asked.id },
    ]);
    expect((await listLadder(reviewer)).rows).toMatchObject([
      { level: "ask", ready: false, clean: 1, regressions: [{ rule: name, shownBy: asked.id }] },
    ]);
    await ladder.runs(4, renewed);
    expect(await ladder.accept()).toBe(name);
    expect(await sql("SELECT version, regression FROM rules")).toEqual([
      { version: 2, regression: null },
    ]);
    expect((await ladder.ask(renewed)).status).toBe("approved");
    expect((await ladder.ask()).status).toBe("pending");
  });

  test("another key, or no profile at all, is another agent", async ({ ladder, gate }) => {
    await ladder.prepare();
    await ladder.runs(5);
    await ladder.accept();
    const second = rawAgent(gate.url, (await addAgentKey(operator, "support", "both")).key);
    expect(await findingOf(await ladder.ask({}, second))).toContain("another key");
    expect((await ladder.ask({ profile: undefined })).status).toBe("pending");
    expect((await ladder.ask()).status).toBe("approved");
  });

  test("a severe incident stops it even if a person approved, and a review cannot restart it", async ({
    ladder,
    reviewer,
    agent,
  }) => {
    await ladder.prepare();
    await ladder.runs(5);
    const name = await ladder.accept();
    await writeRule({ name: "other-work", type: "mail.send", pin: {} });
    const unused = await ladder.ask();
    const large = await ladder.run({ amount: "500.00" });

    await severe(reviewer, large);
    await recovered(reviewer, large);

    expect((await agent.get(unused)).status).toBe("revoked");
    expect(await sql("SELECT name FROM rules WHERE incidents > 0")).toEqual([{ name }]);
    await expect(reviewRule(reviewer, name)).rejects.toThrow("fresh evidence");
    expect(await ladder.unmet()).toEqual(["runs"]);
    await ladder.runs(5);
    await ladder.accept();
    expect((await ladder.ask()).status).toBe("approved");
  });

  test("a hand-written pin holds too, and its owner's review restarts it", async ({
    ladder,
    reviewer,
  }) => {
    await writeRule({ type: rungName.type, pin: [{ profile }, { profile: { model: "b" } }] });
    const statusOf = async (call?) => (await ladder.ask(call)).status;
    expect([await statusOf(), await statusOf({ profile: { model: "b" } })]).toEqual([
      ...["approved", "approved"],
    ]);
    const other = await ladder.run({ profile: { model: "c" } });
    expect(other.status).toBe("pending");
    await severe(reviewer, other);
    expect(await statusOf()).toBe("pending");
    await reviewRule(reviewer, "routine");
    expect(await statusOf()).toBe("approved");
  });

  test("only the agent's owner accepts, and only what is still earned", async ({
    ladder,
    reviewer,
  }) => {
    await ladder.prepare();
    await ladder.runs(5);
    const seen = { ...rungName, ...(await ladder.open()).suggestion };
    const auditor = await newPerson("auditor", ["auditor", "admin"]);
    const stranger = await newPerson("stranger", ["owner", "reviewer", "admin"]);

    expect(await openRung(auditor, rungName)).toMatchObject({ ready: true, mayChange: false });
    expect(await sql(`SELECT "actorId" FROM events WHERE type = 'rung.opened'`)).toEqual([
      { actorId: auditor.id },
    ]);
    await expect(acceptSuggestion(auditor, seen)).rejects.toThrow("Only the agent's owner");
    await expect(recordRollback(auditor, { ...rungName, note: "x" })).rejects.toThrow("Only");
    await expect(openRung(stranger, rungName)).rejects.toThrow("not yours");
    expect((await listLadder(stranger)).rows).toEqual([]);
    const unpinned = { ...seen, draft: { ...seen.draft, pin: undefined } };
    await expect(acceptSuggestion(reviewer, unpinned)).rejects.toThrow("not suggested");
    await ladder.run({ answer: "reject" });
    await expect(acceptSuggestion(reviewer, seen)).rejects.toThrow("not suggested");
    await ladder.runs(2);
    await expect(acceptSuggestion(reviewer, seen)).resolves.toBe(seen.draft.name);
  });
});

test("a ready rung leads the first page, however many are busier", async ({ ladder, reviewer }) => {
  await ladder.prepare();
  await ladder.set({ runs: 1, cleanPercent: 20 });
  await ladder.runs(2);
  await ladder.runs(48, (n) => ({ type: `a.busy${n % 24}`, answer: "reject" }));
  const [first, second] = [await listLadder(reviewer), await listLadder(reviewer, { page: 2 })];
  expect(first.rows[0]).toMatchObject({ ...rungName, ready: true });
  expect([first.rows.length, second.rows.length, first.pages]).toEqual([24, 1, 2]);
});

test("a level is what the rules and routes say", async ({ ladder, reviewer }) => {
  await ladder.prepare();
  await ladder.runs(5);
  const { type } = rungName;
  const steps = [
    ["ask", () => writeRule({ name: "elsewhere", type, environment: "staging" })],
    ["draft", () => writeRule({ name: "drafts", type, mode: "draft" })],
    ["dry_run", () => writeRule({ name: "trials", type, mode: "dry_run" })],
    ["allowed", () => writeRule({ name: "live", type })],
    ["ask", () => writeRoute({ type, person: reviewer.email })],
    ["denied", () => writeRule({ name: "never", effect: "deny", type })],
  ];
  for (const [index, [level, change]] of steps.entries()) {
    await change();
    expect(await ladder.open()).toMatchObject({ level, ready: index < 4 });
  }
});
