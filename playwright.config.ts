import { defineConfig } from "@playwright/test";
import { chromiumArguments, findOrInstallChromium } from "./cli/system/chromium";

// Playwright empties its output folder, so each run has its own. Workers inherit the name.
const run = (process.env.COUNTERSIGN_TEST_RUN ??= String(process.pid));

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  outputDir: `test-results/${run}`,
  globalSetup: "./test/cluster.ts",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    screenshot: "only-on-failure",
    trace: "retain-on-failure",
    launchOptions: {
      executablePath: await findOrInstallChromium(),
      args: chromiumArguments,
    },
  },
});
