import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../error.js";
import { realPath } from "./paths.js";

/** Changes a JSON file all at once or not at all, keeping its layout, its mode and links to it. */
export function changeJson(path: string, change: (value: unknown) => unknown): void {
  const file = realPath(path);
  const exists = existsSync(file);
  let text: string, changed: unknown;
  try {
    text = exists ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)) : "";
    const value: unknown = text.trim() ? JSON.parse(text) : {};
    changed = change(value);
    if (JSON.stringify(changed) === JSON.stringify(value)) return;
  } catch (cause) {
    const problem = `${path} cannot be read as settings (${messageOf(cause)})`;
    throw new Error(`${problem}. It was left as it is: correct it, and try again.`, { cause });
  }

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
  const lines = `${JSON.stringify(changed, null, indent)}\n`;
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines, {
    mode: exists ? statSync(file).mode : undefined,
  });
  renameSync(draft, file);
}
