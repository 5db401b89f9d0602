import { audited } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { requireAcknowledged } from "./lost-interval";
import { ownedBy, pausesAnyAgent, type Manager } from "./manage-agents";

function pausableBy(actor: Manager): Prisma.AgentWhereInput {
  if (pausesAnyAgent(actor)) return {};
  if (actor.kind === "person" && actor.roles.includes("owner")) return ownedBy(actor);
  throw new Fault("forbidden", "This needs the owner or admin role. Ask an admin for it.");
}

/** One statement changes them all. Gives the names of those that it changed. */
function setAllPaused(actor: Manager, paused: boolean): Promise<string[]> {
  return audited(actor, async (tx, record) => {
    if (!paused) await requireAcknowledged(tx);
    const agents = await tx.agent.updateManyAndReturn({
      where: { ...pausableBy(actor), ...(paused ? { pausedAt: null } : { pausedWithAll: true }) },
      data: { pausedAt: paused ? new Date() : null, pausedWithAll: paused },
    });
    for (const { id } of agents) {
      await record(paused ? "agent.paused" : "agent.resumed", { agentId: id, withAll: true });
    }
    return agents.map(({ name }) => name).sort();
  });
}

/** An owner's own agents, or everyone's for an admin or the operator. */
export const pauseAll = (actor: Manager): Promise<string[]> => setAllPaused(actor, true);

/** Undoes `pauseAll` and no more: an agent that was paused by name stays paused. */
export const resumeAll = (actor: Manager): Promise<string[]> => setAllPaused(actor, false);
