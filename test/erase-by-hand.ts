import { runtime } from "@/lib/platform/runtime";

const names = { content: undefined, evidence: "claims", state: "state", feedback: "feedback" };

/** Leaves a proposal as an erasure does: at someone's request or, with nobody, by retention. */
export async function eraseByHand({ id: proposalId }, part: keyof typeof names, by?: string) {
  const { db } = runtime();
  await db.content.deleteMany({ where: { proposalId, name: names[part] } });
  await db.event.create({
    data: {
      ...{ proposalId, type: "content.erased", actorKind: by ? "person" : "system", actorId: by },
      data: { part, code: by ? "request" : "retention" },
    },
  });
}
