import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { Fault } from "./fault";
import { runtime } from "./runtime";

const cipher = "aes-256-gcm";
const [ivBytes, tagBytes] = [12, 16];

/** A key of its own for each purpose, so that what was made for one is useless for another. */
export function keyFor(purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", runtime().config.secret, "countersign", purpose, 32));
}

/** Encrypts a credential that Countersign must be able to use again. */
export function seal(purpose: string, text: string): string {
  const iv = randomBytes(ivBytes);
  const sealer = createCipheriv(cipher, keyFor(purpose), iv);
  const body = Buffer.concat([sealer.update(text), sealer.final()]);
  return Buffer.concat([iv, sealer.getAuthTag(), body]).toString("base64url");
}

export function unseal(purpose: string, sealed: string): string {
  const bytes = Buffer.from(sealed, "base64url");
  try {
    const opener = createDecipheriv(cipher, keyFor(purpose), bytes.subarray(0, ivBytes));
    opener.setAuthTag(bytes.subarray(ivBytes, ivBytes + tagBytes));
    return Buffer.concat([
      opener.update(bytes.subarray(ivBytes + tagBytes)),
      opener.final(),
    ]).toString();
  } catch {
    throw new Fault(
      "unavailable",
      "A stored credential cannot be read, because COUNTERSIGN_SECRET has changed. Restore that secret, or enter the credential again.",
    );
  }
}
