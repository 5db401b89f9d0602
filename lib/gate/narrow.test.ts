import fc from "fast-check";
import { expect, test } from "vitest";
import { narrowed, whyNotLess } from "./narrow";

const type = {
  type: "t",
  fields: { "params.amount": { narrow: "lower" }, "params.to": { narrow: "subset" } },
} as const;

const cents = fc.integer({ min: -300, max: 300 });
const amount = fc.oneof(
  cents.map((n) => (n / 100).toFixed(2)),
  cents,
  fc.constantFrom("1e-3", null, "", [1]),
);
const list = fc.array(fc.constantFrom("a", "b", "c", 1, "1", { id: 1 }), { maxLength: 4 });
const params = fc.record({ amount, to: list, order: fc.nat(1) });

/** The meaning of "less", said a second time and in other terms. */
function expectLess(before, after) {
  expect(after).not.toEqual(before);
  expect({ ...after, amount: 0, to: 0 }).toEqual({ ...before, amount: 0, to: 0 });
  if (JSON.stringify(after.amount) !== JSON.stringify(before.amount)) {
    expect(typeof after.amount).toBe(typeof before.amount);
    expect(Number(after.amount)).toBeGreaterThan(0);
    expect(Number(after.amount)).toBeLessThan(Number(before.amount));
  }
  const count = (items, item) =>
    items.filter((other) => JSON.stringify(other) === JSON.stringify(item)).length;
  for (const item of after.to)
    expect(count(after.to, item)).toBeLessThanOrEqual(count(before.to, item));
  expect(after.to.length > 0).toBe(before.to.length > 0);
}

test("whatever the proof accepts is never wider", () => {
  let accepted = 0;
  const change = fc.oneof(
    fc.record({ amount }),
    fc.record({ to: list }),
    fc.record({ amount, to: list, order: fc.nat(1), extra: amount }, { requiredKeys: [] }),
  );
  fc.assert(
    fc.property(params, change, (before, changed) => {
      const after = { ...before, ...changed };
      if (whyNotLess(type, { params: before }, { params: after })) return;
      accepted++;
      expectLess(before, after);
    }),
    { seed: 3, numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(200);
});

test("whatever a reviewer types, an accepted narrowing is never wider", () => {
  let accepted = 0;
  const path = fc.constantFrom(
    "params.amount",
    "params.amount",
    "params.to",
    "params.to",
    "params.order",
    "params.to.length",
    "facts.amount",
  );
  const request = fc.record({
    lower: fc.dictionary(path, fc.oneof(amount.map(String), fc.string()), { maxKeys: 1 }),
    keep: fc.dictionary(path, fc.array(fc.integer({ min: -1, max: 4 })), { maxKeys: 1 }),
  });
  fc.assert(
    fc.property(params, request, (before, asked) => {
      const offer = { type: "t", environment: "e", params: before, facts: { amount: 5 } };
      const result = narrowed(type, offer, asked);
      if ("problem" in result) return;
      accepted++;
      expectLess(before, result.params);
    }),
    { seed: 4, numRuns: 10_000 },
  );
  expect(accepted).toBeGreaterThan(200);
});
