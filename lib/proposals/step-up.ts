import { z } from "zod";
import * as gate from "@/lib/gate/decide";
import type { Proof, Terms } from "@/lib/gate/proof";
import type { Status } from "@/lib/gate/proposal";
import { promptFor, spend, type Prompt } from "@/lib/people/passkey-challenges";
import { confirmedInput, listPasskeys } from "@/lib/people/passkeys";
import { freshSignInOf } from "@/lib/people/sessions";
import type { PersonActor } from "@/lib/platform/audit";
import { changeAsPerson } from "./change";
import { decisionInput } from "./decide";

export const steppedInput = z.intersection(decisionInput, confirmedInput);

/** Decides with what the person can prove in this session, or asks for their passkey first. */
export async function decideWithProof(
  actor: PersonActor,
  token: string,
  { id, passkey, ...decision }: z.output<typeof steppedInput>,
): Promise<Status | Prompt> {
  const [passkeys, signedInAt] = await Promise.all([listPasskeys(actor), freshSignInOf(token)]);
  const proof: Proof | undefined = passkey
    ? await spend(actor, passkey)
    : signedInAt && { kind: "sign_in", at: signedInAt.toISOString() };
  const credentials = { hasPasskey: passkeys.length > 0, proof };
  let toSign: Terms | undefined;
  const { proposal } = await changeAsPerson(actor, id, (s, person) => {
    const verdict = gate.decide(s, person, decision, credentials);
    toSign = verdict.toSign;
    return toSign ? {} : verdict;
  });
  return toSign ? promptFor(toSign) : proposal.status;
}
