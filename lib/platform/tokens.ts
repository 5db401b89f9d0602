import { hash, randomBytes } from "node:crypto";

/** Tokens are 256 random bits, so a fast hash keeps them as safe as a slow one would. */
export function hashToken(token: string): string {
  return hash("sha256", token, "base64url");
}

/** A secret to show once, and the hash to store. */
export function newToken(prefix = ""): { token: string; tokenHash: string } {
  const token = prefix + randomBytes(32).toString("base64url");
  return { token, tokenHash: hashToken(token) };
}
