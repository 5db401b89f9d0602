import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = import.meta.dirname;

export default defineConfig({
  // tsconfig.json leaves the tests out, so its paths would not apply to them.
  resolve: {
    alias: [
      { find: "@", replacement: root },
      { find: /^@countersign\/sdk$/, replacement: join(root, "sdk/src/index.ts") },
      { find: "@countersign/sdk/verify", replacement: join(root, "sdk/src/verify/index.ts") },
      { find: "@countersign/sdk", replacement: join(root, "sdk/src/frameworks") },
    ],
  },
  test: {
    include: ["**/*.test.{ts,tsx}"],
    exclude: ["**/node_modules", "**/dist", ".next", "test-results"],
    globalSetup: "test/cluster.ts",
    pool: "forks",
    maxWorkers: 2,
    // Limits for a hung test, not measures of speed: many tests start real processes.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
