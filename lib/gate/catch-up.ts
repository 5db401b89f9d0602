import { blockedFeedback } from "./block";
import { isOpen, isWaiting } from "./proposal";
import type { Snapshot } from "./snapshot";
import { become, end, type Change } from "./verdict";

/**
 * What the clock and other proposals have already done to this one. Every read and every change
 * commits this first, so no guarantee waits for a background job.
 */
export function catchUp(s: Snapshot): Change | undefined {
  if (s.proposal.status === "executing") return lapsed(s);
  if (!isWaiting(s.proposal.status)) return undefined;
  return expired(s) ?? blocked(s) ?? overtaken(s) ?? replaced(s) ?? orphaned(s);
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

function orphaned(s: Snapshot): Change | undefined {
  if (!s.after) return undefined;
  const { status, asProposed } = s.after;
  if (asProposed && (status === "succeeded" || isOpen(status))) return undefined;
  const fate = asProposed ? `ended as ${status}` : "was granted only as something less";
  const message = `This was to run after a proposal that ${fate}, so it did not run. Propose what fits the situation now.`;
  return end(s, "stale", "after_unmet", message);
}
