import { execFile } from "node:child_process";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { sealEvents } from "@/lib/history/seal";
import type { Config } from "@/lib/platform/runtime";
import { timeOf } from "./report";
import { auditorEmail } from "./year-cast";

const tellPeak = `data:text/javascript,process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS))`;

/** The time and the peak memory of each whole export, and of verifying. */
export async function measureExports(config: Config): Promise<void> {
  const { packageRoot, databaseUrl, secret } = config;
  const folder = await mkdtemp(join(tmpdir(), "countersign-bench-"));
  const env = { ...process.env, DATABASE_URL: databaseUrl, COUNTERSIGN_SECRET: secret };

  async function measure(
    title: string,
    file: string | undefined,
    ...args: string[]
  ): Promise<void> {
    const start = performance.now();
    // A process inherits its parent's peak, so a small shell stands between.
    const command = ["-c", '"$@"; exit $?', "sh", process.execPath, "--import", tellPeak, ...args];
    const { stdout } = await promisify(execFile)("/bin/sh", command, { env });
    const peak = (Number(/^peak (\d+)$/m.exec(stdout)?.[1]) * 1024) / 1e6;
    const size = file ? `, a file of ${((await stat(file)).size / 1e6).toFixed(0)} MB` : "";
    const seconds = (performance.now() - start) / 1000;
    console.log(`${title}: peak ${peak.toFixed(0)} MB, ${seconds.toFixed(0)} s${size}`);
  }

  // Bundled as the product is, since a TypeScript loader has memory of its own.
  const exporter = join(packageRoot, "node_modules/.cache/bench/export-history.mjs");
  const entryPoints = [join(import.meta.dirname, "export-history.ts")];
  await build({
    entryPoints,
    outfile: exporter,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  try {
    for (const format of ["csv", "jsonl"]) {
      const file = join(folder, format);
      await measure(
        `Export as ${format}`,
        file,
        exporter,
        JSON.stringify(config),
        auditorEmail,
        format,
        file,
      );
      await rm(file);
    }
    console.log(`Sealing, s: ${((await timeOf(sealEvents)) / 1000).toFixed(0)}`);
    const [audit, log] = [[join(packageRoot, "dist/cli.js"), "audit"], join(folder, "log")];
    await measure("audit export --with-content", log, ...audit, "export", log, "--with-content");
    await measure("audit verify FILE", undefined, ...audit, "verify", log);
    await measure("audit verify", undefined, ...audit, "verify");
  } finally {
    await rm(folder, { recursive: true });
  }
}
