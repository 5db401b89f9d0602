import { randomUUID } from "node:crypto";
import { cp, mkdir, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { readBackup, writeBackup } from "@/cli/backup/file";
import { postgresClient } from "@/cli/backup/postgres-client";
import { replaceData, restorerName } from "@/cli/backup/replace-data";
import { inspect } from "@/cli/database/migrate";
import { packageRoot } from "@/cli/package-root";
import { pauseAgent, resumeAgent } from "@/lib/agents/manage-agents";
import { resumeAll } from "@/lib/agents/pause-all";
import { listHolds, placeHold } from "@/lib/history/erasure/holds";
import { eraseDue, listRetention, setRetention } from "@/lib/history/erasure/retention";
import { listHistory } from "@/lib/history/list-history";
import { sealEvents } from "@/lib/history/seal";
import { verifyDatabase } from "@/lib/history/verify-database";
import { acknowledgeRestore, finishRestore } from "@/lib/operations/restore";
import { reviewAccess } from "@/lib/oversight/access-review";
import { passwordLink } from "@/lib/people/links";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { runtime } from "@/lib/platform/runtime";
import { reconcile } from "@/lib/proposals/decide";
import { noteTokenUse } from "@/lib/proposals/use-token";
import { signJwt } from "@/lib/platform/signing-keys";
import { test as base, dispatch, writeConnector } from "./connector-fixtures";
import { createTestDatabase, query } from "./database";
import { eventsOf, newAgent, newPerson, runOutOfTime, sql, travel } from "./fixtures";
import { countersign, scratchFolder } from "./launcher-process";
import { refundAction } from "./raw-agent";

const test = base.extend({
  server: async ({ gate }, use) => {
    const { config } = runtime();
    const file = join(await scratchFolder(), "backup");
    const run = (args: string[], settings = {}) =>
      countersign(args, {
        DATABASE_URL: gate.databaseUrl,
        COUNTERSIGN_SECRET: config.secret,
        ...settings,
      });
    const stopped = (work) =>
      gate.restart(async () => {
        await closeRuntime();
        await work().finally(() => openRuntime(config));
      });
    await use({
      file,
      run,
      stopped,
      backUp: async () => expect(await run(["backup", file])).toMatchObject({ code: 0 }),
      restore: () =>
        stopped(async () =>
          expect(await run(["restore", file, "--overwrite"])).toMatchObject({ code: 0 }),
        ),
      /** The first half of a restore. */
      load: async (archive) => {
        const { major } = await inspect(gate.databaseUrl, restorerName);
        await replaceData(
          await postgresClient(gate.databaseUrl, major, restorerName),
          archive,
          new Date().toISOString(),
        );
      },
    });
  },
});

const forOrder = (id: string) => ({ action: { ...refundAction, target: { type: "order", id } } });
const acknowledge = () => acknowledgeRestore(operator, { keepPaused: false });
const history = () => sql("SELECT * FROM events ORDER BY id");

test("backup, wipe, restore: the same history, and no grant usable twice", async ({
  gate,
  server,
  agent,
  approved,
}) => {
  const pending = await agent.propose(forOrder("1"));
  const [granted, executing, done] = [
    await approved({ key: "once" }),
    await approved(forOrder("2")),
    await approved(forOrder("3")),
  ];
  for (const one of [executing, done]) await agent.redeem(one);
  await agent.report(done);
  await sealEvents();
  const before = await history();
  await server.backUp();
  expect((await stat(server.file)).mode & 0o777).toBe(0o600);
  expect((await agent.redeem(granted)).status).toBeLessThan(300);

  await server.stopped(async () => {
    await query(gate.databaseUrl, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    expect(await server.run(["restore", server.file])).toMatchObject({ code: 0 });
  });
  await acknowledge();

  expect((await history()).slice(0, before.length)).toEqual(before);
  const now = await Promise.all([pending, granted, executing, done].map((one) => agent.get(one)));
  expect(now.map(({ status }) => status)).toEqual(["expired", "unknown", "unknown", "succeeded"]);
  expect(await eventsOf(granted)).toContain("proposal.unknown");
  expect((await agent.redeem(granted)).body.code).toBe("already_redeemed");
  expect((await agent.propose({ key: "once" })).id).toBe(granted.id);
  for (const { id } of [granted, executing]) {
    const resent = await agent.call("POST", `/executions/${id}/resend`, { keptSeconds: 86_400 });
    expect(resent.body.detail).toContain("may not be sent again");
  }
  expect((await agent.redeem(await approved(forOrder("4")))).status).toBeLessThan(300);
  expect((await verifyDatabase()).entries).toBe((await history()).length);
  await expect(sql("DELETE FROM events")).rejects.toThrow("append-only");
});

test("an effect waits for every grant that was open, even one whose time has run out", async ({
  server,
  agent,
  reviewer,
  approved,
}) => {
  const [first, second] = [await approved({ key: "a" }), await approved({ key: "b" })];
  await runOutOfTime(first);
  await server.backUp();
  await server.restore();
  await acknowledge();
  const settle = ({ id }) => reconcile(reviewer, { id, status: "failed", note: "Looked" });

  await settle(second);
  const third = await approved({ key: "c" });
  expect((await agent.redeem(third)).body.code).toBe("outcome_unresolved");
  await settle(first);
  expect((await agent.redeem(third)).status).toBeLessThan(300);
});

test("a connector looks for what a restored grant did, and sends nothing", async ({
  server,
  agent,
  approved,
  front,
}) => {
  await writeConnector(front);
  const used = await approved({ key: "a" });
  await server.backUp();
  await dispatch();
  await server.restore();
  await acknowledge();
  await dispatch();
  expect([(await agent.get(used)).status, front.sent().length]).toEqual(["succeeded", 1]);
});

test("with no look-up, a connector leaves a restored grant unknown", async ({
  server,
  agent,
  approved,
  front,
}) => {
  await writeConnector(front, { lookup: undefined });
  const grant = await approved();
  await server.backUp();
  await server.restore();
  await acknowledge();
  await dispatch();
  expect([(await agent.get(grant)).status, front.sent().length]).toEqual(["unknown", 0]);
});

test("no agent acts until an admin acknowledges", async ({ server, agent, reviewer }) => {
  const [admin, resting] = [
    await newPerson("admin", ["admin"]),
    await newAgent("resting", reviewer.email),
  ];
  await pauseAgent(reviewer, resting.name);
  const iat = Math.floor(Date.now() / 1000);
  const token = await signJwt({ jti: "before", iat, exp: iat + 3600 }, "action+jwt");
  await server.backUp();
  await server.restore();
  const agents = [agent, await newAgent("new", reviewer.email), resting];
  const answers = () =>
    Promise.all(
      agents.map(async (one) => (await one.call("POST", "/proposals", forOrder("1"))).body.code),
    );

  await expect(resumeAgent(reviewer, agent.name)).rejects.toThrow("acknowledged the restore");
  await expect(resumeAll(reviewer)).rejects.toThrow("acknowledged the restore");
  await expect(acknowledgeRestore(reviewer, { keepPaused: false })).rejects.toThrow("admin role");
  expect(await answers()).toEqual(["agent_paused", "agent_paused", "agent_paused"]);
  expect(await noteTokenUse(token)).toBe(false);
  const active = async () => (await reviewAccess(admin)).agents.filter(({ paused }) => !paused);
  expect(await active()).toEqual([]);

  await acknowledgeRestore(admin, { keepPaused: false });
  expect(await answers()).toEqual([undefined, undefined, "agent_paused"]);
  expect(await active()).toHaveLength(2);
  expect(await history()).toContainEqual(
    expect.objectContaining({ type: "restore.acknowledged", actorId: admin.id }),
  );
});

test("search, holds and periods come back, and periods wait for the acknowledgement", async ({
  server,
  agent,
  reviewer,
  approved,
}) => {
  const admin = await newPerson("admin", ["admin"]);
  const hold = (id: string) =>
    placeHold(admin, { subject: { about: "target", type: "order", id }, reason: "A dispute" });
  for (const id of ["1", "2", "3"]) {
    const grant = await approved(forOrder(id));
    await agent.redeem(grant);
    await agent.report(grant);
  }
  await hold("1");
  await setRetention(admin, { type: "*", periods: { content: 1, evidence: null, state: 1 } });
  const matches = () =>
    Promise.all(
      ["1", "2", "3"].map(async (target) => (await listHistory(reviewer, { target })).rows.length),
    );
  const kept = () => Promise.all([listHistory(reviewer), listHolds(admin), listRetention(admin)]);
  const before = await kept();
  await server.backUp();
  await hold("2");
  await server.restore();
  expect(await kept()).toEqual(before);

  await travel(48);
  await eraseDue();
  expect(await matches()).toEqual([1, 1, 1]);
  await hold("2");
  await acknowledge();
  await eraseDue();
  expect(await matches()).toEqual([1, 1, 0]);
});

test("a backup under another secret is written, but does not pass for a good one", async ({
  server,
}) => {
  await sealEvents();
  const slip = await server.run(["backup", `${server.file}2`], {
    COUNTERSIGN_SECRET: "x".repeat(32),
  });
  expect(slip).toMatchObject({ code: 1, stderr: expect.stringContaining("does not open") });
  await readBackup(`${server.file}2`);
  await server.backUp();
});

test("a restore that is cut short leaves the old data, or new data that cannot be replayed", async ({
  server,
  agent,
  reviewer,
  approved,
}) => {
  const grant = await approved();
  await sql(
    "INSERT INTO sessions (id, \"tokenHash\", \"personId\", browser, \"expiresAt\") VALUES ($1, '', $1, '', 'infinity')",
    reviewer.id,
  );
  await passwordLink(operator, reviewer.email);
  await sql("INSERT INTO channels (id, kind, settings) VALUES ($1, 'webhook', '{}')", reviewer.id);
  await sql(
    `INSERT INTO deliveries (id, "channelId", recipient, key, topic, data, "createdAt", "dueAt") VALUES ($1, $1, '', '', 'event', '{}', now(), now())`,
    reviewer.id,
  );
  await server.backUp();
  await agent.redeem(grant);
  const before = await history();
  const archive = await buffer((await readBackup(server.file)).archive());

  await server.stopped(() =>
    expect(server.load(Readable.from([archive.subarray(0, -200)]))).rejects.toThrow(
      "pg_restore failed",
    ),
  );
  expect(await history()).toEqual(before);
  await expect(server.load(Readable.from([archive]))).rejects.toThrow("connected");
  expect(await history()).toEqual(before);

  await server.stopped(() => server.load(Readable.from([archive])));
  expect((await agent.redeem(grant)).body.code).toBe("already_redeemed");
  const leftovers = () =>
    sql(
      "SELECT FROM sessions UNION ALL SELECT FROM links UNION ALL SELECT FROM deliveries WHERE status = 'pending'",
    );
  expect(await leftovers()).toHaveLength(3);
  await server.run(["agent", "list"]);
  expect(await leftovers()).toEqual([]);
  await finishRestore();
  expect((await history()).filter(({ type }) => type === "installation.restored")).toHaveLength(1);
});

test("a refused restore loses nothing", async ({ server, agent }) => {
  const { file, run } = server;
  await server.backUp();
  await agent.propose();
  const before = await history();
  const { archive, ...header } = await readBackup(file);
  await writeFile(`${file}.short`, (await readFile(file)).subarray(0, -1));
  await writeFile(`${file}.other`, "Something else\n");
  await writeBackup(`${file}.later`, { ...header, migrations: ["9999_later"] }, archive());
  const refusal = async (name: string, settings?: object) =>
    (await run(["restore", name, "--overwrite"], settings)).stderr;
  const another = { COUNTERSIGN_SECRET: "x".repeat(32) };

  expect((await run(["backup", file])).stderr).toContain("exists");
  expect(await refusal(file)).toContain("Stop every Countersign node");
  await server.stopped(async () => {
    expect((await run(["restore", file])).stderr).toContain("add --overwrite");
    expect(await refusal(`${file}.short`)).toContain("cut short");
    expect(await refusal(`${file}.other`)).toContain("not a backup");
    expect(await refusal(`${file}.later`)).toContain("later release");
    expect(await refusal(file, another)).toContain("--new-secret");
  });
  expect(await history()).toEqual(before);
  await server.stopped(async () =>
    expect((await run(["restore", file, "--overwrite", "--new-secret"], another)).code).toBe(0),
  );
});

test("a later release migrates the backup, and then this one refuses the database", async ({
  gate,
  server,
  approved,
}) => {
  await approved();
  await server.backUp();
  const root = await scratchFolder();
  for (const name of ["dist", "prisma", "prisma.config.ts", "package.json"])
    await cp(join(packageRoot, name), join(root, name), { recursive: true });
  await symlink(join(packageRoot, "node_modules"), join(root, "node_modules"));
  const later = join(root, "prisma/migrations/9999_later");
  await mkdir(later);
  await writeFile(join(later, "migration.sql"), "CREATE TABLE later ();");

  const settings = { DATABASE_URL: gate.databaseUrl, COUNTERSIGN_SECRET: runtime().config.secret };
  await server.stopped(() =>
    countersign(["restore", server.file, "--overwrite"], settings, { root }),
  );
  expect(await sql("SELECT status FROM proposals LEFT JOIN later ON true")).toEqual([
    { status: "unknown" },
  ]);
  expect((await server.run(["start"])).stderr).toContain("newer than this release");
});

test("an account that only owns its database can back it up and restore it", async ({ server }) => {
  const name = `owner_${randomUUID().slice(0, 8)}`;
  await sql(`CREATE ROLE ${name} LOGIN`);
  const own = await createTestDatabase(`TEMPLATE template0 OWNER ${name}`);
  onTestFinished(own.drop);
  const settings = { DATABASE_URL: Object.assign(new URL(own.url), { username: name }).href };
  await newPerson("admin", ["admin"]);
  await server.backUp();

  for (const args of [
    ["restore", server.file],
    ["backup", `${server.file}2`],
    ["restore", `${server.file}2`, "--overwrite"],
  ])
    expect(await server.run(args, settings)).toMatchObject({ code: 0 });
  expect(await query(own.url, "SELECT name FROM people")).toEqual([{ name: "admin" }]);
});

test("a backup that fails leaves no file", async ({ server }) => {
  await server.backUp();
  const [header, folder] = [await readBackup(server.file), await scratchFolder()];
  const broken = Readable.from(["a"]).map(() => Promise.reject(new Error("Lost")));

  await expect(writeBackup(join(folder, "backup"), header, broken)).rejects.toThrow("Lost");
  expect(await readdir(folder)).toEqual([]);
});

test("a private database moves to a new data folder, with its secret", async () => {
  const [from, to] = [await scratchFolder(), await scratchFolder()];
  const at = (folder: string, ...args: string[]) =>
    countersign(args, { COUNTERSIGN_DATA_DIR: folder });
  const file = join(from, "backup");
  await at(from, "user", "add", "admin@example.com", "--role", "admin");

  expect((await at(from, "backup", file)).stderr).toContain(`Keep a copy of ${from}/secret`);
  expect((await at(to, "restore", file)).stderr).toContain(`Put it in ${to}/secret`);
  await writeFile(join(to, "secret"), await readFile(join(from, "secret")));
  expect(await at(to, "restore", file)).toMatchObject({ code: 0 });
  expect((await at(to, "user", "list")).stdout).toContain("admin@example.com");
});
