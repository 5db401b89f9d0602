import canonicalize from "canonicalize";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The RFC 8785 form: one text for one value, whatever the order of its keys. */
export function canonical(value: unknown): string {
  return canonicalize(value) ?? "null";
}
