import { mayRead, type Standing } from "./authority";
import { later } from "./clocks";
import type { Snapshot } from "./snapshot";
import type { Verdict } from "./verdict";

/** Going from a packet to its record and its receipt is one opening. */
const sittingSeconds = 10 * 60;

/** For showing content where no opening is recorded. */
export function apartFromAuditing(person: Standing): Standing {
  return { ...person, roles: person.roles.filter((role) => role !== "auditor") };
}

/** Whether, without the auditor role, this person could not read the proposal. */
export function onlyAudits(person: Standing, { agent, proposal }: Snapshot): boolean {
  return !mayRead(apartFromAuditing(person), agent, proposal.audience);
}

/** `last` is when an opening of this proposal by this auditor was last recorded. */
export function opening(s: Snapshot, person: Standing, last: Date | undefined): Verdict {
  if (!onlyAudits(person, s) || (last && s.now < later(last, sittingSeconds))) return {};
  return { change: { event: "content.opened", data: { role: "auditor" } } };
}
