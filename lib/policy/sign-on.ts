import type { Assertion } from "@/lib/people/sign-on/claims";
import { admitIdentity, type Visit } from "@/lib/people/sign-on/identities";
import { refusal } from "@/lib/people/sign-on/refusals";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";

/** Returns the new session's token, once open proposals show what their groups or email changed. */
export async function signInWithProvider(assertion: Assertion, visit: Visit = {}): Promise<string> {
  const { token, accessChanged } = await admitIdentity(assertion, visit);
  if (accessChanged) await catchUpUnused();
  if (!token) throw refusal("no_role");
  return token;
}
