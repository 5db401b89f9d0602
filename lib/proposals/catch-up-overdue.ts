import { databaseTime, system } from "@/lib/platform/audit";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "./change";

async function catchUpAll(where: Prisma.ProposalWhereInput, take?: number): Promise<void> {
  const behind = await runtime().db.proposal.findMany({
    where,
    select: { id: true },
    orderBy: { deadline: "asc" },
    take,
  });
  for (const { id } of behind) await readProposal(system, id);
}

/** Records the deadlines that passed while nobody was looking. They held regardless. */
export async function catchUpOverdue(most = 10_000): Promise<void> {
  const passed = { lte: await databaseTime() };
  await catchUpAll({ OR: [{ deadline: passed }, { escalatesAt: passed }] }, most);
}

/** Brings an agent's open proposals to its new owner's inbox. */
export function catchUpAgent(agentId: string): Promise<void> {
  return catchUpAll({ agentId, endedAt: null });
}

/** Shows what a change of rules, routes or people has done to pending proposals and unused grants. */
export function catchUpUnused(where: Prisma.ProposalWhereInput = {}): Promise<void> {
  return catchUpAll({ ...where, endedAt: null, redeemedAt: null });
}
