import { v7 as uuid } from "uuid";
import { z } from "zod";
import { agentName } from "@/lib/agents/manage-agents";
import type { Viewer } from "@/lib/people/standing";
import { findRows, type Row } from "@/lib/proposals/rows";
import { openOffers, type OpenOffer } from "./answer-preset";

export const watchInput = z.object({ name: agentName, since: z.uuid().optional() });

export interface Sighting {
  /** Where the watch began. Ids rise with time, so no older proposal is read. */
  since: string;
  call?: Row;
  offers: OpenOffer[];
}

/** What has come from an agent while somebody is connecting it. */
export async function watchAgent(
  viewer: Viewer,
  { name, since = uuid() }: z.output<typeof watchInput>,
): Promise<Sighting> {
  const [[call], offers] = await Promise.all([
    findRows(viewer, {
      where: { agent: { name }, id: { gt: since } },
      orderBy: { id: "asc" },
      take: 1,
    }),
    openOffers(viewer, name),
  ]);
  return { since, call, offers };
}
