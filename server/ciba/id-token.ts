import { actedFor } from "@/lib/gate/routing";
import type { Snapshot } from "@/lib/gate/snapshot";
import { signJwt } from "@/lib/platform/signing-keys";
import { actionTokenSeconds } from "@/lib/proposals/action-token";

/** It names the person in `login_hint` only if they themselves approved, and otherwise the grant. */
export function idToken(s: Snapshot): Promise<string> {
  const person = actedFor(s);
  const subject =
    person && s.proposal.approvals.includes(person.id)
      ? { sub: person.id, email: person.email }
      : { sub: `grant:${s.proposal.id}` };
  const iat = Math.floor(s.now.getTime() / 1000);
  return signJwt({ ...subject, aud: s.agent.name, iat, exp: iat + actionTokenSeconds }, "JWT");
}
