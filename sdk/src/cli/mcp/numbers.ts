import { randomUUID } from "node:crypto";
import type { Json } from "../../json.js";

// JSON.parse rounds a 19-digit id, and Node 20 shows a reviver no source text. So inside the proxy
// such a number is a string that begins with this mark, which never leaves the process.
const mark = `number-${randomUUID()}:`;
const marked = new RegExp(`"${mark}([^"]+)"`, "g");

const mayBeInexact = /\d[\d.]{15}|\d[eE][+-]?\d\d/;
const token = /\\.|"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

function significantDigits(literal: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(literal.replace(/\.|e.*/gi, ""))?.[0] ?? "";
}

function isExact(literal: string): boolean {
  const value = Number(literal);
  return (
    Math.abs(value) <= Number.MAX_SAFE_INTEGER &&
    significantDigits(String(value)) === significantDigits(literal)
  );
}

/** Makes JSON text safe to parse. */
export function protectNumbers(text: string): string {
  if (!mayBeInexact.test(text)) return text;
  let inString = false;
  return text.replace(token, (found) => {
    if (found === '"') inString = !inString;
    else if (!inString && !isExact(found)) return `"${mark}${found}"`;
    return found;
  });
}

export function restoreNumbers(text: string): string {
  return text.replace(marked, "$1");
}

export function isProtected(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(mark);
}

/** A copy for the record, in which each protected number is a string of its digits. */
export function withDigits<Value extends Json>(value: Value): Value {
  return JSON.parse(JSON.stringify(value).replace(marked, '"$1"')) as Value;
}

/** A reviewer would see such a number rounded, so no proposal may hold one. */
export function requireExact(value: Json, path: string): void {
  if (isProtected(value)) {
    const digits = value.slice(mark.length, mark.length + 100);
    throw new Error(`${path} is ${digits}, which a number cannot hold exactly. Use a string.`);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) requireExact(inner, `${path}.${key}`);
}
