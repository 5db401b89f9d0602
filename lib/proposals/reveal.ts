import { z } from "zod";
import type { Evidence } from "@/lib/gate/content";
import { reveal } from "@/lib/gate/reveal";
import type { PersonActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { changeAsPerson } from "./change";
import { contentOf } from "./contents";

export const revealInput = z.object({ id: z.string(), evidence: z.int().min(0) });

export async function revealEvidence(
  actor: PersonActor,
  { id, evidence }: z.output<typeof revealInput>,
): Promise<Evidence> {
  const { proposal } = await changeAsPerson(actor, id, (s, person) =>
    reveal(s, person, { evidence }),
  );
  const found = (await contentOf("claims", [proposal.id])).get(proposal.id)?.evidence?.[evidence];
  if (!found) throw new Fault("not_found", "There is no such evidence. Reload the page.");
  return found;
}
