import type { Spent, Window } from "./budget";
import type { Mode } from "./action";
import type { Strikes } from "./rule";

/** What must be looked up in the past before a rule may allow. */
export interface Inquiry {
  heldKey: () => string;
  /** Keys of approved values. */
  keys: string[];
  rules: { id: string; windows: Window[] }[];
}

/** The answer: from the database for a new proposal, and from memory in a backtest. */
export interface Track {
  /** The identical action ran in the last day. */
  alreadyDone: boolean;
  /** A rejection's block covers its target, or part of what it is about. */
  nearRejection: boolean;
  /** In the last day, a person gave less than a yes to its effect or to what it revises. */
  lessened: boolean;
  /** The mode in which what it revises was granted. */
  revisedMode: Mode | null;
  /** The largest amount under each key that a person has approved. */
  approved: Partial<Record<string, string>>;
  /** For each rule asked about, with what is spent in each of its windows. */
  rules: Partial<Record<string, { strikes: Strikes; spent: Spent[] }>>;
}
