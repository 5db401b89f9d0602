import { isWaiting } from "./proposal";
import type { Snapshot } from "./snapshot";
import { end, refuse, type Verdict } from "./verdict";

const messages = {
  withdrawn: "The agent withdrew this proposal, so nothing ran.",
  run_ended: "The agent's run ended before this proposal was used, so nothing ran.",
};

export function withdraw(s: Snapshot, cause: keyof typeof messages): Verdict {
  if (s.proposal.redeemedAt) {
    const message = "It is too late to withdraw: the execution has begun. Report its outcome.";
    return refuse("already_redeemed", message);
  }
  return isWaiting(s.proposal.status)
    ? { change: end(s, "withdrawn", cause, messages[cause]) }
    : {};
}
