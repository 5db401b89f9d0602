import { isGranted } from "./proposal";
import type { Snapshot } from "./snapshot";
import { amend, become, end, type Change } from "./verdict";

const code = "restored";

/** What a restore does to a proposal that was open in the backup. Anything may have happened since. */
export function restored(s: Snapshot): Change | undefined {
  const { status, deadline, grantExpiresAt, attemptKey, turn, redeemedAt } = s.proposal;
  if (status === "pending") {
    const message =
      "Countersign was restored from a backup in which this was still pending. It may have been " +
      "decided, and have run, since. Check that before proposing it again.";
    return end(s, "expired", code, message);
  }
  const inTime = grantExpiresAt === null || grantExpiresAt > s.now;
  // A grant that has ended is never resent, and with no attempt no one failure speaks for every send.
  const spent = {
    grantExpiresAt: inTime ? s.now : grantExpiresAt,
    attemptKey: null,
    deadline: null,
  };
  if (status === "unknown") {
    if (!inTime && !deadline && !attemptKey) return undefined;
    return { event: "execution.restored", data: { code }, proposal: amend(s, spent) };
  }
  if (status !== "executing" && !isGranted(status)) return undefined;
  const used = { turn: turn ?? (s.lastTurn?.turn ?? 0) + 1, redeemedAt: redeemedAt ?? s.now };
  // A restore is no fault of the rule that granted it.
  return {
    ...become(s, "unknown", { ...spent, ...used }),
    data: { code, unused: !redeemedAt },
    strike: undefined,
  };
}
