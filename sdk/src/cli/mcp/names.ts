import { digest } from "../../digest.js";
import type { Json } from "../../json.js";
import { withDigits } from "./numbers.js";

/** With no dot, so that `mcp.SERVER.*` in a rule means one server. */
export const serverName = /^[\w-]{1,32}$/;

export const fingerprint = (value: Json): string => digest(withDigits(value)).slice(0, 16);

function slug(name: string, longest: number): string {
  const words = name.normalize("NFKD").replace(/\p{M}/gu, "").match(/\w+/g) ?? [];
  return words.join("-").slice(0, longest);
}

export function nameOfServer(given = "server"): string {
  if (serverName.test(given)) return given;
  const losesOnlySigns = /^[ -~]{1,32}$/.test(given);
  return (
    (losesOnlySigns && slug(given, 32)) || `${slug(given, 15) || "server"}-${fingerprint(given)}`
  );
}

/** No two tools share a type, or a rule for one would allow the other. */
export function typeOf(server: string, tool: string): string {
  const isUsable = /^[\w.:/-]{1,128}$/.test(tool);
  return `mcp.${server}.${isUsable ? tool : `${slug(tool, 100)}@${fingerprint(tool)}`}`;
}
