import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Fault } from "@/lib/platform/fault";
import { reasonOf, tell } from "./print";

type Cleanup = () => Promise<void>;

const cleanupWithinMs = 30_000;
const interruption = new Fault("unavailable", "Interrupted.");
const controller = new AbortController();
const cleanups: Cleanup[] = [];

/** Aborts, with the reason, once the command should end. */
export const ending = controller.signal;

/** Runs when the command ends, however it ends, before whatever was deferred earlier. */
export function defer(cleanup: Cleanup): void {
  cleanups.push(cleanup);
}

export function endWith(reason: unknown): void {
  controller.abort(reason);
}

/** Returns on Ctrl-C, and throws if something else ends the command. */
export async function untilInterrupted(): Promise<void> {
  if (!ending.aborted) await once(ending, "abort");
  if (ending.reason !== interruption) throw ending.reason;
  tell("Stopping");
}

/** Runs a command that starts things, and stops every one of them afterwards. */
export async function withCleanup(command: () => Promise<void>): Promise<void> {
  // A repeat forces nothing: one Ctrl-C arrives both from the terminal and through npm.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => endWith(interruption));
  }
  try {
    await command();
  } catch (error) {
    // Ctrl-C also ends the programs that set-up was running, whose failures are then no news.
    ending.throwIfAborted();
    throw error;
  } finally {
    endWith(interruption);
    for (const cleanup of cleanups.splice(0).reverse()) await attempt(cleanup);
  }
}

async function attempt(cleanup: Cleanup): Promise<void> {
  const timer = new AbortController();
  const overdue = sleep(cleanupWithinMs, undefined, { signal: timer.signal }).then(() => {
    throw new Error(`a part was still busy after ${cleanupWithinMs / 1000} seconds`);
  });
  try {
    await Promise.race([cleanup(), overdue]);
  } catch (error) {
    tell(`Countersign did not stop cleanly: ${reasonOf(error)}.`);
    process.exitCode = 1;
  } finally {
    timer.abort();
  }
}
