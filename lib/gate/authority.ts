export const roles = ["reviewer", "owner", "auditor", "admin"] as const;
export type Role = (typeof roles)[number];

/** A person who is not disabled, as they stand now. */
export interface Standing {
  id: string;
  name: string;
  roles: Role[];
  teams: string[];
}

export interface AgentStanding {
  name: string;
  /** A person's or a team's id. */
  owner: string;
  paused: boolean;
}

/** So many approvals from this person or team. */
export interface Requirement {
  from: string;
  approvals: number;
}

/** The ids by which something can be addressed to this person. */
export function addressesOf(person: Standing): string[] {
  return [person.id, ...person.teams];
}

/** What a proposal of this agent needs today. With no route, its owner decides. */
export function requirementsOf(agent: AgentStanding): Requirement[] {
  return [{ from: agent.owner, approvals: 1 }];
}

function fills(person: Standing, { from }: Requirement): boolean {
  return person.roles.includes("reviewer") && addressesOf(person).includes(from);
}

export function mayDecide(person: Standing, agent: AgentStanding): boolean {
  return requirementsOf(agent).some((requirement) => fills(person, requirement));
}

export function satisfied(agent: AgentStanding, approvers: Standing[]): boolean {
  return requirementsOf(agent).every(
    (requirement) =>
      approvers.filter((person) => fills(person, requirement)).length >= requirement.approvals,
  );
}

export function owns(person: Standing, agent: Pick<AgentStanding, "owner">): boolean {
  return person.roles.includes("owner") && addressesOf(person).includes(agent.owner);
}

/** Also who may lift a block. */
export function mayRevoke(person: Standing, agent: AgentStanding): boolean {
  return mayDecide(person, agent) || owns(person, agent);
}

/** A proposal's content is for its reviewers, its agent's owner and auditors. */
export function mayRead(person: Standing, agent: AgentStanding, audience: string[]): boolean {
  const routedHere = addressesOf(person).some((address) => audience.includes(address));
  return (
    (routedHere && person.roles.includes("reviewer")) ||
    owns(person, agent) ||
    person.roles.includes("auditor")
  );
}
