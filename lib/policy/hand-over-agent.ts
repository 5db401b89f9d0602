import type { z } from "zod";
import { setAgentOwner, type agentInput, type Manager } from "@/lib/agents/manage-agents";
import { catchUpAgent } from "@/lib/proposals/catch-up-overdue";

/** Gives an agent a new owner, and brings its open proposals to them. */
export async function handOverAgent(
  actor: Manager,
  input: z.input<typeof agentInput>,
): Promise<{ warning?: string }> {
  const { agentId, warning } = await setAgentOwner(actor, input);
  await catchUpAgent(agentId);
  return { warning };
}
