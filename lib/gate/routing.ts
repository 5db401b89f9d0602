import { addressesOf, owns, type Standing } from "./authority";
import { later, secondsIn } from "./clocks";
import { spelling } from "./identifiers";
import { offeredScope } from "./offer";
import type { Proposal } from "./proposal";
import type { Reviewer, Route } from "./route";
import { scopeOf } from "./scope";
import { hasRoom, qualifies, satisfied, type Requirement } from "./seats";
import type { Snapshot } from "./snapshot";

/** As much of a snapshot as says who decides. */
export type Routed = Pick<
  Snapshot,
  "now" | "agent" | "actionType" | "todaysType" | "rulebook" | "approvers"
> & {
  proposal: Pick<Proposal, "createdAt" | "inherits" | "assignments" | "audience" | "requirements">;
  content: Pick<Snapshot["content"], "request" | "offer">;
};

export type Routing = Pick<
  Proposal,
  "requirements" | "audience" | "awaiting" | "excused" | "stuck" | "escalatesAt"
>;

/** Today's routes that match what was proposed, what is now offered, or what a reviewer edited. */
export function routesOf(s: Routed): Route[] {
  const { routes, matching } = s.rulebook.routebook;
  if (routes.length === 0) return [];
  const scopes = [scopeOf(s.content.request), ...(s.content.offer ? [offeredScope(s)] : [])];
  const matched = [...new Set([s.actionType, s.todaysType])].flatMap((actionType) =>
    scopes.flatMap((scope) => matching({ ...s, actionType }, scope)),
  );
  return routes.filter(
    (route) =>
      matched.includes(route) ||
      (route.enabled !== false && s.proposal.inherits.includes(route.name)),
  );
}

const namedIn = ({ content }: Routed): string => spelling(content.request.action.onBehalfOf ?? "");

export function actedFor(s: Routed): Reviewer | undefined {
  const named = namedIn(s);
  return s.rulebook.routebook.reviewers.find(({ email }) => email === named);
}

export const escalationOf = ({ escalate }: Route, { proposal }: Routed): Date | undefined =>
  escalate && later(proposal.createdAt, secondsIn(escalate.after) ?? 0);

/** An owner who hands the agent on is no second pair of eyes while they could have proposed it. */
function barredBy(s: Routed): string[] {
  const earlier = s.proposal.requirements.flatMap(({ barred }) => barred);
  const named = namedIn(s);
  const meant = s.rulebook.routebook.reviewers.filter(
    ({ email, otherEmails }) => email === named || otherEmails?.includes(named),
  );
  return [
    ...new Set([
      ...earlier,
      s.agent.owner,
      ...(s.agent.formerOwners ?? []),
      ...meant.map(({ id }) => id),
    ]),
  ];
}

function requirementOf(s: Routed, route: Route | undefined): Requirement {
  const ids = (...given: (string | null | undefined | false)[]): string[] =>
    given.filter((id) => typeof id === "string");
  const due = route && escalationOf(route, s);
  const escalated = ids(due && due <= s.now && route.escalateToId);
  const { to = [], outsiders = [] } =
    s.proposal.assignments.find((one) => one.route === (route?.name ?? null)) ?? {};
  const home = !route ? s.agent.owner : route.actedFor ? actedFor(s)?.id : route.toId;
  // A stand-in for an owner who could not decide gives way to one who can.
  const hasOwner =
    !route &&
    outsiders.length > 0 &&
    s.rulebook.routebook.reviewers.some((one) => addressesOf(one).includes(s.agent.owner));
  const from = [...ids(home), ...escalated, ...(hasOwner ? [] : outsiders)];
  const requirement = {
    ...{ route: route?.name ?? null, approvals: route?.approvals ?? 1, from, asked: from },
    barred: route?.fourEyes ? barredBy(s) : [],
  };
  // People who have since left take nothing with them: the seats go back to the whole route.
  const assignees =
    to.length > 0 ? s.rulebook.routebook.reviewers.filter(({ id }) => to.includes(id)) : [];
  const asked = assignees.filter((one) => qualifies(one, requirement)).map(({ id }) => id);
  const holds = asked.length > 0 && satisfied([requirement], withApprovers(s, assignees));
  return holds ? { ...requirement, asked: [...asked, ...escalated] } : requirement;
}

export function withApprovers({ approvers }: Routed, others: Standing[]): Standing[] {
  return [...approvers, ...others.filter(({ id }) => !approvers.some((one) => one.id === id))];
}

/** What a proposal needs today. With no route, its agent's owner decides. */
export function requirementsOf(s: Routed): Requirement[] {
  const routes = routesOf(s);
  const requirements = (routes.length > 0 ? routes : [undefined]).map((route) =>
    requirementOf(s, route),
  );
  if (s.proposal.assignments.length === 0) return requirements;
  const asked = s.rulebook.routebook.reviewers.filter((person) =>
    requirements.some((one) => qualifies(person, one, "asked")),
  );
  // Rerouting never leaves a proposal short of people.
  return satisfied(requirements, withApprovers(s, asked))
    ? requirements
    : requirements.map((one) => ({ ...one, asked: one.from }));
}

export function mayDecide(person: Standing, s: Routed): boolean {
  return requirementsOf(s).some((requirement) => qualifies(person, requirement, "asked"));
}

/** Also who may lift a block. Stopping something takes no more than being one of its reviewers. */
export function mayRevoke(person: Standing, s: Routed): boolean {
  return owns(person, s.agent) || requirementsOf(s).some((one) => qualifies(person, one));
}

/** What the inboxes need to know of a pending proposal. */
export function routingOf(s: Routed): Routing {
  const requirements = requirementsOf(s);
  const unmet = requirements.filter((one) => hasRoom(requirements, one, s.approvers));
  // A change of routes can leave enough approvals, and it still takes a person to grant.
  const open = unmet.length > 0 ? unmet : requirements;
  const distinct = (ids: string[]): string[] => [...new Set(ids)];
  const escalations = routesOf(s).flatMap((route) => escalationOf(route, s) ?? []);
  return {
    requirements,
    audience: distinct([...s.proposal.audience, ...requirements.flatMap(({ from }) => from)]),
    awaiting: distinct(open.flatMap(({ asked }) => asked)),
    excused: distinct([
      ...(unmet.length > 0 ? s.approvers.map(({ id }) => id).sort() : []),
      ...open
        .flatMap(({ barred }) => barred)
        .filter((id) => open.every(({ barred }) => barred.includes(id))),
    ]),
    stuck: !satisfied(requirements, s.rulebook.routebook.reviewers),
    escalatesAt:
      escalations.filter((at) => at > s.now).sort((a, b) => a.getTime() - b.getTime())[0] ?? null,
  };
}
