import { validate as isUuid } from "uuid";
import { opening } from "@/lib/gate/auditor";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { PersonActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { changeAsPerson, notFound } from "./change";

/** Reads a proposal in order to show its content. An auditor's opening is on record first. */
export async function openProposal(actor: PersonActor, id: string): Promise<Snapshot> {
  if (!isUuid(id)) throw notFound();
  const last = await runtime().db.event.findFirst({
    where: {
      ...{ proposalId: id, type: "content.opened", actorId: actor.id },
      data: { path: ["role"], equals: "auditor" },
    },
    select: { at: true },
    orderBy: { id: "desc" },
  });
  return changeAsPerson(actor, id, (s, person) => opening(s, person, last?.at));
}
