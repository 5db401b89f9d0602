import { mayRead } from "@/lib/gate/authority";
import { offeredScope } from "@/lib/gate/offer";
import type { Proposal } from "@/lib/gate/proposal";
import { sentenceOf } from "@/lib/gate/sentence";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { loadSnapshot } from "@/lib/proposals/snapshot";
import { keeperOfSecrets } from "./packet";

export const mostInChain = 20;

export interface ChainLink extends Pick<Proposal, "id" | "createdAt"> {
  /** Absent if the viewer may not read it. */
  shown?: Pick<Proposal, "status" | "mode"> & { sentence: string };
}

/** A proposal among its nearest earlier and later revisions, oldest first. Empty if it has none. */
export async function chainOf(viewer: Viewer, id: string): Promise<ChainLink[]> {
  const links = await runtime().db.$queryRaw<ChainLink[]>`
    WITH RECURSIVE chain AS (
      SELECT id, "revisesId", "createdAt" FROM proposals WHERE id = ${id}::uuid
      UNION SELECT p.id, p."revisesId", p."createdAt"
        FROM chain c JOIN proposals p ON p.id = c."revisesId" OR p."revisesId" = c.id)
    SELECT * FROM (SELECT id, "createdAt" FROM chain LIMIT ${mostInChain}) nearest
    ORDER BY "createdAt", id`;
  if (links.length < 2) return [];
  for (const link of links) link.shown = await shownTo(viewer, link.id);
  return links;
}

async function shownTo(viewer: Viewer, id: string): Promise<ChainLink["shown"]> {
  const s = await loadSnapshot(viewer, id);
  if (!s || !mayRead(viewer, s.agent, s.proposal.audience)) return undefined;
  const sentence = s.erased
    ? s.content.sentence
    : sentenceOf(await keeperOfSecrets(s), offeredScope(s));
  return { status: s.proposal.status, mode: s.proposal.mode, sentence };
}
