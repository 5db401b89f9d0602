import { apartFromAuditing } from "@/lib/gate/auditor";
import type { Standing } from "@/lib/gate/authority";
import type { Request } from "@/lib/gate/content";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "@/lib/proposals/contents";
import { readableBy } from "@/lib/proposals/rows";

export type Call = Pick<Request, "action" | "facts">;

/** Its secrets are not masked, so it must not reach a page as it is. */
export interface SeenCall extends Call {
  id: string;
  typeId: string | null;
  agent: string;
  at: string;
}

/** The latest proposals of a type that this person may read other than as an auditor, newest first. */
export async function callsSeen(person: Standing, type: string, take: number): Promise<SeenCall[]> {
  const proposals = await runtime().db.proposal.findMany({
    where: { AND: [readableBy(apartFromAuditing(person)), { type }] },
    select: { id: true, typeId: true, createdAt: true, agent: { select: { name: true } } },
    // Ids rise with time, and have an index.
    orderBy: { id: "desc" },
    take,
  });
  const requests = await contentOf(
    "request",
    proposals.map(({ id }) => id),
  );
  return proposals.flatMap(({ id, typeId, createdAt, agent }) => {
    const request = requests.get(id);
    if (!request) return [];
    const { action, facts } = request;
    return [{ id, typeId, action, facts, agent: agent.name, at: createdAt.toISOString() }];
  });
}
