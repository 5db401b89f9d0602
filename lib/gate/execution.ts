import { owns, type Standing } from "./authority";
import { later } from "./clocks";
import type { ItemOutcome, Outcome } from "./content";
import { incidentOf } from "./incident";
import { isSettled, type SettledStatus } from "./proposal";
import type { Snapshot } from "./snapshot";
import { amend, become, refuse, type Change, type Verdict } from "./verdict";

export type Report = Outcome & { status: SettledStatus | "unknown" };

export function statusOfItems(items: ItemOutcome[]): Report["status"] {
  const seen = new Set(items.map(({ status }) => status));
  if (seen.has("unknown")) return "unknown";
  if (seen.size > 1) return "partial";
  return seen.has("succeeded") ? "succeeded" : "failed";
}

/** Who holds the destination's credential. */
export type Executor = "agent" | "connector";

export function notItsExecutor({ proposal }: Snapshot, by: Executor): Verdict | undefined {
  if (by === (proposal.connectorId ? "connector" : "agent")) return undefined;
  return refuse(
    "not_executing",
    "Countersign runs this action itself, through a connector. Read the proposal to await the result.",
  );
}

/** A resend has ended, and the outcome is as unknown as before. */
export function unanswered(s: Snapshot): Change {
  return { event: "execution.unanswered", proposal: amend(s, { deadline: null }) };
}

export function renew(s: Snapshot): Verdict {
  const { status, leaseSeconds, deadline } = s.proposal;
  const objection = notItsExecutor(s, "agent");
  if (objection) return objection;
  if (deadline && leaseSeconds !== null) {
    const proposal = amend(s, { deadline: later(s.now, leaseSeconds) });
    return { change: { event: "execution.renewed", proposal } };
  }
  return status === "unknown"
    ? refuse("outcome_unresolved", "The outcome is marked unknown. Report it as soon as you know.")
    : refuse("not_executing", `This is not executing: its status is ${status}. Stop renewing.`);
}

export function report(
  s: Snapshot,
  { status, ...outcome }: Report,
  by: Executor = "agent",
  code?: "looked_up",
): Verdict {
  const current = s.proposal.status;
  const objection = notItsExecutor(s, by);
  if (objection) return objection;
  if (!s.proposal.redeemedAt) {
    return refuse("not_executing", "This proposal was never redeemed, so it has no outcome.");
  }
  if (isSettled(current)) {
    if (status === current || status === "unknown") return {};
    const known = s.content.contradiction?.status === status;
    const message = `The outcome was settled as ${current}, and that is final. Your report of ${status} is on record as an incident: tell the agent's owner.`;
    return {
      ...refuse("outcome_settled", message),
      change: known
        ? undefined
        : {
            ...incidentOf(s, "major"),
            event: "execution.contradicted",
            data: { reported: status },
            content: { contradiction: { ...outcome, status } },
          },
    };
  }
  // Once there have been two sends, the failure of either proves nothing about the other.
  const wasResent = current === "unknown" && s.proposal.attemptKey === null;
  if (wasResent && status !== "succeeded" && (s.proposal.deadline || code !== "looked_up"))
    return s.proposal.deadline ? { change: unanswered(s) } : {};
  // After a lapsed lease, the executor's own "unknown" is still worth keeping, once.
  if (status === current && s.content.outcome) return {};
  return { change: { ...become(s, status), data: code && { code }, content: { outcome } } };
}

/** The agent's owner looked at the destination, and says what happened. */
export function reconcile(
  s: Snapshot,
  person: Standing,
  { status, note }: { status: SettledStatus; note: string },
): Verdict {
  if (!owns(person, s.agent)) {
    return refuse("forbidden", "Only the agent's owner can settle an unknown outcome.");
  }
  if (s.proposal.status !== "unknown") {
    const message = `The outcome is not unknown: its status is now “${s.proposal.status}”. Your answer was not recorded.`;
    return refuse("conflict", message);
  }
  if (s.proposal.deadline)
    return refuse(
      "conflict",
      "It is being sent again at this moment, which may settle it. Look again in a minute.",
    );
  return {
    change: {
      ...become(s, status),
      event: "execution.reconciled",
      data: { status },
      // Whatever the executor said while in doubt is not the result.
      content: {
        remark: note,
        outcome: { resultOmitted: "The agent's owner settled this outcome." },
      },
    },
  };
}
