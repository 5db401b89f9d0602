import { readdir } from "node:fs/promises";
import { expect, onTestFinished, vi } from "vitest";
import { sealEvents } from "@/lib/history/seal";
import { runtime } from "@/lib/platform/runtime";
import { signingKeys } from "@/lib/platform/signing-keys";
import { startJobs } from "@/server/jobs";
import { query } from "./database";
import { sql, test } from "./fixtures";
import { countersign, scratchFolder } from "./launcher-process";
import { refundAction } from "./raw-agent";

const doctor = (settings = {}) => {
  const { databaseUrl, secret } = runtime().config;
  return countersign(["doctor"], {
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_SECRET: secret,
    ...settings,
  });
};

test("the doctor passes a sound installation, and names each fault of another", async () => {
  await signingKeys();
  await sealEvents();
  await (await startJobs()).stop();
  await sql("DELETE FROM graphile_worker._private_jobs");
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringMatching(/ok +jobs/) });

  await sql(
    "INSERT INTO channels (id, kind, settings, problem) VALUES (gen_random_uuid(), 'slack', '{}', 'Refused')",
  );
  await sql("SELECT graphile_worker.add_job('notify', run_at => now() - interval '1 hour')");
  const { code, stdout } = await doctor({ COUNTERSIGN_SECRET: "x".repeat(32) });
  expect(code).toBe(1);
  expect(stdout).toMatch(/fault +secret .*signing-key withdraw/);
  expect(stdout).toMatch(/fault +secret .*audit new-key/);
  expect(stdout).toMatch(/fault +jobs +The job notify has waited/);
  expect(stdout).toMatch(/fault +channels +The slack channel/);
});

test("the doctor creates and migrates nothing", async () => {
  const folder = await scratchFolder();
  await sql("DELETE FROM _prisma_migrations");

  expect((await doctor()).stdout).toMatch(/fault +migrations .*behind/);
  expect((await doctor({ PORT: "none" })).stdout).toMatch(/fault +settings +PORT/);
  expect((await countersign(["doctor"], { COUNTERSIGN_DATA_DIR: folder })).code).toBe(1);
  expect([await readdir(folder), await sql("SELECT FROM _prisma_migrations")]).toEqual([[], []]);
});

test("an internal error quotes the id that its header and its log lines carry", async ({
  agent,
}) => {
  await sql("ALTER TABLE contents ADD CHECK (false)");
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  const action = { ...refundAction, params: { note: "marker" } };

  const { body, headers } = await agent.call("POST", "/proposals?marker", { action });
  const requestId = headers.get("x-request-id");
  expect(body.detail).toContain(`(request ${requestId})`);
  expect(written.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([
    { requestId, msg: "An API call failed" },
    { requestId, route: "/api/v1/proposals", status: 500 },
  ]);
  expect(written.mock.calls.join()).not.toContain("marker");
});

test("a node is not ready while it drains, or without its database", async ({ gate }) => {
  const ready = async () => (await fetch(`${gate.url}/readyz`)).status;
  expect(await ready()).toBe(200);
  runtime().draining = true;
  expect(await ready()).toBe(503);
  runtime().draining = false;

  const name = new URL(gate.databaseUrl).pathname.slice(1);
  const cluster = (text: string) => query(gate.databaseUrl.replace(name, "postgres"), text);
  await cluster(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await cluster(
    `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '${name}'`,
  );
  expect(await ready()).toBe(503);
  await cluster(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  expect(await ready()).toBe(200);
});

test("metrics take the token, and hold no id and no drill", async ({ gate, agent }) => {
  const token = "a-token-for-metrics";
  const scrape = (given: string) =>
    fetch(`${gate.url}/metrics`, { headers: { authorization: `Bearer ${given}` } });
  expect((await scrape(token)).status).toBe(404);
  runtime().config.metricsToken = token;
  expect((await scrape(agent.key)).status).toBe(401);

  const [real, drill] = [await agent.propose({ key: "a" }), await agent.propose({ key: "b" })];
  await agent.get(real);
  await sql("UPDATE proposals SET type = 'countersign.drill' WHERE id = $1", drill.id);
  await scrape(token);
  const text = await (await scrape(token)).text();
  expect(text).toContain('countersign_open_proposals{status="pending"} 1\n');
  expect(text).toContain('_count{route="/api/v1/proposals/:id",status="200"} 1\n');
  expect(text).toContain("countersign_database_up 1\n");
  expect(text).not.toContain(real.id);

  expect(text).toContain("countersign_log_unsound 0\n");
  await sealEvents();
  await sql("UPDATE log_head SET problem = 'Entry 1 has been changed.'");
  expect(await (await scrape(token)).text()).toContain("countersign_log_unsound 1\n");
});
