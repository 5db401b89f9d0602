import type { JsonObject } from "../../json.js";
import { textAt } from "./event.js";

/** Claude Code edits text in this form, and restores a file's line endings when it writes. */
export const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** It also lets straight quotes stand for curly ones, which a model may be unable to write. */
const straightened = (text: string): string => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

/** The text as a call of the Edit tool would leave it. */
export function applyEdit(text: string, input: JsonObject): string {
  const wanted = withLf(textAt(input, "old_string"));
  const replacement = withLf(textAt(input, "new_string"));
  if (wanted === "") {
    if (text.trim() === "") return replacement;
    throw new Error("old_string is empty, and the file is not. Give the text to replace.");
  }
  const at = text.includes(wanted)
    ? text.indexOf(wanted)
    : straightened(text).indexOf(straightened(wanted));
  if (at < 0) throw new Error("old_string is not in the file. Read the file again.");

  const parts = text.split(text.slice(at, at + wanted.length));
  if (parts.length === 2 || input.replace_all === true) return parts.join(replacement);
  throw new Error(
    `old_string is in the file ${parts.length - 1} times. Give more of it, or set replace_all.`,
  );
}
