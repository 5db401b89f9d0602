import { candidatesFor } from "./reroute";
import type { Reviewer } from "./route";
import { requirementsOf } from "./routing";
import { seated, type Requirement } from "./seats";
import type { Snapshot } from "./snapshot";

/** A requirement's empty seats, and the people whom they could go to. */
export interface Vacancy extends Pick<Requirement, "route"> {
  seats: number;
  candidates: Pick<Reviewer, "id" | "name" | "email">[];
}

export function vacanciesOf(
  s: Snapshot,
  wanted: (requirement: Requirement) => boolean,
  byAdmin = false,
): Vacancy[] {
  const requirements = requirementsOf(s);
  const taken = seated(requirements, s.approvers);
  return requirements.flatMap((requirement, index) => {
    const seats = requirement.approvals - (taken[index]?.length ?? 0);
    if (seats === 0 || !wanted(requirement)) return [];
    const candidates = candidatesFor(s, requirement, byAdmin)
      .map(({ id, name, email }) => ({ id, name, email }))
      .sort((a, b) => a.name.localeCompare(b.name));
    return { route: requirement.route, seats, candidates };
  });
}
