import { mayDecide, type Standing } from "./authority";
import type { Snapshot } from "./snapshot";
import { refuse, type Verdict } from "./verdict";

/** Restricted content opens only for the proposal's reviewers, and each opening is on record. */
export function reveal(s: Snapshot, person: Standing, part: { evidence: number }): Verdict {
  if (!mayDecide(person, s.agent)) {
    return refuse("forbidden", "Only this proposal's reviewers can open restricted content.");
  }
  return { change: { event: "content.opened", data: part } };
}
