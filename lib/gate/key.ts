import { hash } from "node:crypto";
import { canonical } from "./json";

/** A short, storable name for a list of values, which does not spell them out. */
export function keyOf(...parts: unknown[]): string {
  return hash("sha256", canonical(parts), "base64url");
}
