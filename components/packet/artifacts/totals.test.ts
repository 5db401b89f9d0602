import { expect, test } from "vitest";
import { describeTotal } from "./totals";

test.each([
  [[{ n: "0.10" }, { n: 0.2, currency: "usd" }], "$0.30 in total"],
  [[{ n: 500 }, { n: -499 }], "$1.00 in total, net of 1 negative"],
  [[{ n: 1 }, { n: "1,000" }], "no total, since some n is not a number"],
  [[{ n: 1 }, { n: 1, currency: "KWD" }], "no total, since the currencies differ"],
])("%j adds up to: %s", (rows, text) => {
  expect(describeTotal(rows, { total: "n", currency: "USD" }, {})).toBe(text);
});
