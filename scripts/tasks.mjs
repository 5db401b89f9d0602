import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, targets } from "./build.mjs";
import { root, run, SetupError, tool } from "./run.mjs";
import { runTests } from "./test.mjs";

/** @type {Record<string, (args: string[]) => Promise<number>>} */
const tasks = {
  async build() {
    await build(targets.everything);
    return 0;
  },
  async cli(args) {
    const serves = args[0] === "start" || args[0] === "demo";
    await build(serves ? targets.everything : targets.command);
    return become(join(root, "dist", "cli.js"), args);
  },
  async agent(args) {
    await build(targets.agent);
    return become(join(root, "sdk", "dist", "cli", "main.js"), args);
  },
  async dev() {
    await build(targets.development);
    const watch = tool("tsx/dist/cli.mjs", "watch", "--clear-screen=false", "cli/main.ts");
    // Detached, it hears Ctrl-C once, from us. At a second it would kill the service undrained.
    return run([...watch, "start", "--dev"], {
      detached: true,
      stdio: ["ignore", "inherit", "inherit"],
    });
  },
  async test(args) {
    if (args.length > 0) {
      throw new SetupError(
        "To run one file, use `npx vitest run FILE` or `npx playwright test FILE`.",
      );
    }
    await build(targets.everything);
    return runTests();
  },
  async bench(args) {
    await build(targets.everything);
    return run([process.execPath, "--import", "tsx", "bench/main.ts", ...args]);
  },
  async format(args) {
    await build(targets.source);
    const mode = args.length > 0 ? args : ["--write"];
    return run(tool("prettier/bin/prettier.cjs", ...mode, "."));
  },
  async lint(args) {
    await build(targets.source);
    return run(tool("eslint/bin/eslint.js", "--max-warnings", "0", ...args, "."));
  },
  async typecheck(args) {
    await build(targets.source);
    return run(tool("typescript/bin/tsc", ...args));
  },
};

/**
 * Runs a command in the folder where the user typed, and in this process.
 * @param {string} command
 * @param {string[]} args
 */
async function become(command, args) {
  process.chdir(process.env.INIT_CWD ?? ".");
  process.argv = [process.execPath, command, ...args];
  await import(pathToFileURL(command).href);
  return Number(process.exitCode ?? 0);
}

/**
 * Does what the task needs first, then the task, and gives the exit code.
 * @param {string} name
 * @param {string[]} args
 */
export async function runTask(name, args) {
  try {
    const task = tasks[name];
    if (!task) throw new SetupError(`Name one of these tasks: ${Object.keys(tasks).join(", ")}.`);
    return await task(args);
  } catch (error) {
    console.error(error instanceof SetupError ? error.message : error);
    return 1;
  }
}
