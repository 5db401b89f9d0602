import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npm, root, runStep, tool } from "./run.mjs";

const dist = join(root, "sdk", "dist");

export async function packSdk() {
  rmSync(dist, { recursive: true, force: true });
  await runStep(tool("typescript/bin/tsc", "-p", "sdk/tsconfig.build.json"));
  await bundleCommand();
  const draft = mkdtempSync(join(root, "dist", ".sdk-"));
  await runStep(npm("pack", "./sdk", "--pack-destination", draft));
  const [tarball = ""] = readdirSync(draft);
  renameSync(join(draft, tarball), join(root, "dist", "countersign-sdk.tgz"));
  rmSync(draft, { recursive: true });
}

/** The command carries the MCP packages, so that the SDK installs from its own server alone. */
async function bundleCommand() {
  const esbuild = await import("esbuild");
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ["sdk/src/cli/main.ts"],
    outdir: join(dist, "cli"),
    bundle: true,
    splitting: true,
    platform: "node",
    target: "node20",
    format: "esm",
    // For the CommonJS packages among them.
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
    metafile: true,
    logLevel: "warning",
  });
  await esbuild.stop();
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => /^(licen[cs]e|notice)/i.test(name))
      .map((name) => `${folder}\n\n${readFileSync(join(root, folder, name), "utf8")}`),
  );
  writeFileSync(join(dist, "cli", "LICENSES.txt"), notices.join("\n\n"));
}
