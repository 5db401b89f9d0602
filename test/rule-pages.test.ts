import { describe, expect, vi } from "vitest";
import { jsonLines } from "@/app/(signed-in)/rules/backtest/json-lines";
import { ruleOf } from "@/components/rules/editor/draft";
import { setAgentOwner } from "@/lib/agents/manage-agents";
import { keeperOfSecrets } from "@/lib/packet/packet";
import { disablePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { adviseOnRule } from "@/lib/policy/advise-rule";
import { applyPolicy } from "@/lib/policy/apply-policy";
import { backtestDraft } from "@/lib/policy/backtest-report";
import { listRules } from "@/lib/policy/list-rules";
import { openRule } from "@/lib/policy/open-rule";
import { saveRuleDraft } from "@/lib/policy/rule-draft";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { viewRule } from "@/lib/policy/view-rule";
import { readProposal } from "@/lib/proposals/change";
import { reportIncident } from "@/lib/proposals/incidents";
import { alertsFor } from "@/lib/notifications/alerts";
import { reviewRule } from "@/lib/rules/store";
import {
  describeType,
  newAgent,
  newPerson,
  runOutOfTime,
  test,
  travel,
  writeRule,
} from "./fixtures";
import { countersign } from "./launcher-process";
import { inDollars, is, refundOf, refundType, run, smallRefunds } from "./rule-fixtures";

const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();
const namesFor = async (viewer, options?) =>
  (await listRules(viewer, options)).rules.map(({ name }) => name);
const summaryOf = async (viewer) => (await listRules(viewer)).rules[0];

describe("the list", () => {
  test("owners see their own rules and those that reach their agents", async ({
    reviewer,
    agent: _,
  }) => {
    const other = await newPerson("other", ["owner"]);
    await newAgent("coder", other.email);
    await writeRule({ name: "own", agent: "coder" });
    await writeRule({ name: "reaching", effect: "deny", agent: ["coder", "support"] });
    await writeRule({ name: "for-all", effect: "ask" });
    await writeRule({ name: "foreign", agent: "coder", owner: other.email });

    const { rules } = await listRules(reviewer);
    expect(Object.fromEntries(rules.map(({ name, editable }) => [name, editable]))).toEqual({
      ...{ own: true, reaching: false, "for-all": false },
    });
    expect(await viewRule(reviewer, "foreign")).toBeUndefined();
    expect(await viewRule(other, "foreign")).toMatchObject({ editable: true });
    for (const role of ["admin", "auditor"])
      expect(await namesFor(await newPerson(role, [role]))).toHaveLength(4);
    expect(await namesFor(await newPerson("agentless", ["owner"]))).toEqual([]);
    await expect(listRules(await newPerson("plain", ["reviewer"]))).rejects.toThrow("role");
  });

  test("what needs attention comes first, and its owner is told", async ({ reviewer, agent }) => {
    const [leaver, admin] = [await newPerson("leaver", ["owner"]), await newPerson("a", ["admin"])];
    const rules = {
      live: {},
      "reviewed daily": { reviewEvery: "2d" },
      due: { reviewEvery: "12d" },
      "ends before its review": { reviewEvery: "12d", expires: inDays(11) },
      overdue: { reviewEvery: "9d" },
      expired: { expires: inDays(6) },
      "long expired": { expires: inDays(4) },
      disabled: { enabled: false, reviewEvery: "1d" },
      ownerless: { owner: leaver.email },
      stopped: { type: "billing.refund", stopAfter: { failures: 1 } },
    };
    for (const [name, terms] of Object.entries(rules))
      await writeRule({ name, type: "other", ...terms });
    expect(await alertsFor(reviewer)).toEqual({ count: 0 });

    await run(agent, refundOf("5"), "failed");
    await disablePerson(operator, leaver.email);
    await travel(10 * 24);
    await reviewRule(reviewer, "reviewed daily");
    const listed = (await listRules(admin)).rules;
    const group = (name) => listed.filter((one) => one.group === name).map((one) => one.name);
    expect(group("attention")).toEqual(["stopped", "overdue", "ownerless", "due", "expired"]);
    expect(group("retired")).toEqual(["long expired", "disabled"]);
    expect(await alertsFor(reviewer)).toEqual({
      count: 4,
      first: { name: "stopped", why: "it has stopped after 1 failure" },
    });
    expect(await alertsFor(admin)).toMatchObject({ count: 1, first: { name: "ownerless" } });
  });

  test("budgets show what the gate has left, and an unused grant gives its share back", async ({
    reviewer,
    agent,
  }) => {
    await describeType(refundType);
    const budget = [
      { field: "params.amount", limit: "100", uses: 4, per: "24h" },
      { uses: 1, each: "target" },
    ];
    await writeRule({ ...smallRefunds, budget });
    await run(agent, refundOf("20.10"));
    const unused = await agent.propose(refundOf("30"));
    expect(await summaryOf(reviewer)).toMatchObject({
      uses: 2,
      gauges: [
        { limit: "$100.00 of amount in any 24 hours", left: { amount: "$49.90", part: 0.499 } },
        { limit: "4 uses in any 24 hours", left: { amount: "2", part: 0.5 } },
        { limit: "1 use for each target in all", left: undefined },
      ],
    });
    await runOutOfTime(unused);
    expect((await summaryOf(reviewer)).gauges[0].left.amount).toBe("$79.90");
    await travel(25);
    expect((await summaryOf(reviewer)).gauges[0].left).toEqual({ amount: "$100.00", part: 1 });
  });

  test("what a secret is compared with is not shown, however the rule names its type", async ({
    reviewer,
    agent: _,
  }) => {
    await describeType({ type: "db.connect", fields: { "params.pin": { secret: true } } });
    const when = [is("params.pin", "eq", "4711"), is("params.port", "eq", "5432")];
    await writeRule({ effect: "deny", type: "db.*", when });
    expect((await summaryOf(reviewer)).sentence).toContain("pin is (secret) and port is 5432");
  });

  test("a rule says so when its agent has changed hands", async ({ reviewer, agent }) => {
    await writeRule({ agent: "support" }, reviewer);
    expect((await summaryOf(reviewer)).lostAgents).toEqual([]);
    expect((await alertsFor(reviewer)).count).toBe(0);
    const owner = (await newPerson("other", ["owner", "reviewer"])).email;
    await setAgentOwner(operator, { name: "support", owner });
    expect((await agent.propose()).status).toBe("pending");
    expect((await summaryOf(reviewer)).lostAgents).toEqual(["support"]);
    expect(await alertsFor(reviewer)).toMatchObject({
      count: 1,
      first: { name: "routine", why: "its owner does not own support" },
    });
  });

  test("a thousand rules are searched, in as few queries as two", async ({
    reviewer,
    agent: _,
  }) => {
    const terms = { effect: "allow", owner: reviewer.email, expires: "2099-01-01" };
    async function queriesWith(length: number) {
      const rules = Array.from({ length }, (_, n) => ({
        ...{ ...terms, name: `rule-${n}`, type: `kind${n}.call`, budget: { uses: 5 } },
      }));
      await applyPolicy(operator, { name: "p", bytes: Buffer.from(JSON.stringify({ rules })) });
      await listRules(reviewer);
      const query = vi.spyOn(runtime().pool, "query");
      const { rules: shown, counts } = await listRules(reviewer, { perGroup: 30 });
      const queries = query.mock.calls.length;
      query.mockRestore();
      expect([shown.length, counts.inForce]).toEqual([Math.min(length, 30), length]);
      return queries;
    }
    expect(await queriesWith(2)).toBe(await queriesWith(1000));
    expect(await namesFor(reviewer, { search: " KIND987. live reviewer" })).toEqual(["rule-987"]);
  });
});

describe("a rule's page", () => {
  test("each use has its version, and is listed only for those who may read it", async ({
    reviewer,
    agent,
  }) => {
    await describeType(refundType);
    await writeRule(smallRefunds);
    const first = await run(agent, refundOf("5"), "failed");
    await writeRule(
      { ...smallRefunds, when: [is("params.amount", "lte", "60"), inDollars] },
      reviewer,
    );
    const second = await run(agent, refundOf("55"));

    const view = await viewRule(reviewer, "small-refunds");
    expect(view.latestUses).toMatchObject([
      { id: second.id, allowedBy: { version: 2 } },
      { id: first.id, allowedBy: { version: 1 } },
    ]);
    expect(view.upkeep.counts[0]).toEqual({ kind: "failures", count: 1, most: 5 });
    expect(view.versions.map(({ author }) => author)).toEqual(["reviewer", undefined]);
    const [{ part, pieces }, ...others] = view.versions[0].changes;
    expect([part, others]).toEqual(["Rule", []]);
    expect(pieces.filter((one) => one.added || one.removed)).toMatchObject([
      { value: "$50.00", removed: true },
      { value: "$60.00", added: true },
    ]);
    const admin = await newPerson("admin", ["admin"]);
    expect(await viewRule(admin, "small-refunds")).toMatchObject({ uses: 2, latestUses: [] });
  });

  test("a denial counts, whether it came at once or later", async ({ reviewer, agent }) => {
    const waiting = await agent.propose(refundOf("5"));
    await writeRule({ effect: "deny" });
    const refused = await agent.propose(refundOf("6"));
    expect(await viewRule(reviewer, "routine")).toMatchObject({
      uses: 2,
      latestUses: [refused, waiting].map(({ id }) => ({ id, deniedBy: { version: 1 } })),
    });
  });

  test("a version about another's agent stays theirs", async ({ reviewer, agent: _ }) => {
    const other = await newPerson("other", ["owner"]);
    await newAgent("coder", other.email);
    await writeRule({ effect: "deny", agent: "coder", type: "private.plan" });
    await writeRule({ effect: "deny", agent: ["coder", "support"] });
    expect(JSON.stringify(await viewRule(other, "routine"))).toContain("private");
    expect(JSON.stringify(await viewRule(reviewer, "routine"))).not.toContain("private");
  });
});

describe("the editor", () => {
  test("saving never undoes a disabling, nor a version saved meanwhile", async ({
    reviewer,
    agent: _,
  }) => {
    await writeRule(smallRefunds);
    const early = await openRule(reviewer, { name: "small-refunds" });
    await setRuleEnabled(operator, "small-refunds", false);
    const save = ({ draft, version }) =>
      saveRuleDraft(reviewer, { draft: ruleOf({ ...draft, reason: "New." }), basedOn: version });
    expect((await save(early)).mistakes[0].message).toContain("saved version 2");
    await save(await openRule(reviewer, { name: "small-refunds" }));
    expect(await summaryOf(reviewer)).toMatchObject({ version: 3, state: "disabled" });
  });

  test("advice offers the currency seen, and no label or secret as a field", async ({
    reviewer,
    agent,
  }) => {
    const hidden = { "params.pin": { secret: true }, "params.tag": { change: "label" } };
    await describeType({ ...refundType, fields: { ...refundType.fields, ...hidden } });
    await agent.propose(refundOf("5", { currency: "EUR", pin: "4711", tag: "x", why: "late" }));
    const { draft } = await openRule(reviewer);
    const adviceOn = (when) =>
      adviseOnRule(reviewer, {
        draft: ruleOf({ ...draft, type: "billing.refund", when }),
        basedOn: 0,
      });
    const ceiling = is("params.amount", "lte", "50");
    const { currency, mistakes, paths } = await adviceOn([ceiling]);
    expect(currency).toEqual(is("params.currency", "eq", "EUR"));
    expect(mistakes).toMatchObject([{ path: ["when"] }]);
    expect(paths.toSorted().join(" ")).toBe("params.amount params.currency params.to params.why");
    expect(await adviceOn([ceiling, currency])).toMatchObject({
      mistakes: [],
      currency: undefined,
    });
  });

  test("a pinned draft is the offer as narrowed, without its secrets", async ({
    reviewer,
    agent,
  }) => {
    await describeType(refundType);
    const proposal = await agent.propose(refundOf("40", { pin: "4711-0815" }));
    await reviewer.narrow(proposal, { lower: { "params.amount": "15" } });
    const fields = { ...refundType.fields, "params.pin": { secret: true } };
    await describeType({ ...refundType, fields });
    const snapshot = await readProposal(reviewer, proposal.id);
    const opened = await openRule(reviewer, { snapshot, type: await keeperOfSecrets(snapshot) });
    expect(opened.draft.when).toContainEqual(is("params.amount", "lte", "15"));
    expect(JSON.stringify(opened)).not.toContain("4711-0815");
    expect(await namesFor(reviewer)).toEqual([]);

    const openAs = async (role: string) =>
      openRule(await newPerson(role, ["auditor", role]), { snapshot, type: refundType });
    await expect(openAs("owner")).rejects.toThrow("Only the owner of support, or an admin");
    expect((await openAs("admin")).draft.agent).toBe("support");
  });
});

describe("the backtest", () => {
  async function reportOn(viewer, rule) {
    const news = [];
    const draft = { effect: "allow", expires: "2099-01-01", ...smallRefunds, ...rule };
    for await (const one of backtestDraft(viewer, { draft, basedOn: 0, days: 30 })) news.push(one);
    return news.at(-1).report;
  }

  test("it tells what people did, and what it could not read", async ({ reviewer, agent }) => {
    await describeType(refundType);
    const harmful = await agent.propose(refundOf("10"));
    await reviewer.approve(harmful);
    await agent.redeem(harmful);
    await agent.report(harmful);
    await reportIncident(reviewer, { id: harmful.id, severity: "major", note: "Wrong order." });
    const rejected = await agent.propose(refundOf("20"));
    await reviewer.reject(rejected);
    for (const amount of ["30", "900"]) await agent.propose(refundOf(amount));

    expect(await reportOn(reviewer, { budget: { uses: 2, per: "24h" } })).toMatchObject({
      ...{ considered: 4, asked: 4, saved: 2, unreadable: 0 },
      conflicts: {
        cases: [
          { id: rejected.id, decisions: [{ kind: "reject", by: "reviewer" }] },
          { id: harmful.id, incident: "major" },
        ],
      },
      held: [["its budget of 2 uses in any 24 hours is spent.", 1]],
    });
    // The oldest proposal alone would spend this budget, and the rejection would go unseen.
    expect(await reportOn(reviewer, { budget: { uses: 1 } })).toMatchObject({
      conflicts: { count: 2 },
      ignoredBudget: true,
    });
    expect(await reportOn(await newPerson("admin", ["admin"]), {})).toMatchObject({
      ...{ considered: 0, unreadable: 4, conflicts: { cases: [] } },
    });
  });

  test("its work stops when nobody reads any more", async () => {
    let [steps, isClosed] = [0, false];
    async function* endless() {
      try {
        for (;;) yield ++steps;
      } finally {
        isClosed = true;
      }
    }
    const reader = jsonLines(endless()).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe("1\n");
    await reader.cancel();
    expect(isClosed).toBe(true);
    expect(steps).toBeLessThan(4);
  });
});

test("the command lists, disables, enables and reviews", async ({ agent }) => {
  const { databaseUrl } = runtime().config;
  const settings = { DATABASE_URL: databaseUrl, COUNTERSIGN_SECRET: "s".repeat(32) };
  const rule = (...args: string[]) => countersign(["rule", ...args], settings);
  await writeRule({ stopAfter: { failures: 1 } });
  const unused = await agent.propose(refundOf("1"));

  expect(await rule("disable", "routine")).toMatchObject({
    code: 0,
    stderr: "Disabled routine.\n",
  });
  expect((await agent.get(unused)).status).toBe("revoked");
  expect((await rule("enable", "routine")).stderr).toBe("Enabled routine.\n");
  await run(agent, refundOf("2"), "failed");
  expect((await rule("list")).stdout).toMatch(
    /^NAME .* EXPIRES\nroutine +allow +stopped +reviewer +2 +\S+Z +2099-01-01T00:00Z\n$/,
  );
  expect((await rule("enable", "routine")).stderr).toContain("but it has stopped after 1 failure");
  expect((await rule("review", "routine")).stderr).toBe("Reviewed routine.\n");
  expect((await agent.propose(refundOf("3"))).status).toBe("approved");
  expect(await rule("disable", "nothing")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No rule is named nothing."),
  });
});
