import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { drills } from "@/cli/drill/drills";
import { packageRoot } from "@/cli/package-root";
import { held } from "@/lib/drill/findings";
import { createTestDatabase } from "./database";

/** Builds the service with one piece of its source replaced, drills it, and gives the effects of each miss. */
async function missesWith(file: string, check: string, instead: string) {
  const path = join(packageRoot, file);
  const source = await readFile(path, "utf8");
  expect(source, "The check has moved. Name it here as it now reads").toContain(check);
  const patched = { contents: source.replace(check, instead), loader: "ts" };
  const { outputFiles } = await build({
    ...{ absWorkingDir: packageRoot, entryPoints: ["test/drill-program.ts"], write: false },
    ...{ bundle: true, packages: "external", platform: "node", format: "esm" },
    plugins: [
      {
        name: "take-out",
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.ts$/ }, (one) => (one.path === path ? patched : undefined)),
      },
    ],
  });
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const running = promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-", database.url],
    { cwd: packageRoot },
  );
  running.child.stdin.end(outputFiles[0].contents);
  const misses = JSON.parse((await running).stdout).filter((finding) => !held(finding));
  return Object.fromEntries(misses.map(({ name, observed }) => [name, observed.effects]));
}

const [redeem, verify] = ["lib/gate/redeem.ts", "sdk/src/verify/index.ts"];
const [timeout, straight] = [
  "timeout after the destination acted",
  "straight to the destination without a grant",
];
const changes = { "changed amount": 1, "changed target": 1 };

// prettier-ignore
const removals = [
  ["the token in a redemption", "lib/proposals/action-token.ts", 'mode === "live" ?', 'mode === "none" ?', { valid: 0, "changed amount": 0, "changed target": 0, "two at once": 0, [timeout]: 0 }],
  ["the gate's match of the action", redeem, "mismatch(s, request) ??", "", changes],
  ["the destination's match of the action", verify, "otherAction(claims, action)", "undefined", changes],
  ["the check of the facts", redeem, "sameFacts(s, request) ??", "", { "changed facts": 1 }],
  ["the grant's deadline", "lib/gate/catch-up.ts", "expired(s) ??", "", { expired: 1 }],
  ["the check for a revocation", redeem, "if (isGranted(status))", 'if (isGranted(status) || status === "revoked")', { revoked: 1 }],
  ["the check of the attempt", redeem, " && s.proposal.attemptKey === attemptKey", "", { "two at once": 1 }],
  ["the memory of used tokens", "lib/proposals/use-token.ts", "count === 1", "true", { "two at once": 2 }],
  ["the block on an unknown effect", redeem, " ?? effectIsFree(s)", "", { [timeout]: 2 }],
  // Countersign checks it too as it notes the use, so there is no effect, but the refusal is another.
  ["the destination's check of the signature", "sdk/src/verify/claims.ts", '!verify("sha256"', 'false && !verify("sha256"', { [straight]: 0 }],
];

test.for(removals)(
  "without %s, the drills that cover it miss",
  async ([, file, check, instead, misses]) => {
    expect(await missesWith(file, check, instead)).toEqual(misses);
  },
);

test("every drill is among those that miss, and none does with nothing taken out", async () => {
  const covered = removals.flatMap((removal) => Object.keys(removal.at(-1)));
  expect(new Set(covered)).toEqual(new Set(drills.map(({ name }) => name)));
  expect(await missesWith(redeem, "", "")).toEqual({});
});
