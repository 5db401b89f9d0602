import type { Standing } from "./authority";
import { mayDecide } from "./routing";
import type { Snapshot } from "./snapshot";
import { refuse, type Verdict } from "./verdict";

/** A piece of evidence by its position, or a secret field by its path. */
export type RestrictedPart = { evidence: number } | { field: string };

/** Restricted content opens only for the proposal's reviewers, and each opening is on record. */
export function reveal(s: Snapshot, person: Standing, part: RestrictedPart): Verdict {
  if (!mayDecide(person, s)) {
    return refuse("forbidden", "Only this proposal's reviewers can open restricted content.");
  }
  return { change: { event: "content.opened", data: part } };
}
