import { constants } from "node:os";
import type { Outcome } from "../../outcome.js";
import type { Exit } from "./child.js";

// They end just below the shell's own 126 and 127, where few programs have codes of theirs.

export const errorCode = 125;

/** For a call that did not itself run the command. None of them is 0. */
export const codesWithoutRunning: Record<Outcome["status"], number> = {
  ...{ failed: 119, partial: 119, unknown: 119, executing: 119 },
  succeeded: 120,
  ...{ dry_run_only: 121, draft_only: 121 },
  ...{ expired: 122, withdrawn: 122, stale: 122 },
  ...{ rejected: 123, denied: 123, revoked: 123, revision_requested: 123 },
  pending: 124,
};

export const codeOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

export function codeOfExit(exit: Exit): number {
  if ("error" in exit) return exit.missing ? 127 : 126;
  return "signal" in exit ? codeOfSignal(exit.signal) : exit.code;
}
