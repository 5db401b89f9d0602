import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer, type AddressInfo, type Server } from "node:net";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { packageRoot } from "@/cli/package-root";

export type Settings = Record<string, string>;

export const patiently = { timeout: 50_000, interval: 50 };

/** Starts the built command as a terminal would: in its own process group, with few settings. */
export function launch(
  args: string[],
  settings: Settings,
  { input = "", root = packageRoot } = {},
) {
  const child = spawn(process.execPath, [join(root, "dist/cli.js"), ...args], {
    cwd: "/",
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...settings },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  child.stdin.end(input);
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });

  return {
    pid: child.pid!,
    ended,
    /** Waits for standard output to match, and gives the match. */
    printed: (pattern: RegExp) =>
      vi.waitFor(() => {
        const match = pattern.exec(output.stdout);
        if (!match)
          throw new Error(`Nothing matches ${pattern}:\n${output.stdout}${output.stderr}`);
        return match[1] ?? match[0];
      }, patiently),
    signal(name: NodeJS.Signals) {
      process.kill(-child.pid!, name);
      return ended;
    },
  };
}

export const countersign = (...args: Parameters<typeof launch>) => launch(...args).ended;

/** A folder that lasts for one test, and that the postgres account can enter. */
export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp("/tmp/countersign-test-");
  await chmod(folder, 0o755);
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function occupyPort(): Promise<{ port: string; server: Server }> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: String((server.address() as AddressInfo).port), server };
}

export async function freePort(): Promise<string> {
  const { port, server } = await occupyPort();
  await once(server.close(), "close");
  return port;
}

export function answers(url: string): Promise<boolean> {
  return fetch(url).then(
    (response) => response.ok,
    () => false,
  );
}

/** The id of the data folder's PostgreSQL, which removes the file as the last thing it does. */
export function postgresPid(dataFolder: string): Promise<number | undefined> {
  return readFile(join(dataFolder, "postgres/postmaster.pid"), "utf8").then(
    parseInt,
    () => undefined,
  );
}
