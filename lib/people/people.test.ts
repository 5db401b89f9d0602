import { expect } from "vitest";
import { addAgent, listAgents, pauseAgent } from "@/lib/agents/manage-agents";
import { replaceAgentKey } from "@/lib/agents/manage-keys";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { newPerson, sql, test } from "@/test/fixtures";
import { firstAccountLink, followLink, inspectLink, passwordLink } from "./links";
import { addPerson, listPeople, updatePerson } from "./manage-people";
import { signInToDemo, signInWithPassword, viewerOfSession } from "./sessions";

const password = "a good passwörd";
const email = "someone@example.com";
const tokenOf = (link) => new URL(link).searchParams.get("token")!;

test("a password is stored as Argon2id, and works however its letters are composed", async () => {
  await addPerson(operator, { email, roles: ["auditor"], password });
  expect(await sql(`SELECT "passwordHash" AS hash FROM people`)).toEqual([
    { hash: expect.stringMatching(/^\$argon2id\$/) },
  ]);
  const token = await signInWithPassword(" Someone@Example.com ", password.normalize("NFD"));
  expect(await viewerOfSession(token)).toMatchObject({ email, roles: ["auditor"] });

  await sql(`UPDATE sessions SET "expiresAt" = now() - interval '1 s'`);
  expect(await viewerOfSession(token)).toBeUndefined();
});

test("ten wrong passwords, even at once, hold off that address and no other", async () => {
  for (const one of [email, "other@example.com"])
    await addPerson(operator, { email: one, roles: ["auditor"], password });
  const attempts = await Promise.allSettled(
    Array.from({ length: 15 }, () => signInWithPassword(email, "wrong")),
  );
  expect(attempts.filter(({ reason }) => reason.code === "throttled")).toHaveLength(5);
  await expect(signInWithPassword(email, password)).rejects.toThrow("Too many attempts");
  await signInWithPassword("other@example.com", password);

  await sql("UPDATE throttles SET expire = 1");
  expect(await viewerOfSession(await signInWithPassword(email, password))).toBeDefined();
});

test("an account with no password admits nobody, and one click works only in the demo", async () => {
  await addPerson(operator, { email, roles: ["auditor"] });
  await expect(signInWithPassword(email, "")).rejects.toThrow("do not match");
  await expect(signInToDemo(email)).rejects.toThrow("not a demo account");
  runtime().config.demo = true;
  expect(await viewerOfSession(await signInToDemo(email))).toBeDefined();
});

test("of several first-run links followed at once, one makes an account, with every role", async () => {
  const links = await Promise.all([1, 2, 3].map(() => firstAccountLink()));
  await Promise.allSettled(
    links.map((link, n) =>
      followLink({ token: tokenOf(link), name: "N", email: `${n}@example.com`, password }),
    ),
  );
  expect(await listPeople(operator)).toMatchObject([
    { roles: ["reviewer", "owner", "auditor", "admin"] },
  ]);
  expect(await firstAccountLink()).toBeUndefined();
});

test("a password link works once, for a day, and only for its own account", async () => {
  await addPerson(operator, { email, roles: ["auditor"] });
  const follow = (link) =>
    followLink({ token: tokenOf(link), name: "N", email: "other@example.com", password });
  const expired = await passwordLink(operator, email);
  await sql(`UPDATE links SET "expiresAt" = "expiresAt" - interval '1 day 1 s'`);
  await expect(follow(expired)).rejects.toThrow("expired");

  const link = await passwordLink(operator, email);
  expect(await follow(link)).toBe(email);
  await expect(follow(link)).rejects.toThrow("used");
});

test("only admins manage people", async ({ reviewer }) => {
  const promotion = { email: reviewer.email, roles: ["auditor"] };
  await expect(updatePerson(reviewer, promotion)).rejects.toThrow("admin role");
  await updatePerson(await newPerson("admin", ["admin"]), promotion);
  expect(await listPeople(operator)).toContainEqual(expect.objectContaining(promotion));
});

test("owners manage their own agents and no others", async ({ agent, reviewer }) => {
  const stranger = await newPerson("stranger", ["owner", "reviewer"]);
  await expect(pauseAgent(stranger, agent.name)).rejects.toThrow("Only the agent's owner");
  await expect(replaceAgentKey(stranger, agent.name)).rejects.toThrow("Only the agent's owner");
  await expect(addAgent(stranger, { name: "planted", owner: reviewer.email })).rejects.toThrow(
    "Only the agent's owner",
  );
  expect(await listAgents(stranger)).toEqual([]);

  await addAgent(stranger, { name: "own", owner: stranger.email });
  await pauseAgent(stranger, "own");
  expect(await listAgents(stranger)).toMatchObject([{ name: "own", paused: true }]);
});

test("no role implies another: an owner who is not a reviewer cannot approve", async ({
  agent,
  reviewer,
}) => {
  const proposal = await agent.propose();
  await updatePerson(operator, { email: reviewer.email, roles: ["owner", "auditor", "admin"] });
  await expect(reviewer.approve(proposal)).rejects.toThrow("not yours to decide");
  await updatePerson(operator, { email: reviewer.email, roles: ["reviewer"] });
  expect(await reviewer.approve(proposal)).toBe("approved");
});

test("an admin's link works only while they are one", async () => {
  const admin = await newPerson("admin", ["admin"]);
  await addPerson(operator, { email, roles: ["admin"] });
  const token = tokenOf(await passwordLink(admin, email));
  expect(await inspectLink(token)).toMatchObject({ email });
  await updatePerson(operator, { email: admin.email, roles: ["reviewer"] });
  await expect(followLink({ token, name: "Someone", email, password })).rejects.toThrow(
    "has been used or has expired",
  );
});

test("a sign-in that a new password overtakes leaves no session", async () => {
  await addPerson(operator, { email, roles: ["auditor"], password });
  const reset = await runtime().pool.connect();
  await reset.query(`BEGIN; UPDATE people SET "passwordHash" = 'another'`);
  const refused = expect(signInWithPassword(email, password)).rejects.toThrow("do not match");
  const waiting = () =>
    sql(
      `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
    );
  await expect.poll(waiting, { timeout: 30_000 }).toHaveLength(1);
  await reset.query("COMMIT");
  reset.release();
  await refused;
  expect(await sql("SELECT 1 FROM sessions")).toEqual([]);
});
