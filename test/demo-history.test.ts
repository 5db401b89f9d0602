import { Countersign } from "@countersign/sdk";
import { expect, vi } from "vitest";
import { addDemoData } from "@/cli/demo-data";
import { sampleMonth } from "@/cli/demo-history/month";
import { roster } from "@/examples/agents/roster";
import { lapseOf } from "@/lib/gate/rule";
import { verifyDatabase } from "@/lib/history/verify-database";
import { findingsIn } from "@/lib/insights/findings";
import { listLadder } from "@/lib/insights/ladder/list";
import { openRung } from "@/lib/insights/ladder/rung";
import { openInsights } from "@/lib/insights/open-insights";
import { findViewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { backtest } from "@/lib/policy/backtest";
import { contentOf } from "@/lib/proposals/contents";
import { loadSetting, planRule } from "@/lib/rules/plan";
import { loadRules } from "@/lib/rules/rulebook";
import { sql } from "./fixtures";
import { eventually, test } from "./sdk-fixtures";

// Two of these play a whole month through the gate.
vi.setConfig({ testTimeout: 180_000 });

const distinct = (values: unknown[]) => [...new Set(values)].sort();

test("the sample month is the same each time", () => {
  expect(sampleMonth()).toEqual(sampleMonth());
});

test("the sample month is past, closed and labelled, and gives each page something to show", async () => {
  await addDemoData();
  const now = await databaseTime();
  const proposals = await sql(`SELECT * FROM proposals ORDER BY id`);
  const ids = proposals.map(({ id }) => id);
  await expect(verifyDatabase()).resolves.toBeDefined();

  expect(Math.abs(now.getTime() - Date.now()) / 60_000).toBeLessThan(1);
  expect(proposals.length).toBeGreaterThan(250);
  expect(Math.round((+now - proposals[0].createdAt) / 86_400_000)).toBeOneOf([29, 30, 31]);
  expect(proposals.filter(({ endedAt }) => !endedAt || endedAt > now)).toEqual([]);
  expect(proposals.filter(({ heldUntil }) => heldUntil > now)).toEqual([]);
  const claims = [...(await contentOf("claims", ids)).values()];
  expect(claims.filter(({ note }) => note.startsWith("Sample data."))).toHaveLength(ids.length);

  expect(distinct(proposals.map(({ status }) => status))).toEqual([
    ...["denied", "expired", "failed", "rejected", "revision_requested", "succeeded"],
  ]);
  expect(proposals.filter(({ narrowed }) => narrowed)).toHaveLength(3);
  expect(proposals.filter(({ incident }) => incident)).toMatchObject([{ recovery: "recovered" }]);
  const findings = [...(await contentOf("findings", ids)).values()].flat();
  expect(distinct(findings.map(({ says }) => says))).toEqual(["allow", "ask", "deny", "held"]);
  expect(findings.map(({ message }) => message)).toContainEqual(expect.stringContaining("budget"));

  const strikes = new Map((await sql("SELECT * FROM rules")).map((row) => [row.id, row]));
  const standing = (rule) => [rule.name, rule.version, lapseOf(rule, strikes.get(rule.id), now)];
  expect((await loadRules()).map(standing)).toEqual([
    ["checked-releases", 1, "stopped"],
    ["earned/support/support.reply/production", 1, undefined],
    ["large-refunds", 1, undefined],
    ["no-long-access", 1, undefined],
    ["small-refunds", 2, undefined],
  ]);

  const reviewer = await findViewer({ email: "reviewer@example.com" });
  const draft = { name: "pages", effect: "allow", agent: "coding", type: "file.write" };
  const { rule } = planRule(reviewer, draft, await loadSetting(runtime().db)).value;
  let tally;
  for await (tally of backtest(reviewer, rule, 90));
  expect(tally.saved).toBeGreaterThan(25);
  expect(tally.conflicts.count).toBe(2);

  expect(proposals.flatMap(({ spotCheck }) => spotCheck ?? []).sort()).toEqual([
    ...["fine", "fine", "queued", "queued"],
  ]);
  const insights = await openInsights(reviewer);
  expect(insights.reviewers.map(({ name }) => name)).toEqual(["Demo reviewer", "Second reviewer"]);
  const strained = findingsIn(insights).filter(({ kind }) =>
    ["hasty", "overloaded"].includes(kind),
  );
  expect(strained.map(({ kind, reviewer }) => [kind, reviewer.name])).toEqual([
    ["hasty", "Demo reviewer"],
    ["overloaded", "Demo reviewer"],
  ]);
});

test("after it, a rule allows one live call, twelve wait, and the ladder stands", async ({
  gate,
  shop,
}) => {
  const keys = await addDemoData();
  const lines: string[] = [];
  const clients = [...roster.keys()].map((name) => {
    const countersign = new Countersign({ url: gate.url, key: keys[name] });
    const own: string[] = [];
    const say = (line: string) => [own, lines].forEach((list) => list.push(line));
    return { countersign, own, done: roster.get(name)(countersign, shop, say) };
  });
  const waiting = (said: string[]) => said.filter((line) => line.includes(" is waiting: "));

  await eventually(() => {
    expect(waiting(lines)).toHaveLength(12);
    expect(lines).toContainEqual(expect.stringMatching(/^Order 1315: succeeded/));
  });
  expect(await sql("SELECT FROM proposals WHERE status = 'pending'")).toHaveLength(12);
  expect(await shop.refunds()).toMatchObject([{ order: "1315" }]);

  const owner = await findViewer({ email: "reviewer@example.com" });
  const { rows } = await listLadder(owner);
  const ready = rows.filter(({ ready }) => ready);
  expect(ready).toMatchObject([{ agent: "migration", environment: "test", level: "ask" }]);
  expect((await openRung(owner, ready[0])).suggestion.sentence).toContain("Allow migration");
  expect(rows.find(({ type }) => type === "support.reply")).toMatchObject({
    level: "ask",
    regressions: [{ why: expect.stringContaining('"sample-writer-1" → "sample-writer-2"') }],
  });
  expect(await sql("SELECT FROM rungs WHERE thresholds::text <> '{}'")).toEqual([]);

  for (const { countersign, own, done } of clients) {
    for (const line of waiting(own)) await countersign.withdraw(line.split("/").at(-1));
    await done;
  }
});
