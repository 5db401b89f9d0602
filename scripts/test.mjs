import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, tool } from "./run.mjs";

/**
 * @typedef {{ passed: number, failed: number, skipped: number }} Counts
 * @typedef {{ numPassedTests: number, numFailedTests: number, numTotalTests: number }} VitestReport
 * @typedef {Record<"expected" | "unexpected" | "flaky" | "skipped", number>} PlaywrightStats
 */

/** Runs Vitest and then Playwright, ends with their total, and gives the exit code. */
export async function runTests() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-reports-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const unit = await runVitest(join(folder, "vitest.json"));
  const browser = await runPlaywright(join(folder, "playwright.json"));

  const failed = unit.failed + browser.failed;
  const skipped = unit.skipped + browser.skipped;
  const total = `${unit.passed + browser.passed} passed, ${failed} failed`;
  console.log(`\n${total}${skipped > 0 ? `, ${skipped} skipped` : ""}`);
  return failed > 0 ? 1 : 0;
}

/**
 * A runner that crashed, could not load a file or ran nothing counts as one failure.
 * @param {number} exitCode
 * @param {Counts} [counts]
 * @returns {Counts}
 */
export function judge(exitCode, counts = { passed: 0, failed: 0, skipped: 0 }) {
  const sound = exitCode === 0 && counts.passed > 0;
  return sound ? counts : { ...counts, failed: Math.max(counts.failed, 1) };
}

/** @param {string} file */
async function runVitest(file) {
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const exitCode = await run(tool("vitest/vitest.mjs", "run", ...reporters));
  const report = /** @type {VitestReport | undefined} */ (readReport(file));
  if (!report) return judge(exitCode);
  const { numPassedTests: passed, numFailedTests: failed, numTotalTests: all } = report;
  return judge(exitCode, { passed, failed, skipped: all - passed - failed });
}

/** @param {string} file */
async function runPlaywright(file) {
  const exitCode = await run(tool("@playwright/test/cli.js", "test", "--reporter=list,json"), {
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file },
  });
  const report = /** @type {{ stats: PlaywrightStats } | undefined} */ (readReport(file));
  if (!report) return judge(exitCode);
  const { expected, unexpected, flaky, skipped } = report.stats;
  return judge(exitCode, { passed: expected, failed: unexpected + flaky, skipped });
}

/**
 * @param {string} file
 * @returns {unknown}
 */
function readReport(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}
