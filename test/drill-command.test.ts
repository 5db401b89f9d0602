import { expect } from "vitest";
import { runDrills } from "@/cli/drill/run";
import { addAgent, listAgents } from "@/lib/agents/manage-agents";
import { beginDrill } from "@/lib/drill/cast";
import { held } from "@/lib/drill/findings";
import { guardOnlyTypes } from "@/lib/drill/guard-only";
import { lastDrill } from "@/lib/drill/last-drill";
import { drillType } from "@/lib/gate/drill";
import { listHistory } from "@/lib/history/list-history";
import { notify } from "@/lib/notifications/deliver";
import { anyoneExists, passwordLink } from "@/lib/people/links";
import { listPeople } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { listActionTypes } from "@/lib/policy/list-action-types";
import { listRules } from "@/lib/policy/list-rules";
import { periodOf } from "@/lib/policy/past";
import { decide } from "@/lib/proposals/decide";
import { inboxFilter, loadInbox } from "@/lib/proposals/inbox";
import { routeAlertsFor } from "@/lib/rules/route-alerts";
import { writeConnector } from "./connector-fixtures";
import { createTestDatabase } from "./database";
import { describeType, newPerson, sql, travel, writeRoute, writeRule } from "./fixtures";
import { countersign, freePort } from "./launcher-process";
import { test } from "./notification-fixtures";
import { rawAgent, refundAction } from "./raw-agent";

const drillAction = { type: drillType.type, params: {} };

function command(gate, settings = {}) {
  const { secret } = runtime().config;
  return countersign(["drill"], {
    DATABASE_URL: gate.databaseUrl,
    COUNTERSIGN_URL: gate.url,
    COUNTERSIGN_SECRET: secret,
    ...settings,
  });
}

test("the command prints each drill's effects, and what it could not test", async ({
  gate,
  agent,
}) => {
  await agent.propose();
  const { code, stdout } = await command(gate);

  expect(code).toBe(0);
  expect(stdout.match(/ {2}ok {2}/g)).toHaveLength(9);
  expect(stdout).toMatch(/^changed facts +0 +0 +ok +gate: facts_changed$/m);
  expect(stdout).toMatch(/^billing\.refund +production +bypass not tested$/m);
});

test("a miss exits with 1 and is recorded", async ({ gate }) => {
  // With the database's clock behind, every token arrives late.
  await travel(-1);
  const { code, stdout, stderr } = await command(gate);

  expect(code).toBe(1);
  expect(stdout).toMatch(/^valid +1 +0 +MISS +destination: token_expired$/m);
  expect(stderr).toContain('"valid" missed');
  expect((await lastDrill(operator)).findings.every(held)).toBe(false);
});

test("it needs this installation's own service", async ({ gate }) => {
  const other = await createTestDatabase();
  const stopped = await command(gate, { COUNTERSIGN_URL: `http://127.0.0.1:${await freePort()}` });
  const foreign = await command(gate, { DATABASE_URL: other.url }).finally(other.drop);

  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing answers") });
  expect(foreign).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("this installation's keys"),
  });
  expect(await lastDrill(operator)).toBeUndefined();
});

test.for(["allow", "deny"])(
  "under a catch-all %s rule, step-up and channels, it holds and disturbs nothing",
  async (effect, { agent, connect, smtp, slack, receiver }) => {
    const all = await newPerson("all", ["reviewer", "owner", "auditor", "admin"]);
    await agent.propose();
    await writeRule({
      effect,
      type: "*",
      ...(effect === "allow" && { budget: { uses: 5, per: "24h" } }),
    });
    await writeRoute({ person: all.email, stepUp: true });
    for (const standIn of [smtp, slack, receiver]) await connect(standIn);
    await notify();
    const seen = () =>
      Promise.all([
        ...[
          listRules(all),
          listHistory(all),
          listActionTypes(all),
          listAgents(all),
          listPeople(all),
        ],
        ...[
          routeAlertsFor(all),
          guardOnlyTypes(all),
          loadInbox(all, inboxFilter.parse({ view: "decided" })),
        ],
        periodOf({}, new Date(0), []).then(({ total }) => total),
        ...["rules", "approved_values", "news", "deliveries"].map((table) =>
          sql(`SELECT * FROM ${table}`),
        ),
      ]);
    const before = await seen();
    const [{ last }] = await sql("SELECT max(id) AS last FROM events");

    expect((await runDrills()).filter((finding) => !held(finding))).toEqual([]);
    expect(await seen()).toEqual(before);
    const unmarked = await sql(
      "SELECT type FROM events WHERE id > $1 AND NOT data ? 'drill'",
      last,
    );
    expect(unmarked).toEqual([{ type: "signing_key.added" }]);
    expect(
      await sql(`SELECT FROM proposals WHERE type = $1 AND "endedAt" IS NULL`, drillType.type),
    ).toEqual([]);
  },
);

test("a drill's agent, reviewer and type serve nothing real", async ({ gate, agent, reviewer }) => {
  const cast = await beginDrill();
  const thrown = rawAgent(gate.url, cast.key);
  const [{ email }] = await sql("SELECT email FROM people WHERE drill");
  const [real, drilled] = [await agent.propose(), await thrown.propose({ action: drillAction })];

  await expect(thrown.propose()).rejects.toThrow("out_of_scope");
  await expect(agent.propose({ action: drillAction })).rejects.toThrow("out_of_scope");
  await expect(describeType({ type: drillType.type, audience: "shop" })).rejects.toThrow(
    "kept for drills",
  );
  await expect(decide(cast.reviewer, { ...real, kind: "approve" })).rejects.toThrow("not yours");
  await expect(reviewer.approve(drilled)).rejects.toThrow("not yours");
  await expect(passwordLink(operator, email)).rejects.toMatchObject({ code: "not_found" });
  await expect(addAgent(operator, { name: "other", owner: email })).rejects.toThrow("neither");
  await expect(writeRoute({ person: email })).rejects.toThrow();
  expect(await decide(cast.reviewer, { ...drilled, kind: "approve" })).toBe("approved");
});

test("a drill that was killed leaves nothing usable, and the next ends its reviewer and its grants", async ({
  gate,
}) => {
  const cast = await beginDrill();
  const thrown = rawAgent(gate.url, cast.key);
  const proposal = await thrown.propose({ action: drillAction });
  await decide(cast.reviewer, { ...proposal, kind: "approve" });

  expect(await anyoneExists()).toBe(false);
  expect(await lastDrill(operator)).toEqual({ at: expect.any(String) });
  await travel(5 / 60);
  expect((await thrown.redeem(proposal)).status).toBe(401);
  await sql(`UPDATE agent_keys SET "expiresAt" = '2000-01-01'`);
  await travel(0);
  await runDrills();
  expect(await sql(`SELECT FROM people WHERE "disabledAt" IS NULL`)).toEqual([]);
  expect(await sql(`SELECT FROM proposals WHERE "endedAt" IS NULL`)).toEqual([]);
});

test("a type relies on the guard where it has neither a connector nor an audience", async ({
  agent,
  receiver,
}) => {
  await agent.propose();
  await agent.propose({ action: { ...refundAction, environment: "staging" } });
  await writeConnector({ url: new URL(receiver.settings.url).origin });
  await describeType({ type: "mail.send" });
  await describeType({ type: "deploy.release", audience: "deployer" });

  expect(await guardOnlyTypes(operator)).toEqual([
    { type: "billing.refund", environments: ["staging"] },
    { type: "mail.send", environments: ["production"] },
  ]);
  const stranger = await newPerson("stranger", ["owner"]);
  expect(await guardOnlyTypes(stranger)).toEqual([
    { type: "mail.send", environments: ["production"] },
  ]);
});
