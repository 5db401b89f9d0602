import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/app/_server/viewer";
import { NoAccess } from "@/components/ladder/refusals";
import { RungList } from "@/components/ladder/rung-list";
import { Page } from "@/components/ui/page";
import { maySeeLadder } from "@/lib/insights/ladder/assess";
import { listLadder } from "@/lib/insights/ladder/list";

export const metadata: Metadata = { title: "Ladder" };

const query = z.object({
  agent: z.string().min(1).max(200).optional().catch(undefined),
  page: z.coerce.number().int().min(1).catch(1),
});

export default async function LadderPage({
  searchParams,
}: {
  searchParams: Promise<unknown>;
}): Promise<ReactNode> {
  const viewer = await requireViewer();
  const asked = query.parse(await searchParams);
  return (
    <Page
      title="Ladder"
      lead="How far each agent is trusted with each kind of work, and what it has earned. Nothing climbs until its owner accepts a rule."
    >
      {maySeeLadder(viewer) ? (
        <RungList {...await listLadder(viewer, asked)} {...asked} />
      ) : (
        <NoAccess />
      )}
    </Page>
  );
}
