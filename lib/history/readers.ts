import { addressesOf, type Standing } from "@/lib/gate/authority";
import { ownedBy } from "@/lib/agents/manage-agents";
import { runtime } from "@/lib/platform/runtime";
import { term } from "./terms";

/**
 * The gate's `mayRead`: a summary must have one of these terms. An auditor needs none, and nor does
 * the owner of `agentId`, in a search of that agent alone.
 */
export async function readerTerms(
  person: Standing,
  agentId?: string,
): Promise<string[] | undefined> {
  if (person.roles.includes("auditor")) return undefined;
  const addresses = person.roles.includes("reviewer") ? addressesOf(person) : [];
  const agents = person.roles.includes("owner")
    ? await runtime().db.agent.findMany({
        where: { ...ownedBy(person), id: agentId },
        select: { id: true },
      })
    : [];
  if (agentId && agents.length > 0) return undefined;
  return [...addresses.map(term.audience), ...agents.map(({ id }) => term.agent(id))];
}
