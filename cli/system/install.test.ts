import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { findOrInstall } from "./install";

let folder: string;
const told: string[] = [];

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "countersign-test-"));
  vi.stubEnv("PATH", folder);
  vi.spyOn(process, "getuid").mockReturnValue(1000);
  told.length = 0;
  vi.spyOn(process.stderr, "write").mockImplementation((text) => told.push(String(text)) > 0);
  return async () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  };
});

const installs = 'echo "${0##*/} $*" > "$PATH/installed"';

/** Puts shell scripts on PATH in place of the machine's programs. */
async function machineWith(programs: Record<string, string>): Promise<void> {
  for (const [name, script] of Object.entries(programs)) {
    await writeFile(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
}

/** Gives the command that installed it. */
const getWidget = () =>
  findOrInstall({
    name: "Widget",
    find: () => readFile(join(folder, "installed"), "utf8").catch(() => undefined),
    apt: "widget (>= 2)",
    brew: ["widget@2"],
    conda: { spec: "widget>=2", prefix: "/tools" },
  });

test("what is missing is announced and installed, and only once", async () => {
  vi.mocked(process.getuid!).mockReturnValue(0);
  await machineWith({ "apt-get": installs });

  expect(await getWidget()).toBe("apt-get satisfy -y widget (>= 2)\n");
  await getWidget();
  expect(told).toEqual([expect.stringMatching(/^Widget is missing.*apt-get satisfy/)]);
});

test("an ordinary user's apt goes through sudo", async () => {
  await machineWith({ "apt-get": "exit 1", sudo: `[ "$1" = -n ] || ${installs}` });

  expect(await getWidget()).toBe("sudo apt-get satisfy -y widget (>= 2)\n");
});

test("when sudo wants a password and there is no terminal, the command is printed", async () => {
  await machineWith({ "apt-get": installs, sudo: `[ "$1" != -n ] && ${installs}` });

  await expect(getWidget()).rejects.toThrow(
    "try again: sudo apt-get update && sudo apt-get satisfy -y 'widget (>= 2)'",
  );
});

test("Homebrew comes before conda-forge", async () => {
  await machineWith({ brew: installs, micromamba: installs });

  expect(await getWidget()).toBe("brew install widget@2\n");
});

test("when one package manager fails, the next is tried", async () => {
  await machineWith({ brew: "exit 1", micromamba: installs });

  expect(await getWidget()).toContain("--override-channels -c conda-forge widget>=2");
});
