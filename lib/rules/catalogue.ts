import { mayEdit, mayReadActionTypes, readingRoles } from "@/lib/action-types/owners";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import { owns, type AgentStanding } from "@/lib/gate/authority";
import { selectsType } from "@/lib/gate/match";
import { listOf, type Match, type Rule } from "@/lib/gate/rule";
import { withSecretsOf } from "@/lib/gate/secrets";
import { requireRole, type Manager } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { currentRulebook } from "./rulebook";

/** The rules that one person may see, and what it takes to put them into words. */
export interface Catalogue {
  viewer: Manager;
  rules: Rule[];
  agents: Pick<AgentStanding, "name" | "owner">[];
  /** Also answers for a rule's earlier versions, which may have been about other agents. */
  shows: (rule: Match & Pick<Rule, "ownerId">) => boolean;
  typeOf: (match: Match) => Definition;
}

export const maySeeRules = mayReadActionTypes;

export const reaches = ({ agent }: Match, name: string): boolean =>
  agent === undefined || listOf(agent).includes(name);

/** Fields have names and currencies only in a rule about one type. Secrets stay so in any rule. */
export function typeForWords(match: Match, types: Map<string, Definition>): Definition {
  const [name = "", ...others] = listOf(match.type);
  const sole = others.length === 0 ? types.get(name) : undefined;
  return (
    sole ??
    withSecretsOf(
      { type: "" },
      [...types.values()].filter((type) => selectsType(match, type, true)),
    )
  );
}

/** Admins and auditors see every rule. Owners see their own, and those that reach their agents. */
export async function catalogueFor(viewer: Manager): Promise<Catalogue> {
  requireRole(viewer, ...readingRoles);
  const [rulebook, versions, rows] = await Promise.all([
    currentRulebook(),
    latestVersions(),
    runtime().db.agent.findMany({ orderBy: { name: "asc" } }),
  ]);
  const types = new Map([...versions].map(([name, stored]) => [name, definitionOf(stored)]));
  const agents = rows.map((row) => ({
    name: row.name,
    owner: row.ownerPersonId ?? row.ownerTeamId ?? "",
  }));
  const person = viewer.kind === "person" ? viewer : undefined;
  const own = agents.filter((agent) => person && owns(person, agent));
  const shows: Catalogue["shows"] = (rule) =>
    mayEdit(viewer, rule.ownerId) ||
    person?.roles.includes("auditor") === true ||
    own.some(({ name }) => reaches(rule, name));
  const rules = rulebook.rules.filter(shows);
  return { viewer, rules, agents, shows, typeOf: (match) => typeForWords(match, types) };
}
