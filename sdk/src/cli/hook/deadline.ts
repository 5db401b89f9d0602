import type { Options } from "./options.js";

/** After the wait, for the last request to come back. */
const graceSeconds = 10;
const secondsToWithdraw = 3;

/** Claude Code lets the tool run when a hook times out, so the hook always gives up first. */
export const hostTimeoutOf = ({ waitSeconds }: Options): number => waitSeconds + graceSeconds + 20;

export interface Deadline {
  /** Aborts when Claude Code no longer wants the call. */
  signal: AbortSignal;
  /** Rejects when the hook must answer, whatever it is in the middle of. */
  passed: Promise<never>;
}

export function startDeadline({ waitSeconds }: Options): Deadline {
  const cancel = new AbortController();
  const passed = new Promise<never>((_, reject) => {
    const giveUp = (seconds: number, why: string): unknown =>
      setTimeout(() => reject(new Error(why)), seconds * 1000);
    const stop = (): void => {
      cancel.abort(new Error("The hook was stopped."));
      giveUp(secondsToWithdraw, "The hook was stopped.");
    };

    giveUp(waitSeconds + graceSeconds, "No answer came in time.");
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
    // A signal may reach only the shell in between. An orphan must not use up a grant.
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && stop(), 200);
  });
  return { signal: cancel.signal, passed };
}
