import { spawnSync } from "node:child_process";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "@/cli/system/is-alive";
import { roster } from "@/examples/agents/roster";
import {
  answers,
  freePort,
  launch,
  patiently,
  postgresPid,
  scratchFolder,
} from "./launcher-process";

async function startDemo(settings: Record<string, string>) {
  const demo = launch(["demo"], { PORT: await freePort(), ...settings });
  const url = await demo.printed(/http:\/\/localhost:\d+/);
  const ledger = await demo.printed(/ledger is at (\S+)\n/);
  await demo.printed(/\/proposals\//);
  return { ...demo, url, ledger };
}

test("the demo ignores a real installation's settings, and Ctrl-C leaves nothing", async () => {
  const temporary = await scratchFolder();
  const demo = await startDemo({
    TMPDIR: temporary,
    COUNTERSIGN_DATA_DIR: temporary,
    COUNTERSIGN_HOST: "127.0.0.2",
    COUNTERSIGN_URL: "http://localhost:1",
    DATABASE_URL: `postgresql://localhost:${await freePort()}/real`,
  });

  expect(await (await fetch(`${demo.url}/sign-in`)).text()).toContain("Demo reviewer");
  expect(await answers(demo.ledger)).toBe(true);
  await demo.printed(/history are sample data/);
  for (const name of roster.keys()) await demo.printed(new RegExp(`${name}: .* is waiting`));

  expect(await demo.signal("SIGINT")).toMatchObject({ code: 0 });
  expect(await answers(demo.ledger)).toBe(false);
  expect(await readdir(temporary)).toEqual([]);
});

test("kill -9 of the demo leaves nothing either", async () => {
  const TMPDIR = await scratchFolder();
  const demo = await startDemo({ TMPDIR });
  const postgres = await postgresPid(join(TMPDIR, ...(await readdir(TMPDIR))));
  expect(isAlive(postgres!)).toBe(true);

  await demo.signal("SIGKILL");

  await expect.poll(() => answers(demo.ledger), patiently).toBe(false);
  await expect.poll(() => isAlive(postgres!), patiently).toBe(false);
  await expect.poll(() => readdir(TMPDIR), patiently).toEqual([]);
});

test("a demo clears away the data of a dead process, and spares a live one's", async () => {
  const TMPDIR = await scratchFolder();
  const dead = `countersign-throwaway-${spawnSync("true").pid}-x`;
  const live = `countersign-throwaway-${process.pid}-x`;
  for (const name of [dead, live]) await mkdir(join(TMPDIR, name));

  await (await startDemo({ TMPDIR })).signal("SIGINT");

  expect(await readdir(TMPDIR)).toEqual([live]);
});
