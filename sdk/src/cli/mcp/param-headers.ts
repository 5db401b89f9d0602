import type { Json } from "../../json.js";
import { fieldsOf } from "./wire.js";

/** The arguments that a tool's schema wants repeated as HTTP headers, with `x-mcp-header`. */
export function paramHeaders(
  schema: Json | undefined,
  value: Json | undefined,
): Record<string, string> {
  const { properties, "x-mcp-header": name } = fieldsOf(schema);
  if (value === undefined) return {};
  if (typeof value !== "object") {
    return typeof name === "string" ? { [`Mcp-Param-${name}`]: headerValue(String(value)) } : {};
  }
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).flatMap(([key, inner]) =>
      Object.entries(paramHeaders(fieldsOf(properties)[key], inner)),
    ),
  );
}

function headerValue(text: string): string {
  const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith("=?base64?");
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
