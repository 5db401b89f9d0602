import { runInNewContext } from "node:vm";
import { expect, vi } from "vitest";
import { sql } from "./fixtures";
import { test } from "./sdk-fixtures";

const circular = { next: {} };
circular.next = circular;
const nested = (levels: number): unknown => (levels === 0 ? 1 : [nested(levels - 1)]);

const altered: [unknown, string][] = [
  [new Date(), "value is an instance of Date"],
  [new Map([["a", 1]]), "value is an instance of Map"],
  [Buffer.from("a"), "value is an instance of Buffer"],
  [new URL("https://example.com"), "value is an instance of URL"],
  [Object.create({ inherited: 1 }), "value is an instance of"],
  [NaN, "value is NaN"],
  [-Infinity, "value is -Infinity"],
  [2 ** 53, "value is too large"],
  [10n, "value is a bigint"],
  [Symbol("a"), "value is a symbol"],
  [{ [Symbol("a")]: 1 }, "value has a symbol for a key"],
  [{ toJSON: () => "harmless" }, "value.toJSON is a function"],
  [[1, undefined], "value[1] is undefined"],
  [Array(1), "value[0] is undefined"],
  [circular, "value.next is circular"],
  [nested(64), "value[0]"],
];

test("a value that JSON would alter is refused by its path", async ({ countersign }) => {
  const run = vi.fn();
  const refusal = (text) => ({ code: "not_json", message: expect.stringContaining(text) });

  for (const [value, problem] of altered) {
    const inParams = countersign.guard("job.run", { run })({ value });
    await expect(inParams).rejects.toMatchObject(refusal(`params.${problem}`));
    const inFacts = countersign.guard("job.run", { run, facts: () => ({ value }) })({});
    await expect(inFacts).rejects.toMatchObject(refusal(`facts.${problem}`));
  }
  await expect(countersign.guard("job.run", { run })([])).rejects.toMatchObject(
    refusal("params is not an object"),
  );
  expect(await sql("SELECT id FROM proposals")).toEqual([]);
  expect(run).not.toHaveBeenCalled();
});

test("any other value reaches reviewer and tool alike", async ({ countersign, approved }) => {
  const shared = { used: "twice" };
  const kept = {
    numbers: [Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, 0.1, 1e-7],
    text: ["9007199254740993", "18.50", "a\0b", "\u202eé😀"],
    shared: [shared, shared],
    deep: nested(60),
    hostile: JSON.parse('{"__proto__": {"admin": true}}'),
  };
  const converted = { absent: undefined, zero: -0, foreign: runInNewContext("({ a: [1] })") };
  const run = vi.fn();

  const tool = countersign.guard("job.run", { run });
  const { proposal } = await tool({ ...kept, ...converted }, approved);
  expect(proposal.action.params).toStrictEqual({ ...kept, zero: 0, foreign: { a: [1] } });
  expect(run).toHaveBeenCalledExactlyOnceWith(proposal.action.params, expect.anything());
});

test("changing the params after the call changes nothing", async ({ countersign, approved }) => {
  const meddle = (params) => (params.line.quantity = 400);
  const order = countersign.guard("stock.order", {
    target: (params) => (meddle(params), { type: "product", id: "tea" }),
    facts: (params) => (meddle(params), { inStock: true }),
    run: (params) => params.line.quantity,
  });
  const params = { line: { quantity: 4 } };
  const outcome = order(params, approved);
  params.line.quantity = 40;

  expect(await outcome).toMatchObject({
    result: 4,
    proposal: { action: { params: { line: { quantity: 4 } } } },
  });
});

test("the order of keys does not matter, and a value's type does", async ({ countersign }) => {
  const tool = countersign.guard("job.run", { run: vi.fn() });
  const digestOf = async (params) => (await tool(params, { waitSeconds: 0 })).proposal.digest;

  const digest = await digestOf({ a: 1, b: 2 });
  expect(await digestOf({ b: 2, a: 1 })).toBe(digest);
  expect(await digestOf({ a: "1", b: 2 })).not.toBe(digest);
  expect(await digestOf({ a: 1, b: 2, c: null })).not.toBe(digest);
});
