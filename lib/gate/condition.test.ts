import { expect, test } from "vitest";
import { evaluate } from "./condition";

test.each([
  ["25.00", "eq", 25, true],
  ["007", "eq", "7", false],
  [false, "eq", false, true],
  ["false", "eq", false, undefined],
  [null, "ne", "a", true],
  [undefined, "ne", "a", undefined],
  [{}, "ne", "a", undefined],
  ["50.000000000000000001", "lte", "50", false],
  ["50.00", "lte", 50, true],
  ["50", "lt", 50, false],
  [0.3, "gt", "0.29999999999999999", true],
  ["1e3", "gte", 1, undefined],
  ["", "lte", 1, undefined],
  ["EUR", "in", ["USD", "EUR"], true],
  ["KWD", "notIn", ["USD", "EUR"], true],
  [5, "notIn", ["USD"], undefined],
  [null, "exists", undefined, true],
  [undefined, "exists", false, true],
  ["A@Example.com", "domain", "example.com", true],
  ["a@notexample.com", "domain", "example.com", false],
  ["b@other.example, a@example.com", "domain", "example.com", undefined],
  ["src/./a.ts", "under", "src", true],
  ["src/../secrets", "under", "src", false],
  ["src-old/a.ts", "under", "src", false],
  ["../a.ts", "under", ".", false],
  ["/etc/passwd", "under", ".", undefined],
  ["report", "matches", "report( -v)?", true],
  ["report && wipe", "matches", "report( -v)?", false],
  [`${"a".repeat(99)}!`, "matches", "(a+)+", false],
])("%j %s %j is %s", (x, op, value, truth) => {
  expect(evaluate({ field: "params.x", op, value }, { params: x === undefined ? {} : { x } })).toBe(
    truth,
  );
});

test.each([
  ["every", [{ n: 1 }, { n: 2 }], true],
  ["every", [{ n: 1 }, {}], undefined],
  ["every", [{ n: 9 }, {}], false],
  ["any", [{ n: 1 }, {}], true],
  ["any", [{ n: 9 }, {}], undefined],
  ["any", "not a list", undefined],
])("%s of %j within another field is %s", (each, rows, truth) => {
  const condition = { field: "params.rows", each, item: "n", op: "lte", other: "facts.most" };
  expect(evaluate(condition, { params: { rows }, facts: { most: 2 } })).toBe(truth);
});

test("a path finds only what is really there", () => {
  const exists = (field) =>
    evaluate({ field, op: "exists" }, { params: { list: [1], text: "abc" } });
  expect(["params.list.length", "params.list.0"].map(exists)).toEqual([true, true]);
  expect(["params.constructor", "params.text.length", "params.list.map"].map(exists)).toEqual([
    false,
    false,
    false,
  ]);
});
