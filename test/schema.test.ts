import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { sql, test } from "./fixtures";

test("the migrations build exactly the schema that Prisma describes", async ({ gate }) => {
  const diff = "migrate diff --from-config-datasource --to-schema prisma/schema.prisma --exit-code";
  const exitCode = () =>
    spawnSync(process.execPath, ["node_modules/prisma/build/index.js", ...diff.split(" ")], {
      env: { ...process.env, DATABASE_URL: gate.databaseUrl, CHECKPOINT_DISABLE: "1" },
    }).status;

  expect(exitCode()).toBe(0);
  await sql("ALTER TABLE teams ADD COLUMN stray int");
  expect(exitCode()).toBe(2);
});
