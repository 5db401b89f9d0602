import { createHash } from "node:crypto";
import { exactObject, type Json } from "../json.js";
import type { ActionRequest } from "../protocol.js";

/** RFC 8785. It builds text, since an object would put keys like "10" in an order of its own. */
function canonical(value: Json): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, part]) => `${JSON.stringify(key)}:${canonical(part)}`).join()}}`;
}

/** What a token binds. Undefined for a value that JSON cannot carry, which no token can name. */
export function actionDigest({
  type,
  environment,
  target,
  params,
}: ActionRequest): string | undefined {
  try {
    const action = exactObject({ type, environment, target, params }, "action");
    return createHash("sha256").update(canonical(action)).digest("base64url");
  } catch {
    return undefined;
  }
}
