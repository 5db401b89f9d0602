import { blockedFeedback } from "./block";
import { unanswered } from "./execution";
import { canonical } from "./json";
import { offeredScope } from "./offer";
import { overruling } from "./overrule";
import { isGranted, isOpen, isWaiting } from "./proposal";
import { restored } from "./restored";
import { requirementsOf, routingOf } from "./routing";
import { qualifies, satisfied } from "./seats";
import type { Snapshot } from "./snapshot";
import { provenApprovers } from "./step-up";
import { amend, become, end, type Change } from "./verdict";

/**
 * What the clock, other proposals, rules and changes of authority have already done to this one.
 * Every read and every change commits this first, so no guarantee waits for a background job.
 */
export function catchUp(s: Snapshot): Change | undefined {
  // First, since a grant whose time ran out after the backup may have been used before it did.
  if (s.restore === "unfinished") return restored(s);
  if (s.proposal.status === "executing") return lapsed(s);
  if (s.proposal.status === "unknown") return overdue(s) ? unanswered(s) : undefined;
  if (!isWaiting(s.proposal.status)) return undefined;
  return (
    expired(s) ??
    blocked(s) ??
    overtaken(s) ??
    replaced(s) ??
    orphaned(s) ??
    rewired(s) ??
    overruling(s, offeredScope(s)) ??
    unauthorised(s) ??
    rerouted(s)
  );
}

const overdue = ({ proposal, now }: Snapshot): boolean =>
  proposal.deadline !== null && proposal.deadline <= now;

function lapsed(s: Snapshot): Change | undefined {
  return overdue(s) ? { ...become(s, "unknown"), data: { code: "lease_lapsed" } } : undefined;
}

function expired(s: Snapshot): Change | undefined {
  if (!overdue(s)) return undefined;
  const [code, what] =
    s.proposal.status === "pending"
      ? ["review_expired", "Nobody decided before the deadline"]
      : ["grant_expired", "The grant was not used before its deadline"];
  return end(
    s,
    "expired",
    code,
    `${what}, so nothing ran. Propose it again if it is still needed.`,
  );
}

function blocked(s: Snapshot): Change | undefined {
  if (!s.blocker) return undefined;
  return {
    ...become(s, "denied"),
    data: { code: "blocked", blockedBy: s.blocker.id },
    content: { feedback: blockedFeedback(s.blocker) },
  };
}

function overtaken(s: Snapshot): Change | undefined {
  if (!s.overtaken) return undefined;
  const message =
    "Another proposal with the same effect ran after this one was made, so this one did not run. " +
    "Check the result, and propose again only if something is left to do.";
  return end(s, "stale", "overtaken", message);
}

function replaced(s: Snapshot): Change | undefined {
  if (!s.revision || s.revision.status === "denied") return undefined;
  return end(s, "withdrawn", "revised", "A revision replaced this proposal, so it did not run.");
}

/** Why a proposal that comes `after` another can never run, if that is so. */
export function whyOrphaned({ after }: Pick<Snapshot, "after">): string | undefined {
  if (!after || (after.asProposed && (after.status === "succeeded" || isOpen(after.status))))
    return undefined;
  const fate = after.asProposed ? `ended as ${after.status}` : "was granted only as something less";
  return `This was to run after a proposal that ${fate}, so it did not run. Propose what fits the situation now.`;
}

function orphaned(s: Snapshot): Change | undefined {
  const message = whyOrphaned(s);
  return message === undefined ? undefined : end(s, "stale", "after_unmet", message);
}

function rewired(s: Snapshot): Change | undefined {
  const { type, environment, connectorId } = s.proposal;
  if ((s.rulebook.connectorFor(type, environment)?.id ?? null) === connectorId) return undefined;
  const message =
    "An admin has changed how this action is run since it was proposed, so nothing ran. Propose it again.";
  return end(s, "stale", "connector_changed", message);
}

export function unauthorised(s: Snapshot): Change | undefined {
  const { status, ruleId } = s.proposal;
  if (!isGranted(status) || ruleId) return undefined;
  const requirements = requirementsOf(s);
  if (satisfied(requirements, provenApprovers(s))) return undefined;
  const why = satisfied(requirements, s.approvers)
    ? "This now takes step-up that its approvals were given without"
    : "Those who approved this no longer have the authority to";
  const message = `${why}, so nothing ran. Propose it again if it is still needed.`;
  return end(s, "revoked", "authority_lost", message);
}

function rerouted(s: Snapshot): Change | undefined {
  if (s.proposal.status !== "pending") return undefined;
  // An approval that has stopped counting does not come back when its author does.
  const requirements = requirementsOf(s);
  const approvers = provenApprovers(s).filter((person) =>
    requirements.some((one) => qualifies(person, one)),
  );
  const approvals = s.proposal.approvals.filter((id) => approvers.some((one) => one.id === id));
  const routing = { ...routingOf({ ...s, approvers }), approvals };
  const stored = Object.keys(routing).map((key) => s.proposal[key as keyof typeof routing]);
  if (canonical(Object.values(routing)) === canonical(stored)) return undefined;
  const { escalatesAt } = s.proposal;
  const code =
    escalatesAt && escalatesAt <= s.now ? "escalated" : routing.stuck ? "nobody_can_decide" : null;
  return { event: "proposal.rerouted", data: { code }, proposal: amend(s, routing) };
}
