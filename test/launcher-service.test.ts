import { readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "@/cli/system/find-program";
import { createTestDatabase } from "./database";
import {
  answers,
  countersign,
  freePort,
  launch,
  occupyPort,
  postgresPid,
  scratchFolder,
  type Settings,
} from "./launcher-process";

const addAda = ["user", "add", "owner@example.com", "--role", "reviewer"];

async function installation(name = "data") {
  const folder = join(await scratchFolder(), name);
  return { folder, settings: { COUNTERSIGN_DATA_DIR: folder, PORT: await freePort() } };
}

async function start(settings: Settings) {
  const service = launch(["start"], settings);
  return { ...service, url: await service.printed(/running at (\S+)\n/) };
}

test("a first start prints a link, and Ctrl-C stops the service and its database", async () => {
  const { folder, settings } = await installation("with some spaces");
  const service = await start(settings);

  expect(await answers(await service.printed(/http\S+token=\S+/))).toBe(true);
  expect((await stat(join(folder, "secret"))).mode & 0o777).toBe(0o600);
  expect(await postgresPid(folder)).toBeDefined();

  expect(await service.signal("SIGINT")).toMatchObject({ code: 0 });
  expect(await answers(`${service.url}/healthz`)).toBe(false);
  expect(await postgresPid(folder)).toBeUndefined();
});

test("a second start is refused, while a command joins and leaves the first running", async () => {
  const { folder, settings } = await installation();
  const service = await start(settings);

  const second = await countersign(["start"], { ...settings, PORT: await freePort() });
  expect(second).toMatchObject({ code: 1, stdout: "" });
  expect(second.stderr).toMatch(new RegExp(`^.*already running.*process ${service.pid}.*\n$`));

  expect(await countersign(addAda, settings)).toMatchObject({ code: 0 });
  expect(await postgresPid(folder)).toBeDefined();
  expect(await answers(`${service.url}/healthz`)).toBe(true);
});

test.for([
  { victims: "the service", database: false },
  { victims: "the service and its database", database: true },
])("after kill -9 of $victims, a start keeps the data and the secret", async ({ database }) => {
  const { folder, settings } = await installation();
  const killed = await start(settings);
  await countersign(addAda, settings);
  const secret = await readFile(join(folder, "secret"), "utf8");
  await killed.signal("SIGKILL");
  if (database) process.kill((await postgresPid(folder))!, "SIGKILL");

  const service = await start(settings);
  expect((await countersign(["user", "list"], settings)).stdout).toContain("owner@example.com");
  expect(await readFile(join(folder, "secret"), "utf8")).toBe(secret);

  expect((await service.signal("SIGTERM")).stdout).not.toContain("token=");
  expect(await postgresPid(folder)).toBeUndefined();
});

test("a service whose database dies says so and exits", async () => {
  const { folder, settings } = await installation();
  const service = await start(settings);

  process.kill((await postgresPid(folder))!, "SIGQUIT");

  const { code, stderr } = await service.ended;
  expect(code).toBe(1);
  expect(stderr).toContain("The private PostgreSQL stopped unexpectedly");
});

test("commands that race to create a database share one, and the last stops it", async () => {
  const { folder, settings } = await installation(
    `too long, for a socket's $path ${"é".repeat(40)}`,
  );
  const emails = ["a@example.com", "b@example.com", "c@example.com"];

  const endings = await Promise.all(
    emails.map((email) => countersign(["user", "add", email, "--role", "admin"], settings)),
  );

  expect(endings).toMatchObject(emails.map(() => ({ code: 0 })));
  expect(await postgresPid(folder)).toBeUndefined();
  expect((await countersign(["user", "list"], settings)).stdout.match(/^\S+@\S+/gm)).toEqual(
    emails,
  );
});

test("data of a PostgreSQL version that is not installed is refused, and left intact", async () => {
  const { folder, settings } = await installation();
  await countersign(addAda, settings);
  const versionFile = join(folder, "postgres/PG_VERSION");
  const version = await readFile(versionFile);

  await writeFile(versionFile, "99\n");
  // With no package manager on PATH, nothing tries to install that version.
  const PATH = await scratchFolder();
  await symlink(findProgram("id")!, join(PATH, "id"));
  const refused = await countersign(["user", "list"], { ...settings, PATH });
  await writeFile(versionFile, version);

  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/^PostgreSQL 99.*is missing.*postgresql[-@]99\n$/);
  expect((await countersign(["user", "list"], settings)).stdout).toContain("owner@example.com");
});

test("a busy port gets one line, and serves once free; DATABASE_URL needs no files", async () => {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const { port, server } = await occupyPort();
  const folder = await scratchFolder();
  const settings = {
    PORT: port,
    DATABASE_URL: database.url,
    COUNTERSIGN_SECRET: "s".repeat(32),
    COUNTERSIGN_DATA_DIR: folder,
  };

  const refused = await countersign(["start"], settings);
  server.close();
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(new RegExp(`^.*${port}.*PORT.*\n$`));

  expect(await answers(`${(await start(settings)).url}/healthz`)).toBe(true);
  expect(await readdir(folder)).toEqual([]);
});

test("an unreachable database gets one line, without its password", async () => {
  const port = await freePort();
  const DATABASE_URL = `postgresql://me:hunter2@localhost:${port}/countersign`;

  const { code, stderr } = await countersign(["start"], { DATABASE_URL });

  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^Cannot connect.*localhost:${port}.*DATABASE_URL.*\n$`));
  expect(stderr).not.toContain("hunter2");
});

test("a bad setting gets one line", async () => {
  expect(await countersign(["start"], { PORT: "http" })).toEqual({
    code: 1,
    stdout: "",
    stderr: "PORT must be a whole number from 1 to 65535.\n",
  });
});
