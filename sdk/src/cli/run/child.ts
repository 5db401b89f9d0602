import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { messageOf } from "../../error.js";
import { childEnvironment } from "../child-environment.js";

export const stopSignals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export type Exit =
  | { code: number }
  | { signal: NodeJS.Signals }
  /** The program never started. */
  | { error: string; missing: boolean };

/** Runs a program with no shell, on this process's standard streams, and passes signals on. */
export async function runChild([program = "", ...args]: string[]): Promise<Exit> {
  try {
    const child = spawn(program, args, { stdio: "inherit", env: childEnvironment() });
    // A terminal sends its own to both processes, and to some programs a second means "abort".
    const typed = hasTerminal() ? ["SIGINT", "SIGQUIT"] : [];
    for (const signal of [...stopSignals, "SIGUSR2"] as const) {
      if (!typed.includes(signal)) process.on(signal, () => child.kill(signal));
    }
    await once(child, "exit");
    return child.signalCode ? { signal: child.signalCode } : { code: child.exitCode ?? 1 };
  } catch (error) {
    return { error: messageOf(error), missing: (error as NodeJS.ErrnoException).code === "ENOENT" };
  }
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}
