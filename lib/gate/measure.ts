import type { Snapshot } from "./snapshot";
import { refuse, type Verdict } from "./verdict";

/** The agent's own word on a run: what it cost, in any one unit, and a score from 0 to 1. */
export interface Measures {
  cost?: number;
  score?: number;
}

/** An evaluation may come long after the outcome. Of two reports of one measure, the later counts. */
export function measure(s: Snapshot, measures: Measures): Verdict {
  if (!s.proposal.redeemedAt)
    return refuse(
      "not_executing",
      "This proposal was never redeemed, so there is no run to measure.",
    );
  return { change: { event: "execution.measured", data: { ...measures } } };
}
