import { system } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "./change";

/** Records the deadlines that passed while nobody was looking. They held regardless. */
export async function catchUpOverdue(most = 10_000): Promise<void> {
  const overdue = await runtime().db.proposal.findMany({
    where: { deadline: { lte: new Date() } },
    select: { id: true },
    orderBy: { deadline: "asc" },
    take: most,
  });
  for (const { id } of overdue) await readProposal(system, id);
}
