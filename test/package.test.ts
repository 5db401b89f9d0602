import { execFile } from "node:child_process";
import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageRoot } from "@/cli/package-root";
import manifest from "@/package.json";
import { answers, freePort, launch, scratchFolder } from "./launcher-process";

const run = promisify(execFile);

/** Unpacks the package beside its declared dependencies and no others, as npm would, offline. */
async function installPackage(folder: string): Promise<string> {
  const pack = ["pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", folder];
  await run("npm", pack, { cwd: packageRoot });
  const modules = join(folder, "a project", "node_modules");
  const root = join(modules, "countersign");
  await mkdir(root, { recursive: true });
  const tarball = join(folder, `countersign-${manifest.version}.tgz`);
  await run("tar", ["-xzf", tarball, "-C", root, "--strip-components=1"]);
  for (const name of Object.keys(manifest.dependencies)) {
    await mkdir(dirname(join(modules, name)), { recursive: true });
    await symlink(join(packageRoot, "node_modules", name), join(modules, name));
  }
  return root;
}

test("the packed package runs the demo outside the checkout", async () => {
  const root = await installPackage(await scratchFolder());
  expect(await readdir(root)).not.toContain("lib");
  expect(await readdir(join(root, ".next"))).not.toContain("cache");

  const demo = launch(["demo"], { PORT: await freePort() }, { root });
  const url = await demo.printed(/http:\/\/localhost:\d+/);
  await demo.printed(/\/proposals\//);

  const page = await (await fetch(`${url}/sign-in`)).text();
  expect(page).toContain("Demo reviewer");
  expect(await answers(url + /\/_next\/static\/[^"]+\.css/.exec(page)![0])).toBe(true);
});

test("the SDK's tarball installs by itself, with its types", async () => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, "package.json"), "{}");
  const tarball = join(packageRoot, "dist/countersign-sdk.tgz");
  await run(
    "npm",
    ["install", "--offline", "--legacy-peer-deps", "--no-audit", "--prefix", cwd, tarball],
    { cwd },
  );

  const program = 'import("@countersign/sdk").then((sdk) => console.log(typeof sdk.Countersign))';
  expect((await run(process.execPath, ["-e", program], { cwd })).stdout).toBe("function\n");
  const verifier =
    'import("@countersign/sdk/verify").then((it) => console.log(typeof it.actionVerifier))';
  expect((await run(process.execPath, ["-e", verifier], { cwd })).stdout).toBe("function\n");
  expect(await readdir(join(cwd, "node_modules/@countersign/sdk/dist"))).toContain("index.d.ts");
});
