import { runKeyOf } from "@/lib/gate/identity";
import { isWaiting } from "@/lib/gate/proposal";
import { withdraw } from "@/lib/gate/withdraw";
import { requireLiveKey } from "@/lib/agents/keys";
import type { AgentActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { changeProposal } from "./change";

/** Withdraws a run's pending proposals and unused grants, and counts them. */
export async function endRun(agent: AgentActor, runId: string): Promise<number> {
  await requireLiveKey(agent);
  const unused = await runtime().db.proposal.findMany({
    where: { runKey: runKeyOf(agent.id, runId), endedAt: null, redeemedAt: null },
    select: { id: true },
    // Latest first, or withdrawing one would make those that come `after` it stale.
    orderBy: { id: "desc" },
  });
  let withdrawn = 0;
  for (const { id } of unused) {
    const { proposal } = await changeProposal(agent, id, (s) =>
      isWaiting(s.proposal.status) ? withdraw(s, "run_ended") : {},
    );
    if (proposal.status === "withdrawn") withdrawn++;
  }
  return withdrawn;
}
