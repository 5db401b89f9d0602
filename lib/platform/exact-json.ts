import { isUtf8 } from "node:buffer";
import { Fault } from "./fault";

export const deepestLevel = 64;
export const longestList = 10_000;

/** A place where JSON text says something that would not survive being parsed and stored. */
export interface Flaw {
  path: (string | number)[];
  problem: string;
}

/** Where the scan is inside one object or list. */
type Frame =
  { keys: Set<string>; at: string; wantsKey: boolean } | { keys?: undefined; at: number };

const numberAt = /-?\d[\d.eE+-]*/y;

/** A number's digits and scale, so that 18.50 and 1.85e1 compare equal. */
function decimal(literal: string): string {
  const [mantissa = "", exponent = "0"] = literal.replace(/^-/, "").split(/e/i);
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return "0";
  let last = digits.length;
  while (digits[last - 1] === "0") last--;
  return `${digits.slice(first, last)}e${Number(exponent) + whole.length - first}`;
}

function isExact(literal: string): boolean {
  const value = Number(literal);
  const printed = String(value);
  if (printed === literal) return true;
  // A long run of digits may be an id, which must not come back as 1e+21.
  return (
    !/^-?\d{22}/.test(literal) && Number.isFinite(value) && decimal(printed) === decimal(literal)
  );
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); ; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}

/**
 * The flaws in text that `JSON.parse` has accepted. That function rounds numbers and keeps the
 * last of a repeated key without a word, and on Node.js 20 it shows a reviver no source text.
 */
export function* flawsIn(text: string): Generator<Flaw> {
  const frames: Frame[] = [];
  const flaw = (problem: string, depth = deepestLevel): Flaw => ({
    path: frames.slice(0, Math.min(depth, deepestLevel)).map(({ at }) => at),
    problem,
  });
  for (let index = 0; index < text.length;) {
    const character = text.charAt(index);
    const frame = frames[frames.length - 1];
    if (character === '"') {
      const literal = text.slice(index, (index = endOfString(text, index)));
      const isKey = frame?.keys && frame.wantsKey;
      if (!isKey && !literal.includes("\\u")) continue;
      const value = JSON.parse(literal) as string;
      if (isKey) Object.assign(frame, { at: value, wantsKey: false });
      if (!value.isWellFormed()) yield flaw("has half of a surrogate pair. Send valid Unicode");
      if (isKey && frame.keys.has(value)) yield flaw("appears twice. Send each key once");
      if (isKey) frame.keys.add(value);
    } else if (character === "-" || (character >= "0" && character <= "9")) {
      numberAt.lastIndex = index;
      numberAt.test(text);
      if (!isExact(text.slice(index, (index = numberAt.lastIndex)))) {
        yield flaw("is a number that a double cannot hold exactly. Send it as a string");
      }
    } else {
      index++;
      if (character === "{" || character === "[") {
        if (frames.length === deepestLevel) {
          yield flaw(`is nested more than ${deepestLevel} levels deep. Flatten it`, 3);
        }
        frames.push(character === "{" ? { keys: new Set(), at: "", wantsKey: true } : { at: 0 });
      } else if (character === "}" || character === "]") {
        frames.pop();
      } else if (character === "," && frame) {
        if (frame.keys) frame.wantsKey = true;
        else if (++frame.at === longestList) {
          yield flaw("has more than 10,000 items. Split the batch", frames.length - 1);
        }
      }
    }
  }
}

export function describeFlaw({ path, problem }: Flaw): string {
  return `${path.join(".").slice(0, 200).toWellFormed() || "The body"} ${problem}.`;
}

const utf8 = new TextDecoder();

export function decodeJson(bytes: Uint8Array): { value: unknown; text: string } {
  try {
    const text = utf8.decode(bytes);
    return { value: JSON.parse(text), text };
  } catch (error) {
    const cause = (error as Error).message.toWellFormed();
    throw new Fault("invalid_json", `The body is not JSON: ${cause}`);
  }
}

/** The value exactly as it was sent, or a fault that names the field. */
export function parseExactly(bytes: Uint8Array): unknown {
  if (!isUtf8(bytes)) throw new Fault("invalid_json", "The body is not UTF-8. Send it in that.");
  const { value, text } = decodeJson(bytes);
  const [flaw] = flawsIn(text);
  if (flaw) throw new Fault("invalid_input", describeFlaw(flaw));
  return value;
}

/** Valid JSON text, with each number that a double would change put in quotes. */
export function withLongNumbersQuoted(text: string): string {
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    token.startsWith('"') || isExact(token) ? token : `"${token}"`,
  );
}
