import { chmodSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./run.mjs";

/** Bundles the command, the server and the examples into dist/. Packages stay outside. */
export async function bundle() {
  const esbuild = await import("esbuild");
  const dist = join(root, "dist");
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: {
      cli: "cli/main.ts",
      "exit-with-parent": "cli/exit-with-parent.ts",
      shop: "examples/shop/main.ts",
      agents: "examples/agents/main.ts",
    },
    outdir: dist,
    bundle: true,
    // Without it, every command would load the server's packages.
    splitting: true,
    packages: "external",
    platform: "node",
    target: "node20",
    format: "esm",
    metafile: true,
    logLevel: "warning",
  });
  await esbuild.stop();
  chmodSync(join(dist, "cli.js"), 0o755);

  const current = Object.keys(metafile.outputs).map((path) => basename(path));
  for (const name of readdirSync(dist)) {
    if (name.endsWith(".js") && !current.includes(name)) rmSync(join(dist, name));
  }
}
