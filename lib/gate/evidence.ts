import { createHmac } from "node:crypto";
import type { Evidence } from "./content";
import { canonical } from "./json";

/**
 * What stands for restricted evidence before those who may not open it. `salt` is that of the
 * stored claims, and must stay from them: with it, a guess could be checked against the hash.
 */
export function evidenceFingerprint(evidence: Evidence, salt: string): string {
  return createHmac("sha256", salt).update(canonical(evidence)).digest("hex");
}
