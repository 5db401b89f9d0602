import { readdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { answers, freePort, launch, patiently, scratchFolder } from "./launcher-process";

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

  expect(await demo.signal("SIGINT")).toMatchObject({ code: 0 });
  expect(await answers(demo.ledger)).toBe(false);
  expect(await readdir(temporary)).toEqual([]);
});

test("a demo clears away what a killed one left, and spares one that runs", async () => {
  const TMPDIR = await scratchFolder();
  const makers = async () => (await readdir(TMPDIR)).map((name) => Number(name.split("-")[2]));
  const [running, killed] = await Promise.all([startDemo({ TMPDIR }), startDemo({ TMPDIR })]);

  await killed.signal("SIGKILL");
  await expect.poll(() => answers(killed.ledger), patiently).toBe(false);
  expect(await makers()).toContain(killed.pid);

  const next = await startDemo({ TMPDIR });
  expect(new Set(await makers())).toEqual(new Set([running.pid, next.pid]));
});
