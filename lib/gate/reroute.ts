import type { Standing } from "./authority";
import type { Assignment } from "./proposal";
import type { Reviewer } from "./route";
import { requirementsOf, routingOf, withApprovers } from "./routing";
import { qualifies, satisfied, type Requirement } from "./seats";
import type { Snapshot } from "./snapshot";
import { amend, refuse, type Verdict } from "./verdict";

/** Those whom a requirement's remaining seats could go to. An admin is not held to the route's team. */
export function candidatesFor(s: Snapshot, requirement: Requirement, byAdmin = false): Reviewer[] {
  return s.rulebook.routebook.reviewers.filter(
    (one) =>
      !s.approvers.some(({ id }) => id === one.id) &&
      qualifies(one, byAdmin ? { ...requirement, from: [one.id] } : requirement),
  );
}

/** Changes who fills one requirement's remaining seats. It lowers nothing, and extends no deadline. */
function assign(s: Snapshot, requirement: Requirement, to: string[], byAdmin = false): Verdict {
  const { route } = requirement;
  const chosen = candidatesFor(s, requirement, byAdmin).filter(({ id }) => to.includes(id));
  if (chosen.length === 0 || chosen.length < new Set(to).size) {
    return refuse(
      "invalid_input",
      "Choose among the reviewers that this route permits, and who have not yet approved.",
    );
  }
  const earlier = s.proposal.assignments.find((one) => one.route === route);
  const outsiders = [
    ...(earlier?.outsiders ?? []),
    ...chosen.filter((one) => !qualifies(one, requirement)).map(({ id }) => id),
  ];
  const assignments = [
    ...s.proposal.assignments.filter((one) => one !== earlier),
    { route, to, outsiders },
  ];
  const next = { ...s, proposal: { ...s.proposal, assignments } };
  const own = requirementsOf(next).filter((one) => one.route === route);
  // An admin mends one route at a time, so the others need not be in order yet.
  const holds = byAdmin || own.every(({ asked }) => to.every((id) => asked.includes(id)));
  if (!holds || !satisfied(own, withApprovers(s, chosen))) {
    return refuse(
      "invalid_input",
      "Those people could not give all the approvals that are still needed. Choose more.",
    );
  }
  return {
    change: {
      event: "proposal.rerouted",
      data: { route, to },
      proposal: amend(s, { assignments, ...routingOf(next) }),
    },
  };
}

export function reroute(s: Snapshot, person: Standing, { route, to }: Assignment): Verdict {
  const requirement = requirementsOf(s).find((one) => one.route === route);
  return requirement && qualifies(person, requirement, "asked")
    ? assign(s, requirement, to)
    : refuse("forbidden", "Only someone who is asked under a route can reroute its seats.");
}

/** The requirements that nobody can meet. Those that each could be may be short of people between them. */
export function shortOfPeople(s: Snapshot): Requirement[] {
  const requirements = requirementsOf(s);
  const hopeless = requirements.filter((one) => !satisfied([one], s.rulebook.routebook.reviewers));
  return hopeless.length > 0 ? hopeless : requirements;
}

/** For a proposal that nobody could otherwise decide. The admin need not be able to read it. */
export function reassign(s: Snapshot, person: Standing, { route, to }: Assignment): Verdict {
  if (!person.roles.includes("admin")) return refuse("forbidden", "This needs the admin role.");
  const requirement = shortOfPeople(s).find((one) => one.route === route);
  if (s.proposal.status !== "pending" || !s.proposal.stuck || !requirement) {
    return refuse(
      "conflict",
      "This proposal is no longer without someone to decide it. Reload the page.",
    );
  }
  const { change, refusal } = assign(s, requirement, to, true);
  return change
    ? { change: { ...change, data: { ...change.data, code: "reassigned" } } }
    : { refusal };
}
