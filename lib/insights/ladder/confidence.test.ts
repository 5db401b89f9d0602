import { expect, test } from "vitest";
import { leastClean, runsToGo } from "./confidence";

test("with no bad run, the bound is the share at which that would happen one time in twenty", () => {
  for (const runs of [1, 10, 59, 500])
    expect(leastClean(runs, runs)).toBeCloseTo(0.05 ** (1 / runs), 7);
});

test("with bad runs, it solves the binomial sum", () => {
  const p = leastClean(18, 20);
  expect(p ** 20 + 20 * p ** 19 * (1 - p) + 190 * p ** 18 * (1 - p) ** 2).toBeCloseTo(0.05, 6);
  expect(leastClean(1, 500)).toBeCloseTo(1 - 0.95 ** (1 / 500), 7);
  expect([leastClean(0, 0), leastClean(0, 9)]).toEqual([0, 0]);
});

test("95% takes 59 clean runs, 93 runs with one bad, and is out of reach after many", () => {
  const toGo = (clean, runs) => runsToGo(clean, runs, 0.95, 500);
  expect([toGo(0, 0), toGo(58, 58), toGo(59, 59), toGo(0, 1)]).toEqual([59, 1, 0, 92]);
  expect(toGo(0, 100)).toBeUndefined();
});
