import { Countersign } from "@countersign/sdk";
import { expect } from "vitest";
import { handOverAgent } from "@/lib/policy/hand-over-agent";
import { newAgent, newPerson, sql, test, travel, writeRule } from "@/test/fixtures";
import { rawAgent, refundAction } from "@/test/raw-agent";
import { listAgents } from "./manage-agents";
import { addAgentKey, replaceAgentKey, revokeAgentKey } from "./manage-keys";

const using = ({ url }, { key }) => rawAgent(url, key);
const proposing = (agent, more = {}) =>
  agent.call("POST", "/proposals", { action: refundAction, ...more });
const statusOf = async (agent) => (await proposing(agent)).status;
const keysOf = async (owner) => (await listAgents(owner)).at(-1)!.keys;
const refusal = (detail) => ({
  status: 403,
  body: { code: "out_of_scope", detail: expect.stringContaining(detail) },
});

test("one key proposes, another executes, and neither does the other's part", async ({
  agent,
  reviewer,
}) => {
  const proposer = using(agent, await addAgentKey(reviewer, agent.name, "propose"));
  const executor = using(agent, await addAgentKey(reviewer, agent.name, "execute"));
  expect(await proposing(executor)).toMatchObject(refusal("a key that may propose"));
  const proposal = await proposer.propose();
  await reviewer.approve(proposal);

  expect(await proposer.redeem(proposal)).toMatchObject(refusal("a key that may execute"));
  expect((await executor.get(proposal)).status).toBe("approved");
  expect((await executor.redeem(proposal)).status).toBe(200);
  const renew = (as) => as.call("POST", `/executions/${proposal.id}/renew`);
  expect([(await renew(proposer)).status, (await renew(executor)).status]).toEqual([403, 200]);
  expect(await proposer.report(proposal)).toMatchObject(refusal("may only propose"));
  expect((await executor.report(proposal)).status).toBe(200);
});

test("a propose-only key cannot redeem through `attempt`", async ({ agent, reviewer }) => {
  await writeRule({});
  const proposer = using(agent, await addAgentKey(reviewer, agent.name, "propose"));
  const attempt = { attempt: "attempt-1" };
  expect(await proposing(proposer, attempt)).toMatchObject(refusal("`attempt`"));
  let runs = 0;
  const guarded = new Countersign(proposer).guard("billing.refund", { run: () => ++runs });
  await expect(guarded({})).rejects.toThrow("may only propose");
  expect([runs, await sql("SELECT FROM proposals")]).toEqual([0, []]);
  expect((await proposing(agent, attempt)).body.status).toBe("executing");
});

test("a replaced key works until its overlap ends, which nothing lengthens", async ({
  agent,
  reviewer,
}) => {
  const [{ id: keyId }] = await keysOf(reviewer);
  const replace = (overlapSeconds) =>
    replaceAgentKey(reviewer, agent.name, { keyId, overlapSeconds });
  await expect(replace(31 * 86_400)).rejects.toThrow("at most 30 days");
  const next = using(agent, await replace(3600));
  await replace(30 * 86_400);
  await travel(0.99);
  expect([await statusOf(agent), await statusOf(next)]).toEqual([201, 200]);
  await travel(1.01);
  expect([await statusOf(agent), await statusOf(next)]).toEqual([401, 200]);
  expect((await agent.call("POST", "/runs/r/end")).status).toBe(401);
  await expect(replace(3600)).rejects.toThrow("no such key in use");
});

test("replacing never widens a scope", async ({ agent, reviewer }) => {
  await addAgentKey(reviewer, agent.name, "execute");
  await expect(replaceAgentKey(reviewer, agent.name)).rejects.toThrow("differ in scope");
  const [, { id: keyId }] = await keysOf(reviewer);
  const next = using(agent, await replaceAgentKey(reviewer, agent.name, { keyId }));
  expect([await statusOf(next), await statusOf(agent)]).toEqual([403, 201]);
});

test("only its owner adds or revokes a key, and revoking stops that key alone", async ({
  agent,
  reviewer,
}) => {
  const stranger = await newPerson("stranger", ["owner", "admin"]);
  await newAgent("other", stranger.email);
  const executor = using(agent, await addAgentKey(reviewer, agent.name, "execute"));
  const [, { id }] = await keysOf(reviewer);
  await expect(addAgentKey(stranger, agent.name, "both")).rejects.toThrow("Only the agent's owner");
  await expect(revokeAgentKey(stranger, agent.name, id)).rejects.toThrow("Only the agent's owner");
  await expect(revokeAgentKey(stranger, "other", id)).rejects.toThrow("no such key");
  expect(await statusOf(executor)).toBe(403);
  await revokeAgentKey(reviewer, agent.name, id);
  expect([await statusOf(executor), await statusOf(agent)]).toEqual([401, 201]);
});

test("its owner or an admin hands an agent over, and a former owner cannot", async ({
  agent,
  reviewer,
}) => {
  const heir = await newPerson("heir", ["reviewer", "owner"], ["shop"]);
  const proposal = await agent.propose();
  await handOverAgent(reviewer, { name: agent.name, owner: "shop" });
  expect(await sql("SELECT awaiting FROM proposals")).toEqual([{ awaiting: heir.teams }]);
  const back = { name: agent.name, owner: reviewer.email };
  await expect(handOverAgent(reviewer, back)).rejects.toThrow("owner or an admin");
  await handOverAgent(await newPerson("admin", ["admin"]), back);
  expect(await reviewer.approve(proposal)).toBe("approved");
  expect(
    await sql("SELECT data FROM events WHERE type = 'agent.owner_set' ORDER BY id"),
  ).toMatchObject([
    { data: { before: reviewer.id, after: heir.teams[0] } },
    { data: { before: heir.teams[0], after: reviewer.id } },
  ]);
});
