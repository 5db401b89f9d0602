import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeEach, expect, test } from "vitest";

let cwd: string;

beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), "countersign-test-"));
  return () => rmSync(cwd, { recursive: true });
});

function buildInNewProcess(work: string) {
  const program = `
    import { appendFileSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    import { withBuildLock } from "${new URL("build-lock.mjs", import.meta.url).href}";
    await withBuildLock("lock", async () => {
      appendFileSync("log", "(");
      ${work};
      appendFileSync("log", ")");
    });`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { cwd });
}

test("builds that start together take turns", async () => {
  await Promise.all([1, 2, 3, 4].map(() => buildInNewProcess("await setTimeout(200)")));

  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("()()()()");
});

test("a killed build does not hold up the next", async () => {
  await expect(buildInNewProcess('process.kill(process.pid, "SIGKILL")')).rejects.toThrow();
  await buildInNewProcess("");

  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("(()");
  expect(readdirSync(join(cwd, "lock"))).toEqual([]);
});
