import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvLine } from "./csv";

const cellOf = (value: unknown) => parse(csvLine(["first", value, "last"]))[0][1];

test.each([
  ...["=1+1", "+1", "-1+2", "@SUM(A1)", "\t1", "＝1+1", "'quoted"],
  ...["00123", "1234567890123456789", "1e5", "3-4", "18.50", "12:30", "MARCH1", "1-Feb", "true"],
])("%j is kept as text", (text) => expect(cellOf(text)).toBe(`'${text}`));

test.each([
  "1234",
  "order-0012",
  'Say "hi", twice\r\nor not',
  "Zoë 東京",
  "2026-03-31T14:30:00.000Z",
])("%j is left as it is", (text) => expect(cellOf(text)).toBe(text));

test("no cell starts a formula, even where semicolons or tabs divide cells", () => {
  const hostile = fc.string({ unit: fc.constantFrom(...'=+-@;,"\t\r\n a1'), maxLength: 12 });
  fc.assert(
    fc.property(hostile, (text) => {
      const line = csvLine(["first", text, { text }]);
      expect(parse(line)).toMatchObject([{ length: 3 }]);
      for (const cell of parse(line)[0]) expect(cell).not.toMatch(/^\s*[=+@-]/);
      for (const cell of line.split(/[;\t\r\n]/)) expect(cell).not.toMatch(/^[ "]*[=+@-]/);
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test("a cell too long for a spreadsheet is cut, and says so", () => {
  expect(cellOf("a".repeat(32_000))).toHaveLength(32_000);
  for (const value of ["a".repeat(32_001), { text: ";=".repeat(15_000) }]) {
    expect(cellOf(value)).toMatch(/^\(cut short/);
    expect(cellOf(value).length).toBeLessThan(32_767);
  }
});
