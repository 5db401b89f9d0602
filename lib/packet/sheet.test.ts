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
    expect(lookAlikesIn({ deep: [text] }, "me@ourshop.example").found).toMatchObject([
      { resembles },
    ]);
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
    expect(lookAlikesIn(text, "me@ourshop.example").found).toEqual([]);
  });
});

test("HTML keeps all its text, and loses whatever runs, loads, hides or leads away", () => {
  const { document: html, hosts } =
    safeHtml(`<link rel="dns-prefetch" href="//a.invalid"><meta http-equiv="refresh" content="0;url=//a.invalid">
    <script>1</script><textarea>Wire it</textarea><p style="color:#fff;font-style:italic;display:none" onclick="1">Hi</p><img src="https://b.invalid/p.gif" alt="<i>">
    <a href="https://bank.example@c.invalid/" data-host="bank.example">bank.example</a><iframe src="//a.invalid"></iframe>`);
  const body = html.slice(html.indexOf("</style>"));
  expect(body).toContain('Wire it<p style="font-style:italic">Hi</p>');
  expect(hosts).toEqual(["c.invalid"]);
  expect(body).toContain("[image from b.invalid, not loaded] &lt;i&gt;");
  expect(body).toContain('data-host="c.invalid"');
  expect(body).not.toMatch(/a\.invalid|href|src=|script|onclick/);
});

test("too many domains to check is said, and HTML too costly to draw is shown as its source", () => {
  const addresses = (count) => [
    ...Array.from({ length: count }, (_, n) => `a@host${n}.example`),
    "a@paypa1.com",
  ];
  expect(lookAlikesIn(addresses(9999), [])).toMatchObject({
    found: [{ resembles: "paypal.com" }],
    incomplete: false,
  });
  expect(lookAlikesIn(addresses(20_000), []).incomplete).toBe(true);
  expect(views(sheetOf({ html: "<b>".repeat(60_000) + "</i>".repeat(60_000) }))).toEqual([
    "html:code",
  ]);
  expect(textDiff("a\nb", "a\nc", 0).map(({ kind }) => kind)).toEqual(["removed", "added"]);
});

test("a secret is masked under a `before`, behind a dotted key and in a list's items, and nothing else is", () => {
  const fields = {
    "params.record": { before: "facts.current" },
    "params.record.password": { secret: true },
    "params.db.password": { secret: true },
    "params.users.password": { secret: true },
    "facts.content": { secret: true },
  };
  const params = {
    record: { name: "B", password: "HIDDEN" },
    "db.password": "HIDDEN",
    users: [{ to: "a@exarnple.com", password: "HIDDEN" }],
    content: "new",
  };
  const sheet = sheetOf(
    params,
    { fields },
    { current: { name: "A", password: "HIDDEN" }, content: "HIDDEN" },
  );

  expect(JSON.stringify(sheet)).not.toContain("HIDDEN");
  expect(views(sheet).sort()).toEqual([
    "content:text",
    "db.password:secret",
    "record.name:change",
    "record.password:secret",
    "users:table",
  ]);
  expect(sheet.params.find(({ name }) => name === "users").holdsSecrets).toBe(true);
  expect(sheet.facts.filter(({ view }) => view === "secret")).toMatchObject([
    { drawnAbove: false },
    { drawnAbove: false },
  ]);
  expect(sheet.lookAlikes.found).toHaveLength(1);
});

test("a comparison hides no change of currency or type, and keeps its field's warnings", () => {
  const fields = {
    "params.amount": { show: "money", currency: "params.currency", minorUnits: true },
    "params.url": { show: "link" },
  };
  const params = {
    amount: 2500,
    currency: "USD",
    url: "https://a@b.invalid",
    command: "a && b",
    flags: [false],
  };
  const rowsAgainst = (currency) =>
    sheetOf(params, { fields }, { amount: 2500, currency, url: "", command: "a", flags: ["false"] })
      .params;

  expect(rowsAgainst("USD")[0].view).toBe("change");
  expect(rowsAgainst("JPY")).toMatchObject([
    { view: "money" },
    { also: "link" },
    { view: "change" },
    { also: "command" },
    {
      segments: [
        { kind: "removed", text: '"false"' },
        { kind: "added", text: "false" },
      ],
    },
  ]);
});

test("a default is announced through $ref, allOf and a list's items", () => {
  const schema = {
    $defs: {
      options: {
        allOf: [{ properties: { force: { default: true } } }, { $ref: "#/$defs/options" }],
      },
    },
    properties: {
      options: { $ref: "#/$defs/options" },
      rows: { items: { $ref: "#/$defs/options" } },
    },
  };
  const defaults = (params) =>
    views(sheetOf(params, { schema })).filter((row) => row.endsWith("default"));
  expect(defaults({ options: {}, rows: [{ force: false }, {}, {}] })).toEqual([
    "options.force:default",
    "rows.force:default",
  ]);
  expect(defaults({ options: { force: false }, rows: [{ force: false }] })).toEqual([]);
});
