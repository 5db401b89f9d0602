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
  /** Those who owned it before, and may still hold a key that works. */
  formerOwners?: string[];
  /** It is a drill's throwaway. */
  drill?: boolean;
}

/** The ids by which something can be addressed to this person. */
export function addressesOf(person: Standing): string[] {
  return [person.id, ...person.teams];
}

export function owns(person: Standing, agent: Pick<AgentStanding, "owner">): boolean {
  return person.roles.includes("owner") && addressesOf(person).includes(agent.owner);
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
