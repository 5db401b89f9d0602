import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { defaultDataFolder } from "../data-folder";
import { findProgram } from "./find-program";
import { findOrInstall } from "./install";
import { runProgram } from "./run-program";

// The tests run the examples in other languages with these.

export function findOrInstallPython(): Promise<string> {
  const trial = ["-c", "import http.client, pty, uuid"];
  return findOrInstallProgram("python3", "python", "3.8", trial);
}

export function findOrInstallCurl(): Promise<string> {
  return findOrInstallProgram("curl", "curl", "7.76", ["--fail-with-body", "--version"]);
}

/** A program counts only if it passes its trial: it may be too old, or a shim for nothing. */
async function findOrInstallProgram(
  name: string,
  recipe: string,
  oldest: string,
  trial: string[],
): Promise<string> {
  const prefix = join(defaultDataFolder(), "conda", recipe);
  const shelves = [prefix, `/opt/homebrew/opt/${recipe}`, `/usr/local/opt/${recipe}`, "/usr"];
  // Test files start side by side, and a package manager refuses to run twice at once.
  const retries = { retries: 9000, factor: 1, minTimeout: 100 };
  const unlock = await lock(join(tmpdir(), "countersign-install"), { realpath: false, retries });
  return findOrInstall({
    name: `${name} ${oldest} or later`,
    async find() {
      for (const path of [findProgram(name), ...shelves.map((one) => join(one, "bin", name))]) {
        if (path && (await runProgram(path, trial)).ok) return path;
      }
      return undefined;
    },
    apt: `${name} (>= ${oldest})`,
    brew: [recipe],
    conda: { spec: `${recipe}>=${oldest}`, prefix },
  }).finally(unlock);
}
