import { expect, test } from "vitest";
import { withoutEchoes } from "./echoes";

const type = { type: "keys.set", fields: { "params.keys": { secret: true } } };
const shown = (keys, outcome) => withoutEchoes(type, [{ params: { keys, name: "main" } }], outcome);

test("each item's result is masked, and a mark is not searched again", () => {
  const items = [{ status: "failed", result: "main refused a/b c, as a%2Fb+c" }];
  expect(shown(["a/b c", "cret"], { items }).items).toEqual([
    { status: "failed", result: "main refused (secret), as (secret)" },
  ]);
});

test.for([
  [100, "Done"],
  [101, "(secret)"],
])("with %i secrets, a result that repeats none is shown as %s", ([length, result]) => {
  const keys = Array.from({ length }, (_, index) => `key-${index}`);
  expect(shown(keys, { result: "Done" })).toEqual({ result });
});
