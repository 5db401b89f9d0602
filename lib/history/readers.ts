import { addressesOf, type Standing } from "@/lib/gate/authority";
import { ownedBy } from "@/lib/agents/manage-agents";
import { runtime } from "@/lib/platform/runtime";
import { term } from "./terms";

/** The gate's `mayRead`: a summary must have one of these terms. An auditor needs none. */
export async function readerTerms(person: Standing): Promise<string[] | undefined> {
  if (person.roles.includes("auditor")) return undefined;
  const addresses = person.roles.includes("reviewer") ? addressesOf(person) : [];
  const agents = person.roles.includes("owner")
    ? await runtime().db.agent.findMany({ where: ownedBy(person), select: { id: true } })
    : [];
  return [...addresses.map(term.audience), ...agents.map(({ id }) => term.agent(id))];
}
