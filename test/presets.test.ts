import { expect } from "vitest";
import { answerPreset, openOffers, viewPreset } from "@/lib/policy/answer-preset";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { describeType, newAgent, newPerson, sql, test, travel, writeRule } from "./fixtures";

const preset = {
  name: "files",
  actionTypes: [{ type: "files.read", impact: "read" }, { type: "files.write" }],
  rules: [
    { name: "reads", effect: "allow", type: "files.read" },
    { name: "no-deletes", effect: "deny", type: "files.delete" },
  ],
};
const id = { agent: "support", name: "files" };

const offer = async (agent, changes = {}) =>
  (await agent.call("POST", "/presets", { ...preset, ...changes })).body;
const statusOf = async (agent, type) =>
  (await agent.propose({ action: { type, params: { n: Math.random() } } })).status;

/** Accepts all that the page would list, unless `chosen` says otherwise. */
async function accept(person, chosen = {}, view?) {
  const { digest, rules, actionTypes } = view ?? (await viewPreset(person, id));
  const all = {
    rules: rules.map(({ rule }) => rule.name),
    actionTypes: actionTypes.map(({ type }) => type),
  };
  await answerPreset(person, { ...id, digest, ...all, ...chosen });
}

test("a preset does nothing until its agent's owner accepts it, and then is theirs", async ({
  agent,
  reviewer,
}) => {
  expect(await offer(agent)).toEqual({
    status: "offered",
    url: `${agent.url}/agents/preset?agent=support&name=files`,
    leftOut: [],
  });
  expect([await statusOf(agent, "files.read"), await statusOf(agent, "files.delete")]).toEqual([
    "pending",
    "pending",
  ]);
  expect(await openOffers(reviewer)).toHaveLength(1);

  await accept(reviewer);
  expect([await statusOf(agent, "files.read"), await statusOf(agent, "files.delete")]).toEqual([
    "approved",
    "denied",
  ]);
  expect(
    await sql(`SELECT "ownerId" FROM rule_versions UNION SELECT "ownerId" FROM action_types`),
  ).toEqual([{ ownerId: reviewer.id }]);
  expect((await offer(agent)).status).toBe("accepted");
  expect(await openOffers(reviewer)).toEqual([]);
});

test("its rules that are no longer in force are named", async ({ agent, reviewer }) => {
  await offer(agent);
  await accept(reviewer);
  const lapsed = async () => (await viewPreset(reviewer, id)).lapsed;
  expect(await lapsed()).toEqual([]);

  await sql("UPDATE rules SET incidents = 1");
  expect(await lapsed()).toEqual([
    { name: "support/reads", why: "it has stopped after an incident" },
  ]);
  await travel(91 * 24);
  await setRuleEnabled(reviewer, "support/no-deletes", false);
  expect(await lapsed()).toEqual([
    { name: "support/reads", why: "it has expired" },
    { name: "support/no-deletes", why: "it is disabled" },
  ]);
});

test("only the agent's owner or an admin sees or answers it", async ({ agent, reviewer }) => {
  await offer(agent);
  const view = await viewPreset(reviewer, id);
  const stranger = await newPerson("stranger", ["owner", "reviewer", "auditor"]);
  expect([await viewPreset(stranger, id), await openOffers(stranger)]).toEqual([undefined, []]);
  await expect(accept(stranger, {}, view)).rejects.toThrow("not yours");
  await accept(await newPerson("admin", ["admin"]));
  expect(await statusOf(agent, "files.read")).toBe("approved");
});

test("its rules reach its own agent alone, for a term that it does not choose", async ({
  agent,
  reviewer,
}) => {
  const other = await newAgent("other", reviewer.email);
  const admin = await newPerson("admin", ["admin"]);
  await offer(agent, {
    rules: [{ ...preset.rules[0], agent: "other", owner: admin.email, expires: "2999-01-01" }],
  });
  const [{ rule }] = (await viewPreset(reviewer, id)).rules;
  expect(Date.parse(rule.expires)).toBeLessThan(Date.now() + 91 * 86_400_000);
  await accept(reviewer);
  expect([await statusOf(agent, "files.read"), await statusOf(other, "files.read")]).toEqual([
    "approved",
    "pending",
  ]);
});

test("it cannot give a type an audience", async ({ agent, reviewer }) => {
  await offer(agent, { actionTypes: [{ type: "files.write", audience: "files" }] });
  expect((await viewPreset(reviewer, id)).actionTypes).toEqual([{ type: "files.write" }]);
});

test("what is accepted is what was read", async ({ agent, reviewer }) => {
  await offer(agent);
  const read = await viewPreset(reviewer, id);
  await offer(agent, { rules: [{ name: "reads", effect: "allow" }] });
  await expect(accept(reviewer, {}, read)).rejects.toThrow("has changed this preset");
  expect(await sql("SELECT 1 FROM rules UNION SELECT 1 FROM action_types")).toEqual([]);
});

test("a part can be left out, and the whole dismissed", async ({ agent, reviewer }) => {
  await offer(agent);
  await accept(reviewer, { rules: [], actionTypes: [] });
  expect((await offer(agent)).status).toBe("dismissed");
  await accept(reviewer, { rules: ["support/no-deletes"] });
  expect([await statusOf(agent, "files.read"), await statusOf(agent, "files.delete")]).toEqual([
    "pending",
    "denied",
  ]);
});

test("a later offer changes no described type, and says which rule it would replace", async ({
  agent,
  reviewer,
}) => {
  await describeType({ type: "files.write", impact: "irreversible" });
  await offer(agent);
  await accept(reviewer);
  const wider = { ...preset.rules[0], type: ["files.read", "files.write"] };
  await offer(agent, {
    actionTypes: [{ type: "files.write", impact: "read" }],
    rules: [wider, preset.rules[1]],
  });
  expect(await viewPreset(reviewer, id)).toMatchObject({
    ...{ status: "offered", actionTypes: [], described: ["files.write"] },
    rules: [{ replaces: "Allow support to run files.read." }],
  });
  expect(await statusOf(agent, "files.write")).toBe("pending");
});

test("it cannot replace an admin's rule of the same name", async ({ agent, reviewer }) => {
  await writeRule({ name: "support/reads", effect: "deny", agent: "support" });
  await offer(agent);
  await expect(accept(reviewer)).rejects.toThrow("Only its owner or an admin");
  expect(await sql("SELECT 1 FROM action_types")).toEqual([]);
});

test("a part that cannot be used is named, and spoils no other", async ({ agent, reviewer }) => {
  const lookahead = { properties: { a: { pattern: "(?=a)" } } };
  const { leftOut } = await offer(agent, {
    actionTypes: [{ type: "a", schema: lookahead }, { type: "not a name" }],
    rules: [{ name: "r", effect: "permit" }, preset.rules[0]],
  });
  expect(leftOut.map((one) => one.split(":")[0])).toEqual([
    "actionTypes.0.schema",
    "actionTypes.1.type",
    "rules.0.effect",
  ]);
  expect(await viewPreset(reviewer, id)).toMatchObject({
    actionTypes: [{ type: "a" }],
    rules: [{ rule: { name: "support/reads" } }],
  });
});

test("an agent has at most 20 presets", async ({ agent }) => {
  for (let n = 0; n < 20; n++)
    expect((await offer(agent, { name: `p${n}` })).status).toBe("offered");
  expect((await offer(agent, { name: "p20" })).detail).toContain("has 20 presets");
  expect((await offer(agent, { name: "p0", rules: [] })).status).toBe("offered");
});

test("a run's state can be replaced, by its own agent alone", async ({ agent, reviewer }) => {
  const proposal = await agent.propose({ run: { id: "r", state: "early" } });
  const keep = (caller, { id }, body) => caller.call("POST", `/proposals/${id}/state`, body);
  expect((await keep(await newAgent("other", reviewer.email), proposal, { state: 1 })).status).toBe(
    404,
  );
  expect((await keep(agent, proposal, {})).status).toBe(422);
  expect(
    (await keep(agent, await agent.propose({ action: { type: "t", params: {} } }), { state: 1 }))
      .body.detail,
  ).toContain("no `run`");
  expect((await keep(agent, proposal, { state: { paused: true } })).status).toBe(200);
  expect(await reviewer.approve(proposal)).toBe("approved");
  expect((await agent.get(proposal)).run.state).toEqual({ paused: true });
});
