import { expect, test } from "vitest";
import { piecesOf } from "./hidden-characters";

const shown = (text) =>
  piecesOf(text)
    .map((piece) => (typeof piece === "string" ? piece : `[${piece.mark}]`))
    .join("");

test.each([
  ["invoice\u202Efdp.exe", "invoice[U+202E]fdp.exe"],
  ["pay\u200Bpal", "pay[U+200B]pal"],
  ["a\u200Db", "a[U+200D]b"],
  ["hi\u{E0041}\u{E0042}", "hi[U+E0041][U+E0042]"],
  ["😀\uFE0F\uFE0F", "😀\uFE0F[U+FE0F]"],
  [`a${"\u200B".repeat(5000)}`, "a[U+200B × 5000]"],
  ["safe\rrm", "safe[U+000D]rm"],
  ["\u001B[2J\u3164\u00A0", "[U+001B][2J[U+3164][U+00A0]"],
  [`a${"\n".repeat(300)}  b`, "a\n[299 blank lines]\n  b"],
  [`a${" ".repeat(500)}b`, "a[500 spaces]b"],
])("marks what the eye would miss in %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each([
  "مرحبا بالعالم",
  "שלום עולם",
  "می\u200Cخواهم",
  "👩‍👩‍👧 👍🏽 ❤️ 1️⃣ 🇫🇷 🏴󠁧󠁢󠁳󠁣󠁴󠁿",
  "one\r\ntwo\n\n\tthree",
])("leaves %j as it is", (text) => {
  expect(piecesOf(text)).toEqual([text]);
});
