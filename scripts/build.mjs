import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withBuildLock } from "./build-lock.mjs";
import { bundle } from "./bundle.mjs";
import { dependencies } from "./dependencies.mjs";
import { fingerprint } from "./fingerprint.mjs";
import { packSdk } from "./pack-sdk.mjs";
import { root, runStep, tool } from "./run.mjs";

/** @typedef {{ title: string, isFresh: () => boolean, make: () => Promise<void> }} Step */

const schema = "prisma/schema.prisma";

const client = step({
  title: "Generating the database client",
  inputs: [schema, "prisma.config.ts"],
  output: "lib/platform/generated/client.ts",
  make: () => runStep(tool("prisma/build/index.js", "generate", "--no-hints")),
});

const sdk = step({
  title: "Packing the SDK",
  inputs: ["sdk", "scripts/pack-sdk.mjs"],
  output: "dist/countersign-sdk.tgz",
  make: packSdk,
});

const command = step({
  title: "Building the command",
  inputs: ["cli", "server", "lib", "examples", "sdk/src", schema, "package.json", "scripts"],
  output: "dist/cli.js",
  make: bundle,
});

const pages = step({
  title: "Building the pages",
  inputs: ["app", "components", "lib", schema, "next.config.ts", "postcss.config.mjs"],
  output: ".next/BUILD_ID",
  make: () => runStep(tool("next/dist/bin/next", "build", "--webpack")),
});

export const targets = {
  source: [dependencies, client],
  agent: [dependencies, sdk],
  development: [dependencies, client, sdk],
  command: [dependencies, client, command],
  everything: [dependencies, client, sdk, command, pages],
};

/**
 * Makes those of the steps that are missing or stale.
 * @param {Step[]} steps
 */
export async function build(steps) {
  if (steps.every((each) => each.isFresh())) return;
  await withBuildLock(join(root, "dist", ".building"), async () => {
    for (const { title, isFresh, make } of steps) {
      if (isFresh()) continue;
      // Standard output belongs to the user's command.
      process.stderr.write(`${title}... `);
      const began = performance.now();
      await make();
      console.error(`${((performance.now() - began) / 1000).toFixed(1)} s`);
    }
  });
}

/**
 * A step that is fresh while its inputs are those that its output was made from.
 * @param {{ title: string, inputs: string[], output: string, make: () => Promise<void> }} recipe
 * @returns {Step}
 */
function step({ title, inputs, output, make }) {
  const stamp = join(root, `${output}.inputs`);
  const current = () => fingerprint(root, [...inputs, "package-lock.json", "tsconfig.json"]);
  return {
    title,
    isFresh: () =>
      existsSync(join(root, output)) &&
      existsSync(stamp) &&
      readFileSync(stamp, "utf8") === current(),
    // Read before and written after, so an edit or a crash in between leaves the step stale.
    async make() {
      const madeFrom = current();
      rmSync(stamp, { force: true });
      await make();
      writeFileSync(stamp, madeFrom);
    },
  };
}
