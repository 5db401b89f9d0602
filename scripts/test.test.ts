import { expect, test } from "vitest";
import { judge } from "./test.mjs";

test.for([
  { run: "a clean run", exitCode: 0, passed: 5, failed: 0, counted: 0 },
  { run: "a run with failures", exitCode: 1, passed: 5, failed: 2, counted: 2 },
  { run: "a run that could not load a file", exitCode: 1, passed: 5, failed: 0, counted: 1 },
  { run: "a run of nothing", exitCode: 0, passed: 0, failed: 0, counted: 1 },
])("$run counts as $counted failed", ({ exitCode, passed, failed, counted }) => {
  expect(judge(exitCode, { passed, failed, skipped: 0 })).toMatchObject({
    passed,
    failed: counted,
  });
});

test("a runner that left no report has failed", () => {
  expect(judge(0).failed).toBe(1);
});
