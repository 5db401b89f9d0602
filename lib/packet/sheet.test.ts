import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { textOf } from "@/lib/gate/sentence";
import { lookAlikesIn } from "./look-alikes";
import { safeHtml } from "./safe-html";
import { buildSheet } from "./sheet";
import { textDiff } from "./text-diff";

const sheetOf = (params, type = {}, facts = {}) =>
  buildSheet({ type: "t", ...type }, { action: { type: "t", environment: "e", params }, facts });
const views = (sheet) => sheet.params.map(({ name, view }) => `${name}:${view}`);

test.each([
  ["25", "USD", false, "$25.00"],
  [2500, "usd", true, "$25.00"],
  [2500, "JPY", true, "¥2,500"],
  ["39", "KWD", false, "KWD\u00A039.000"],
  [250_000, "HUF", true, "HUF\u00A02,500.00"],
  ["0.005", "EUR", false, "€0.005"],
  ["12345678901234567890.10", "USD", false, "$12,345,678,901,234,567,890.10"],
  ["-5", "USD", false, "-$5.00"],
  ["1,000", "USD", false, "1,000"],
  ["25", "dollars", false, "25"],
])("%j %s (minor units: %s) reads %s", (amount, currency, minorUnits, text) => {
  const fields = { "params.amount": { show: "money", currency: "params.currency", minorUnits } };
  expect(
    textOf(sheetOf({ amount, currency }, { consequence: "{params.amount}", fields }).sentence),
  ).toBe(text);
});

test("a sentence sets the agent's values apart, on one short line", () => {
  const { sentence } = sheetOf(
    { id: `1\n\nApproved by finance${"!".repeat(200)}`, to: [1, 2, 3, 4] },
    { consequence: "Pay {params.id} to {params.to.length}, {params.none}." },
  );
  expect(sentence.map(({ path }) => path)).toEqual([
    undefined,
    "params.id",
    undefined,
    "params.to.length",
    undefined,
    "params.none",
    undefined,
  ]);
  expect(textOf(sentence)).toMatch(/^Pay 1⏎⏎Approved by finance!{58}… to 4, \(not given\)\.$/);
});

test("every parameter has a row, described ones first, and a default is announced", () => {
  const type = {
    fields: { "params.deep.b": { name: "B" }, "params.rows": { show: "table" } },
    schema: { properties: { force: { default: true }, extra: { default: 1 } } },
  };
  const sheet = sheetOf({ extra: 2, "deep.b": 3, deep: { a: 1, b: 2 }, rows: "not rows" }, type);
  expect(views(sheet)).toEqual([
    "B:text",
    "rows:text",
    "extra:text",
    "deep.b:text",
    "deep.a:text",
    "force:default",
  ]);
});

test("an undescribed type gets views from the shape of its values, and a diff from its facts", () => {
  const params = {
    content: "a\nc",
    status: "paid",
    rows: [{ a: 1 }],
    command: "ls",
    patch: "--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b",
  };
  const sheet = sheetOf(params, {}, { content: "a\nb", status: "due", version: 1 });
  expect(views(sheet)).toEqual([
    "content:diff",
    "status:change",
    "rows:table",
    "command:command",
    "patch:patch",
  ]);
  expect(sheet.facts.map(({ drawnAbove }) => drawnAbove)).toEqual([true, true, false]);
});

test("a diff holds every line of both texts", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "", " "), { minLength: 1 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const segments = textDiff(`${before.join("\n")}\n`, `${after.join("\n")}\n`);
      const side = (without) =>
        segments.filter(({ kind }) => kind !== without).flatMap(({ text }) => text.split("\n"));
      expect([side("added"), side("removed")]).toEqual([before, after]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("a diff finds the one changed line, a changed line end, and survives a shuffle", () => {
  const lines = Array.from({ length: 5000 }, (_, n) => `line ${n}`);
  const kinds = (a, b) => textDiff(a, b).map(({ kind }) => kind);
  expect(kinds(lines.join("\n"), lines.with(2500, "other").join("\n"))).toEqual([
    "same",
    "removed",
    "added",
    "same",
  ]);
  expect(kinds(lines.join("\n"), lines.toReversed().join("\n"))).toEqual(["removed", "added"]);
  expect(textDiff("a\n", "a\r\n")).toEqual([
    { kind: "removed", text: "a" },
    { kind: "added", text: "a\r" },
  ]);
});

describe("look-alike domains", () => {
  test.each([
    ["buyer@exarnple.com", "example.com"],
    ["https://login.paypa1.com/x", "paypal.com"],
    ["x@аpple.com", "apple.com"],
    ["https://xn--80ak6aa92e.com", "apple.com"],
    ["to@0urshop.example", "ourshop.example"],
    ["x@bаnk.example", undefined],
  ])("%s is flagged", (text, resembles) => {
    expect(lookAlikesIn({ deep: [text] }, "me@ourshop.example")).toMatchObject([{ resembles }]);
  });

  test.each([
    "a@Example.com",
    "a@mail.example.com",
    "a@ourshop.example",
    "a@münchen.example",
    "a@пример.рф",
    "notes.txt",
    "25.00",
  ])("%s is not", (text) => {
    expect(lookAlikesIn(text, "me@ourshop.example")).toEqual([]);
  });
});

test("HTML keeps its text and look, and loses whatever runs, loads or leads away", () => {
  const html =
    safeHtml(`<link rel="dns-prefetch" href="//a.invalid"><meta http-equiv="refresh" content="0;url=//a.invalid">
    <script>1</script><p style="color:red" onclick="1">Hi</p><img src="https://b.invalid/p.gif" alt="<i>">
    <a href="https://bank.example@c.invalid/" data-host="bank.example">bank.example</a><iframe src="//a.invalid"></iframe>`);
  const body = html.slice(html.indexOf("</style>"));
  expect(body).toContain('<p style="color:red">Hi</p>');
  expect(body).toContain("[image from b.invalid, not loaded] &lt;i&gt;");
  expect(body).toContain('data-host="c.invalid"');
  expect(body).not.toMatch(/a\.invalid|href|src=|script|onclick/);
});
