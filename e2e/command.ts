import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";

export const packageRoot = join(import.meta.dirname, "..");

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a process, and keeps all that it prints. */
export function startProcess(program: string, args: string[], env: object, cwd = packageRoot) {
  const { PATH, HOME } = process.env;
  const child = spawn(program, args, { cwd, env: { PATH, HOME, ...env } });
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  return {
    output: () => output,
    async printed(pattern: RegExp) {
      await expect.poll(() => output, { timeout: 60_000, intervals: [50] }).toMatch(pattern);
      return pattern.exec(output)!.at(-1)!;
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}

/** The built `countersign` command. */
export const countersign = (args: string[], env: object) =>
  startProcess(process.execPath, ["dist/cli.js", ...args], env);
