import { expect, test } from "vitest";
import { describeError } from "./log";

test.each([
  ["as it was thrown", (said: string) => said],
  ["after a library has shortened it", () => "Failed"],
  ["after a library has emptied it", () => ""],
])("an error's message stays out of the log %s", (_, rewrite) => {
  const error = new Error('Cannot store "zebra"\nin the row "zebra"');
  expect(error.stack).toContain("zebra");
  error.message = rewrite(error.message);

  expect(JSON.stringify(describeError(error))).not.toContain("zebra");
  expect(describeError(error).frames).toMatch(/^at .*log\.test\.ts/);
});
