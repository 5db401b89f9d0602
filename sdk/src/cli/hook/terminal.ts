import { execFileSync } from "node:child_process";
import { constants, openSync, readlinkSync, writeSync } from "node:fs";

/**
 * Claude Code shows a hook's output only once the hook has ended, and gives it no terminal. So a
 * waiting call's link goes straight to Claude Code's terminal: on the top line, with the cursor put
 * back, so that what it draws stays in step.
 */
export function showBanner(pid: string | undefined, text: string): void {
  if (!pid) return;
  try {
    const device = terminalOf(pid);
    if (!/^\/dev\/(pts\/|tty)/.test(device)) return;
    const terminal = openSync(
      device,
      constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK,
    );
    const line = text.replace(/\p{Cc}/gu, "");
    writeSync(terminal, `\x1b7\x1b[1;1H\x1b[0m\x1b[2K\x1b[7m${line}\x1b[0m\x1b8`);
  } catch {
    // In an editor or in CI there is none. The spinner still names the inbox.
  }
}

function terminalOf(pid: string): string {
  if (process.platform === "linux") return readlinkSync(`/proc/${pid}/fd/2`);
  const name = execFileSync("ps", ["-o", "tty=", "-p", pid], { stdio: "pipe", timeout: 1000 });
  return `/dev/${name.toString().trim()}`;
}
