import { describe, expect } from "vitest";
import { addAgentKey, replaceAgentKey } from "@/lib/agents/manage-keys";
import { alertsFor } from "@/lib/notifications/alerts";
import { remind } from "@/lib/notifications/reminders";
import { loadPacket } from "@/lib/packet/packet";
import { explain } from "@/lib/packet/why";
import { operator } from "@/lib/platform/audit";
import { adviseOnRule } from "@/lib/policy/advise-rule";
import { applyPolicy } from "@/lib/policy/apply-policy";
import { backtestDraft } from "@/lib/policy/backtest-report";
import { asYaml, exportPolicy } from "@/lib/policy/export-policy";
import { openRule } from "@/lib/policy/open-rule";
import { saveRuleDraft } from "@/lib/policy/rule-draft";
import { viewRule } from "@/lib/policy/view-rule";
import { readProposal } from "@/lib/proposals/change";
import { reportIncident } from "@/lib/proposals/incidents";
import { rulesPinnedTo } from "@/lib/rules/pinned-keys";
import { reviewRule } from "@/lib/rules/store";
import { newAgent, newPerson, sql, writeRule } from "./fixtures";
import { test } from "./notification-fixtures";
import { rawAgent } from "./raw-agent";
import { run, told } from "./rule-fixtures";

const [first, second] = [{ model: "model-1" }, { model: "model-2" }];
const call = (profile?, type = "files.write") => ({
  action: { type, params: { name: crypto.randomUUID() } },
  profile,
});
const stored = async () => (await exportPolicy()).rules[0];
const keys = () => sql(`SELECT id FROM agent_keys ORDER BY id`);

async function saveNew(viewer, changes = {}) {
  const draft = { ...(await openRule(viewer)).draft, name: "routine", ...changes };
  expect(await saveRuleDraft(viewer, { draft, basedOn: 0 })).toHaveProperty("value");
  return stored();
}

describe("the form", () => {
  test("pins a new rule to the latest profile of each matching type", async ({
    agent,
    reviewer,
  }) => {
    const [write, move] = [{ tools: ["write@2"] }, { tools: ["move@1"] }];
    await agent.propose(call({ tools: ["write@1"] }));
    await agent.propose(call(write));
    await agent.propose(call(move, "files.move"));
    await agent.propose(call({ tools: ["send@1"] }, "mail.send"));
    const [{ id: key }] = await keys();

    expect((await saveNew(reviewer, { type: "files.*" })).pin).toEqual([
      { profile: move, key },
      { profile: write, key },
    ]);
    expect((await agent.propose(call(write))).status).toBe("approved");
    expect(await told(await agent.propose(call({ tools: ["write@1"] })))).toMatch(
      /tools gained "write@1" and lost "(write@2|move@1)"/,
    );
  });

  test("leaves it unpinned where the author can see no call", async ({ agent, reviewer }) => {
    expect(await saveNew(reviewer)).not.toHaveProperty("pin");
    expect((await agent.propose(call(first))).status).toBe("approved");

    await newAgent("quiet", reviewer.email);
    const draft = { ...(await stored()), agent: ["support", "quiet"], pin: [] };
    const pinsFor = async (viewer) => (await adviseOnRule(viewer, { draft, basedOn: 1 })).pins;
    expect(await pinsFor(reviewer)).toMatchObject({ now: [{ profile: first }], unseen: ["quiet"] });
    expect(await pinsFor(await newPerson("admin", ["admin"]))).toMatchObject({
      now: [],
      unseen: ["support", "quiet"],
    });
  });

  test("keeps a pin through a save, and pins again only when asked", async ({
    agent,
    reviewer,
  }) => {
    await agent.propose(call(first));
    const { pin } = await saveNew(reviewer, { spotCheckEvery: 7 });
    await agent.propose(call(second));
    const { draft } = await openRule(reviewer, { name: "routine" });
    expect((await adviseOnRule(reviewer, { draft, basedOn: 1 })).pins.outdated).toBe(true);

    await saveRuleDraft(reviewer, { draft: { ...draft, reason: "Routine" }, basedOn: 1 });
    expect(await stored()).toMatchObject({ pin, spotCheckEvery: 7, reason: "Routine" });
    await saveRuleDraft(reviewer, { draft: { ...draft, pin: [] }, basedOn: 2 });
    expect((await stored()).pin).toEqual({ ...pin, profile: second });
    expect((await viewRule(reviewer, "routine")).versions[0].changes).toContainEqual({
      part: "Pinned to",
      pieces: [
        { value: `model "model-1", with the key ${pin.key}`, removed: true },
        { value: `model "model-2", with the key ${pin.key}`, added: true },
      ],
    });
  });

  test("pins a rule made from a proposal to that proposal", async ({ agent, reviewer }) => {
    const { id } = await agent.propose(call(first));
    await agent.propose(call(second));
    const snapshot = await readProposal(reviewer, id);
    const { draft } = await openRule(reviewer, { snapshot, type: snapshot.actionType });
    expect(draft.pin).toEqual({ profile: first, key: (await keys())[0].id });
  });

  test("pins to the key that took an ended one's place", async ({ agent, reviewer, gate }) => {
    await agent.propose(call(first));
    const renewed = rawAgent(gate.url, (await replaceAgentKey(operator, "support")).key);
    await saveNew(reviewer);
    expect((await renewed.propose(call(first))).status).toBe("approved");
  });

  test("backtests what was refused under an earlier profile too", async ({ agent, reviewer }) => {
    await reviewer.reject(await agent.propose(call(first)));
    await agent.propose(call(second));
    const draft = { ...(await openRule(reviewer)).draft, name: "routine" };
    let last;
    for await (last of backtestDraft(reviewer, { draft, basedOn: 0, days: 30 }));
    expect(last.report.conflicts.count).toBe(1);
  });
});

test("a policy file keeps a profile's numbers and text apart, there and back", async ({
  agent,
}) => {
  const apply = (text) => applyPolicy(operator, { name: "p.yaml", bytes: Buffer.from(text) });
  const file = (profile) => `rules:
  - name: routine
    effect: allow
    owner: reviewer@example.com
    expires: 2099-01-01
    spotCheckEvery: "5"
    pin:
      profile: ${profile}
`;
  await apply(file('{ temperature: 0.20, top: 1.0, most: 1e3, version: "4.10", build: "007" }'));
  const profile = { temperature: 0.2, top: 1, most: 1000, version: "4.10", build: "007" };

  expect((await agent.propose(call(profile))).status).toBe("approved");
  expect((await agent.propose(call({ ...profile, top: "1.0" }))).status).toBe("pending");
  expect((await apply(asYaml(await exportPolicy()))).rules).toMatchObject([
    { change: "unchanged", rule: { spotCheckEvery: 5 } },
  ]);
  await expect(apply(file("{ seed: 12345678901234567891 }"))).rejects.toThrow("Put it in quotes");
});

test("a new key is warned of only where a rule is pinned to a key", async ({ agent, reviewer }) => {
  await agent.propose(call(first));
  await saveNew(reviewer);
  await writeRule({ name: "any-key", pin: { profile: first } });
  await addAgentKey(operator, "support", "both");
  expect(Object.values(await rulesPinnedTo(await keys()))).toEqual([["routine"], []]);
});

describe("a regression", () => {
  test("is told once, and in detail only to those who may read it", async ({
    agent,
    reviewer,
    admin,
    smtp,
    connect,
    after,
  }) => {
    await writeRule({ agent: "support", pin: { profile: first } });
    await connect(smtp);
    await run(agent, call(first));
    expect((await alertsFor(reviewer)).count).toBe(0);

    const asked = await agent.propose(call(second));
    await reviewer.approve(asked);
    await reviewer.approve(await agent.propose(call(second)));
    for (let round = 0; round < 2; round++) await remind().then(() => after(120));

    const change = expect.stringContaining('model "model-1" → "model-2"');
    expect(await alertsFor(reviewer)).toMatchObject({ count: 1, first: { why: change } });
    expect(await viewRule(reviewer, "routine")).toMatchObject({
      group: "attention",
      regression: { cause: "profile", why: change, proposal: { id: asked.id }, earned: false },
    });
    expect(JSON.stringify(await viewRule(admin, "routine"))).not.toContain("model-2");
    expect(smtp.mails.map(({ subject }) => subject)).toEqual([
      "The rule routine needs you: the agent's profile or key has changed since the rule was pinned to it",
    ]);
    expect((await explain(reviewer, asked)).applied.told[0].checks).toMatchObject([
      { text: 'the agent is as pinned: model "model-1", with any key', passed: false },
    ]);

    await reviewRule(reviewer, "routine");
    expect((await alertsFor(reviewer)).count).toBe(0);
  });

  test("after a severe incident is named in the next packet", async ({ agent, reviewer }) => {
    await writeRule({ agent: "support", pin: { profile: first } });
    const { id } = await run(agent, call(first));
    const setback = async () =>
      (await loadPacket(reviewer, (await agent.propose(call(first))).id)).grounds.setback;

    await reportIncident(reviewer, { id, severity: "major", note: "Wrong file" });
    expect(await setback()).toBeUndefined();
    await reportIncident(reviewer, { id, severity: "severe", note: "And no copy of it" });
    expect(await setback()).toMatchObject({ incident: { id } });
    expect((await alertsFor(reviewer)).first.why).toBe("it has stopped after a severe incident");
  });
});
