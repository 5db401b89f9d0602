import type { Rule } from "@/lib/gate/rule";
import type { Ruling } from "@/lib/gate/ruling";
import type { PastRow } from "./past";

/** Proposals of one kind: how many, and the ids of the latest. */
export interface Cases {
  count: number;
  ids: string[];
}

export interface Tally {
  /** Proposals of the draft's agents, types and environments that came as far as the rules. */
  considered: number;
  /** Those of them that a person was asked about. */
  asked: number;
  /** Proposals of the draft's agents that were left out, because the viewer may not read them. */
  unreadable: number;
  /** What the draft itself would have allowed, denied or sent to a person. */
  decided: Cases;
  /** Of those, the questions that no person would have been asked. */
  saved: number;
  /**
   * Of those, where it goes against what happened. It allows what a person refused or reduced, or
   * what led to an incident; or it denies what was granted; or it asks about what a rule granted.
   */
  conflicts: Cases;
  /** Those that would be conflicts too, had its budget not happened to be spent. */
  nearConflicts: Cases;
  /** Why an allow rule would have left others to a person, although its conditions did not fail. */
  held: Record<string, number>;
}

const mostListed = { decided: 20, conflicts: 1000, nearConflicts: 1000 };

export const emptyTally = (): Tally => ({
  ...{ considered: 0, asked: 0, unreadable: 0, saved: 0, held: {} },
  decided: { count: 0, ids: [] },
  conflicts: { count: 0, ids: [] },
  nearConflicts: { count: 0, ids: [] },
});

function add(tally: Tally, kind: keyof typeof mostListed, { id }: PastRow): void {
  tally[kind].count++;
  if (tally[kind].ids.push(id) > mostListed[kind]) tally[kind].ids.shift();
}

function goesAgainst({ effect, mode = "live" }: Rule, past: PastRow): boolean {
  if (effect === "deny") return past.approved || past.ruleId !== null;
  if (effect === "ask") return past.ruleId !== null;
  const gaveTheSame =
    past.mode === mode && mode !== "live" && !past.narrowed && past.status !== "revoked";
  return (past.lessened && !gaveTheSame) || past.incident !== null;
}

export function count(
  tally: Tally,
  draft: Rule,
  past: PastRow,
  { findings, allowance }: Ruling,
): void {
  const wasAsked = past.ruleId === null && (past.status !== "denied" || past.approved);
  tally.considered++;
  tally.asked += Number(wasAsked);
  const own = findings.find(({ ruleId }) => ruleId === draft.id);
  if (own && own.says !== "held") {
    add(tally, "decided", past);
    if (wasAsked && (own.says === "allow" || own.says === "deny")) tally.saved++;
    if (goesAgainst(own.says === "doubt" ? { ...draft, effect: "ask" } : draft, past))
      add(tally, "conflicts", past);
  } else if (own && !allowance) {
    tally.held[own.message] = (tally.held[own.message] ?? 0) + 1;
    if (own.overBudget && goesAgainst(draft, past)) add(tally, "nearConflicts", past);
  }
}
