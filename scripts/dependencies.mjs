import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { npm, root, runStep } from "./run.mjs";

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @type {import("./build.mjs").Step} */
export const dependencies = {
  title: "Installing dependencies",
  // npm lists what it installed once it has finished, whoever ran it.
  isFresh() {
    const installed = packagesIn("node_modules/.package-lock.json");
    return Object.entries(packagesIn("package-lock.json")).every(
      ([path, { version, optional }]) =>
        path === "" || optional || installed[path]?.version === version,
    );
  },
  // Install scripts stay off: `prepare` would call us again, and Prisma fetches its engine itself.
  make: () => runStep(npm("ci", "--include=dev", "--include=optional", "--no-audit", "--no-fund")),
};

/**
 * @param {string} lockfile
 * @returns {Packages}
 */
function packagesIn(lockfile) {
  if (!existsSync(join(root, lockfile))) return {};
  /** @type {unknown} */
  const content = JSON.parse(readFileSync(join(root, lockfile), "utf8"));
  return /** @type {{ packages: Packages }} */ (content).packages;
}
