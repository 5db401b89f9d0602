import { hash, verify } from "@node-rs/argon2";
import { z } from "zod";

export const longestPassword = 1024;

export const newPassword = z
  .string()
  .min(8, "Use at least 8 characters")
  .max(longestPassword, "Use at most 1,024 characters");

/** Argon2id with 19 MiB and two passes. Keyboards differ in how they compose accented letters. */
export function hashPassword(password: string): Promise<string> {
  return hash(password.normalize("NFKC"), { memoryCost: 19_456, timeCost: 2 });
}

/** Takes as long without a hash as with one, so the time does not tell who has an account. */
export async function passwordMatches(stored: string | null, password: string): Promise<boolean> {
  if (stored) return verify(stored, password.normalize("NFKC"));
  await hashPassword(password);
  return false;
}
