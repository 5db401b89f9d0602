import { createHash } from "node:crypto";
import type { Target } from "../protocol.js";

const longestId = 300;

/**
 * Names a command or a search by its text and its folder together. With no target, the folder
 * would count as what the action is about, and one rejection would block everything in it.
 */
export function targetInFolder(type: string, text: string, folder: string): Target {
  const id = `${text} in ${folder}`;
  if (id.length <= longestId) return { type, id };
  // The cut must not leave half of a surrogate pair.
  const start = id.slice(0, longestId).replace(/\p{Cs}$/u, "");
  return { type, id: `${start}… ${createHash("sha256").update(id).digest("hex").slice(0, 16)}` };
}
