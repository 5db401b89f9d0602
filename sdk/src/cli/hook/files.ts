import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { digest } from "../../digest.js";
import type { Json, JsonObject } from "../../json.js";
import type { Target } from "../../protocol.js";
import { withLf } from "./apply-edit.js";
import { realPath } from "./paths.js";
import type { Places } from "./places.js";

/** Both are null when there is no such file. */
export interface TextFile {
  text: string | null;
  sha256: string | null;
}

/** By where the path leads, so that a link is no way round a rejection, nor hides the real file. */
export const fileTarget = (path: string): Target => ({ type: "file", id: realPath(path) });

/** With these among the facts, turning a link to another file makes an approval stale. */
export function whereabouts(path: string, places: Places): JsonObject {
  return { realPath: realPath(path), reach: places.reachOf(path) };
}

/** A file's present text, which will go on the record for a reviewer to read. */
export function readShowable(path: string, mostMiB: number, places: Places): TextFile {
  if (places.touchesSecrets(path)) {
    throw new Error(`${path} is Countersign's own, and may hold its secrets. Leave it alone.`);
  }
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { text: null, sha256: null };
  // Reading a pipe or a device might never end.
  const bytes = stats.isFile() && stats.size <= mostMiB * 2 ** 20 && readFileSync(path);
  if (!bytes || !isUtf8(bytes)) {
    throw new Error(
      `${path} is not a UTF-8 text file of up to ${mostMiB} MiB, so a reviewer cannot be shown ` +
        "the change. Make it with a command instead.",
    );
  }
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  return { text: new TextDecoder().decode(bytes), sha256 };
}

/** What it takes to tell later, from the file, whether a write happened. */
export interface Write {
  path: string;
  /** The file's SHA-256 when the write was granted. */
  before: Json | undefined;
  /** The `textHash` of what it is to hold, if that is known in full. */
  after?: string;
}

/** Claude Code may keep a file's own line endings. */
export const textHash = (text: string): string => digest(withLf(text));
