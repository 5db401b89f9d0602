import { expect } from "vitest";
import { operator } from "@/lib/platform/audit";
import { newAgent, newPerson, sql, test } from "@/test/fixtures";
import { listAgents, pauseAgent, resumeAgent } from "./manage-agents";
import { replaceAgentKey } from "./manage-keys";
import { pauseAll, resumeAll } from "./pause-all";

const pausedNames = async () =>
  (await listAgents(operator)).filter(({ paused }) => paused).map(({ name }) => name);

test("an owner pauses their own and their team's agents, and an admin everyone's", async ({
  agent,
}) => {
  const owner = await newPerson("owner", ["owner"], ["shop"]);
  const admin = await newPerson("admin", ["admin"]);
  const own = await newAgent("own", owner.email);
  await newAgent("shared", "shop");

  expect(await pauseAll(owner)).toEqual(["own", "shared"]);
  await expect(own.propose()).rejects.toThrow("agent_paused");
  expect((await agent.propose()).status).toBe("pending");
  expect(await pauseAll(admin)).toEqual(["support"]);
  expect(await resumeAll(owner)).toEqual(["own", "shared"]);
  expect(await pausedNames()).toEqual(["support"]);
  expect((await own.propose()).status).toBe("pending");
});

test("without the owner or admin role, nobody pauses even the agents in their name", async () => {
  const person = await newPerson("person", ["reviewer", "auditor"]);
  await newAgent("own", person.email);
  await expect(pauseAll(person)).rejects.toThrow("owner or admin role");
  await expect(pauseAgent(person, "own")).rejects.toThrow("owner or an admin");
  expect(await pauseAll(operator)).toEqual(["own"]);
  await expect(resumeAll(person)).rejects.toThrow("owner or admin role");
  expect(await pausedNames()).toEqual(["own"]);
});

test("an agent that is paused by name, before or after, stays paused", async ({ reviewer }) => {
  for (const name of ["after", "again", "before", "plain"]) await newAgent(name, reviewer.email);
  await pauseAgent(reviewer, "before");
  await pauseAll(reviewer);
  await pauseAgent(reviewer, "after");
  await resumeAgent(reviewer, "again");
  await pauseAgent(reviewer, "again");

  expect(await resumeAll(reviewer)).toEqual(["plain"]);
  expect(await pausedNames()).toEqual(["after", "again", "before"]);
});

test("each pause is on record once, and none happens if one cannot be recorded", async ({
  reviewer,
}) => {
  for (const name of ["one", "two"]) await newAgent(name, reviewer.email);
  await sql(`CREATE UNIQUE INDEX only_one ON events (type) WHERE type = 'agent.paused'`);
  await expect(pauseAll(reviewer)).rejects.toThrow();
  expect(await pausedNames()).toEqual([]);

  await sql("DROP INDEX only_one");
  await Promise.all([pauseAll(reviewer), pauseAll(reviewer)]);
  expect(await sql(`SELECT "actorId", data FROM events WHERE type = 'agent.paused'`)).toMatchObject(
    Array(2).fill({ actorId: reviewer.id, data: { withAll: true } }),
  );
});

test("an admin pauses and resumes anyone's agent, but only its owner replaces its key", async ({
  agent,
  reviewer,
}) => {
  const admin = await newPerson("admin", ["admin"]);
  await pauseAgent(admin, agent.name);
  expect(await listAgents(admin)).toMatchObject([
    { paused: true, may: { pause: true, manageKeys: false } },
  ]);
  await resumeAgent(admin, agent.name);
  expect(await pausedNames()).toEqual([]);
  await expect(replaceAgentKey(admin, agent.name)).rejects.toThrow("Only the agent's owner");
  expect((await replaceAgentKey(reviewer, agent.name)).key).toMatch(/^cs_/);
});
