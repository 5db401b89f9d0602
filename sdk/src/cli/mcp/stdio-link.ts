import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Link, LinkEvents } from "./upstream.js";
import { decode, encode, linesOf, messageIn } from "./wire.js";

/** In a group of its own, the server can be ended together with the `npx` or shell around it. */
const hasGroups = process.platform !== "win32";

/** Starts the server. The official transport is no use here, since it rounds numbers as it reads. */
export function stdioLink(
  [command = "", ...args]: string[],
  env: NodeJS.ProcessEnv,
  events: LinkEvents,
): Link {
  const child = spawn(command, args, {
    env,
    stdio: ["pipe", "pipe", "inherit"],
    detached: hasGroups,
    windowsHide: true,
  });
  const exited = new Promise<string>((resolve) => {
    child.on("error", ({ message }) => resolve(`The MCP server did not start: ${message}`));
    child.on("exit", (code, signal) =>
      resolve(`The MCP server ended with ${signal ?? `code ${String(code)}`}`),
    );
  });
  // A broken pipe is told by the exit that caused it.
  child.stdin.on("error", () => undefined);

  async function read(): Promise<void> {
    for await (const line of linesOf(child.stdout)) {
      const messages = [decode(line)].flat().flatMap((value) => messageIn(value) ?? []);
      for (const message of messages) events.message(message);
      if (messages.length === 0 && line.trim()) console.error(line);
    }
  }
  const drained = read().catch(() => undefined);

  // Its last answers may still be in the pipe, which a process that it started may hold open.
  void exited.then(async (why) => {
    await within(500, drained);
    events.end(why);
  });

  function kill(signal: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(hasGroups ? -child.pid : child.pid, signal);
    } catch {
      // Nothing of it is left.
    }
  }

  return {
    send(message) {
      child.stdin.write(encode(message));
      return Promise.resolve();
    },
    async close() {
      const gone = Promise.all([exited, drained]);
      child.stdin.end();
      await within(500, gone);
      kill("SIGTERM");
      await within(1000, gone);
      kill("SIGKILL");
      child.stdout.destroy();
    },
  };
}

function within(milliseconds: number, work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, sleep(milliseconds, undefined, { ref: false })]);
}
