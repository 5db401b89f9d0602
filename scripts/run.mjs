import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");

/** A failure whose message says all that there is to say. */
export class SetupError extends Error {}

/**
 * Runs a program in the checkout and gives its exit code. Signals are passed on, so that it
 * never outlives this process, and they end this process once it is gone.
 * @param {string[]} command
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export async function run([program = "", ...args], options) {
  const child = spawn(program, args, { cwd: root, stdio: "inherit", ...options });
  const interruption = new AbortController();
  const interrupt = () => {
    if (interruption.signal.aborted) return;
    interruption.abort();
    child.kill("SIGINT");
  };
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) process.on(signal, interrupt);
  await once(child, "exit");
  for (const signal of signals) process.off(signal, interrupt);
  if (interruption.signal.aborted) process.exit(130);
  return child.exitCode ?? 1;
}

/**
 * Runs a step of the set-up, and shows its output only if it fails.
 * @param {string[]} command
 */
export async function runStep(command) {
  const log = join(root, "dist", "last-step.log");
  const output = openSync(log, "w");
  const code = await run(command, {
    stdio: ["ignore", output, output],
    env: { ...process.env, NODE_ENV: "production" },
  });
  closeSync(output);
  if (code === 0) return;
  console.error(`\n${readFileSync(log, "utf8")}`);
  throw new SetupError("Set-up failed. Mend the error above, then try again.");
}

/**
 * A command that runs a script of an installed package.
 * @param {string} script
 * @param {string[]} args
 */
export function tool(script, ...args) {
  return [process.execPath, join(root, "node_modules", script), ...args];
}

/**
 * A command that runs npm. When npm runs us, as in a global install, its own flags are in the
 * environment, and those that would send this one astray are cancelled.
 * @param {string[]} args
 */
export function npm(...args) {
  const script = process.env.npm_execpath;
  const program = script?.endsWith("npm-cli.js") ? [process.execPath, script] : ["npm"];
  const here = ["--global=false", "--location=project", "--dry-run=false", "--json=false"];
  return [...program, ...args, ...here, "--ignore-scripts", "--loglevel=error"];
}
