import { later, minute } from "./clocks";
import type { Proof, Statement, Terms } from "./proof";
import { canonical } from "./json";
import type { Proposal } from "./proposal";
import type { Route } from "./route";
import { routesOf } from "./routing";
import type { Snapshot } from "./snapshot";
import { applied, refuse, type Change, type Verdict } from "./verdict";

/** What a person has shown of who they are. A passkey's signature has already been checked. */
export interface Credentials {
  hasPasskey: boolean;
  proof?: Proof;
}

/** `toSign` comes with a refusal that a passkey's signature over those terms would lift. */
export type SteppedVerdict = Verdict & { toSign?: Terms };

const challengeSeconds = 5 * minute;

export const wrongStatement =
  "That passkey confirmation was for something else, or is over five minutes old. Confirm again.";

/** The least proof that an approval takes under these routes. The strictest of them decides. */
export function leastProofUnder(routes: Route[]): Proof["kind"] | undefined {
  const stepped = routes.filter(({ stepUp }) => stepUp);
  if (stepped.length === 0) return undefined;
  return stepped.every(({ allowFreshSignIn }) => allowFreshSignIn) ? "sign_in" : "passkey";
}

/** The approvers whose proof is enough for today's routes. */
export function provenApprovers(s: Snapshot): Snapshot["approvers"] {
  const least = s.approvers.length > 0 && leastProofUnder(routesOf(s));
  if (!least) return s.approvers;
  return s.approvers.filter(({ id }) => {
    const given = s.proposal.proofs[id];
    return given !== undefined && (given !== "sign_in" || least === "sign_in");
  });
}

/** Whether a statement says exactly these terms, and is still good. */
export function states({ terms, issuedAt }: Statement, expected: Terms, now: Date): boolean {
  return (
    canonical(terms) === canonical(expected) && now < later(new Date(issuedAt), challengeSeconds)
  );
}

/** Lets an approval through with the proof that its routes take, before it and after it. */
export function stepUp(
  s: Snapshot,
  approval: Change,
  terms: Terms,
  { hasPasskey, proof }: Credentials,
): SteppedVerdict & { proof?: Proof } {
  const least = leastProofUnder([...routesOf(s), ...routesOf(applied(s, approval))]);
  const accept = (kept?: Proof): Verdict & { proof?: Proof } => ({
    change: { ...approval, proposal: withProof(approval.proposal, terms.personId, kept) },
    proof: kept,
  });
  if (!least) return accept();
  if (proof?.kind === "passkey") {
    return states(proof.statement, terms, s.now)
      ? accept(proof)
      : refuse("forbidden", wrongStatement);
  }
  if (hasPasskey) return { ...refuse("forbidden", "Confirm this with a passkey."), toSign: terms };
  if (least === "passkey") {
    return refuse("forbidden", "This takes a passkey, and you have none. Add one in Settings.");
  }
  return proof
    ? accept(proof)
    : refuse(
        "forbidden",
        "This takes a passkey, or a sign-in from the last five minutes. Sign in again, then confirm.",
      );
}

function withProof(
  proposal: Proposal | undefined,
  personId: string,
  proof: Proof | undefined,
): Proposal | undefined {
  if (!proposal) return undefined;
  const proofs = Object.entries(proposal.proofs).filter(
    ([id]) => id !== personId && proposal.approvals.includes(id),
  );
  if (proof) proofs.push([personId, proof.kind === "passkey" ? proof.passkeyId : proof.kind]);
  return { ...proposal, proofs: Object.fromEntries(proofs) };
}
