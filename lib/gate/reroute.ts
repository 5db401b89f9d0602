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
function assign(s: Snapshot, requirement: Requirement, assignment: Assignment): Verdict {
  const { route, to, byAdmin } = assignment;
  const chosen = candidatesFor(s, requirement, byAdmin).filter(({ id }) => to.includes(id));
  if (chosen.length === 0 || chosen.length < new Set(to).size) {
    return refuse(
      "invalid_input",
      "Choose among the reviewers that this route permits, and who have not yet approved.",
    );
  }
  const earlier = s.proposal.assignments.find((one) => one.route === route);
  // Those whom an admin brought in go on counting, if they have approved.
  const kept = earlier?.byAdmin ? earlier.to.filter((id) => s.proposal.approvals.includes(id)) : [];
  const assignments = [
    ...s.proposal.assignments.filter((one) => one !== earlier),
    { route, to: [...new Set([...kept, ...to])], byAdmin: byAdmin ?? earlier?.byAdmin },
  ];
  const next = { ...s, proposal: { ...s.proposal, assignments } };
  const requirements = requirementsOf(next);
  const asked = s.rulebook.routebook.reviewers.filter((one) =>
    requirements.some((each) => qualifies(one, each, "asked")),
  );
  const own = requirements.filter((one) => one.route === route);
  // An admin mends one route at a time, so the others need not be in order yet.
  if (
    !satisfied(own, withApprovers(s, chosen)) ||
    !(byAdmin ?? satisfied(requirements, withApprovers(s, asked)))
  ) {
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
    ? assign(s, requirement, { route, to })
    : refuse("forbidden", "Only someone who is asked under a route can reroute its seats.");
}

/** For a proposal that nobody could otherwise decide. The admin need not be able to read it. */
export function reassign(s: Snapshot, person: Standing, { route, to }: Assignment): Verdict {
  if (!person.roles.includes("admin")) return refuse("forbidden", "This needs the admin role.");
  const requirement = requirementsOf(s).find((one) => one.route === route);
  if (s.proposal.status !== "pending" || !s.proposal.stuck || !requirement) {
    return refuse(
      "conflict",
      "This proposal is no longer without someone to decide it. Reload the page.",
    );
  }
  const { change, refusal } = assign(s, requirement, { route, to, byAdmin: true });
  return change
    ? { change: { ...change, data: { ...change.data, code: "reassigned" } } }
    : { refusal };
}
