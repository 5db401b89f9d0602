import type { Facts } from "./action";
import { catchUp } from "./catch-up";
import { later } from "./clocks";
import { drift } from "./drift";
import { notItsExecutor, type Executor } from "./execution";
import { executedScope } from "./offer";
import type { Snapshot } from "./snapshot";
import { amend, paused, refuse, type Verdict } from "./verdict";

export interface Resending {
  by: Executor;
  /** How long the destination remembers an idempotency key. */
  keptSeconds: number;
  leaseSeconds: number;
  /** Read again, unless the write is conditional on those that were checked at redemption. */
  facts?: Facts;
}

/** Why the grant, had it not been used, could not be used now. */
function whyLapsed(s: Snapshot): string | undefined {
  const { proposal, strikes } = s;
  const unused: Snapshot = {
    ...s,
    proposal: { ...proposal, status: "approved", deadline: proposal.grantExpiresAt },
    // This very outcome counts against the rule that granted it.
    strikes: strikes && { ...strikes, unknown: Math.max(0, strikes.unknown - 1) },
  };
  const ending = catchUp(unused);
  // An attempt to revoke ends the grant's time.
  const status = ending?.proposal?.status.replace("expired", "expired or revoked");
  return status ? `the grant would now be ${status}` : paused(s) && "the agent is paused";
}

export function whyNotResend(
  s: Snapshot,
  { keptSeconds, leaseSeconds, facts }: Omit<Resending, "by">,
): string | undefined {
  if (later(s.now, leaseSeconds) >= later(s.proposal.redeemedAt ?? s.now, keptSeconds))
    return "the destination may have forgotten its key";
  const scope = executedScope(s);
  const changed =
    facts && drift(s.actionType, { facts: scope.facts }, { facts }, { ...scope, facts }).length > 0;
  return whyLapsed(s) ?? (changed ? "the facts have changed" : undefined);
}

/**
 * Lets the same bytes be sent again under the same key. The outcome stays unknown, with a lease
 * running, and the execution is no longer that of one attempt.
 */
export function resend(s: Snapshot, request: Resending): Verdict {
  const { status, deadline } = s.proposal;
  const objection = notItsExecutor(s, request.by);
  if (objection) return objection;
  if (status !== "unknown")
    return refuse(
      "not_executing",
      `Only an unknown outcome is sent again, and this one's status is ${status}.`,
    );
  if (deadline)
    return refuse("effect_in_progress", "It is being sent again already. Wait for that outcome.");
  const why = whyNotResend(s, request);
  if (why)
    return refuse(
      "outcome_unresolved",
      `It may not be sent again, because ${why}. The agent's owner can reconcile it.`,
    );
  const { leaseSeconds } = request;
  return {
    change: {
      event: "execution.resent",
      proposal: amend(s, { attemptKey: null, leaseSeconds, deadline: later(s.now, leaseSeconds) }),
    },
  };
}
