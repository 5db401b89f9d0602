import { z } from "zod";
import { offeredScope } from "@/lib/gate/offer";
import { valueAt } from "@/lib/gate/path";
import { reveal, type RestrictedPart } from "@/lib/gate/reveal";
import { secretsIn } from "@/lib/gate/secrets";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { PersonActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { changeAsPerson, readProposal } from "@/lib/proposals/change";
import { claimsOf, type ShownEvidence } from "./claims";
import { keeperOfSecrets } from "./packet";

/** Gives what was found only once its opening is on record. */
async function open<Found>(
  actor: PersonActor,
  id: string,
  part: RestrictedPart,
  find: (snapshot: Snapshot) => Promise<Found | undefined>,
): Promise<Found> {
  const found = await find(await readProposal(actor, id));
  if (found === undefined)
    throw new Fault("not_found", "There is nothing there to open. Reload the page.");
  await changeAsPerson(actor, id, (s, person) => reveal(s, person, part));
  return found;
}

export const evidenceInput = z.object({ id: z.string(), evidence: z.int().min(0) });

export function revealEvidence(
  actor: PersonActor,
  { id, evidence }: z.output<typeof evidenceInput>,
): Promise<ShownEvidence> {
  return open(actor, id, { evidence }, async ({ proposal }) => {
    return (await claimsOf(proposal.id)).evidence?.[evidence];
  });
}

export const secretInput = z.object({ id: z.string(), field: z.string() });

/** The value as JSON text. */
export function revealSecret(
  actor: PersonActor,
  { id, field }: z.output<typeof secretInput>,
): Promise<string> {
  return open(actor, id, { field }, async (s) => {
    const scope = offeredScope(s);
    const named = secretsIn(await keeperOfSecrets(s), scope).filter(
      ({ steps }) => steps.join(".") === field,
    );
    // A key with a dot in it and a nested field can share a name. Both are then shown.
    const values = [...new Set(named.map(({ steps }) => valueAt(scope, steps)))];
    return JSON.stringify(values.length > 1 ? values : values[0]);
  });
}
