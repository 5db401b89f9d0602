import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect } from "vitest";
import { packageRoot } from "@/cli/package-root";
import { findOrInstallCurl, findOrInstallPython } from "@/cli/system/example-programs";
import {
  brokenServers,
  examplesIn,
  pendingProposal,
  proposals,
  serverThat,
  startProgram,
} from "./agent-programs";
import { describeType, test, writeRule } from "./fixtures";

const python = await findOrInstallPython();
const PATH = dirname(await findOrInstallCurl()) + delimiter + process.env.PATH;
const cwd = join(packageRoot, "examples/other-languages");

const start = (command: string[], { url, key }) =>
  startProgram(command, { cwd, env: { PATH, COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key } });
const statuses = async () => (await proposals()).map(({ status }) => status);
const ranNothing = { code: 1, stdout: "", stderr: expect.stringMatching("Nothing ran") };

describe.each([
  ["sh", ["sh", "flush-cache.sh"]],
  ["python", [python, "gate.py"]],
])("the example in %s", (language, command) => {
  test("is the one in the manual", async () => {
    const source = readFileSync(join(cwd, command[1]), "utf8");

    expect(await examplesIn("other-languages.md", language)).toContain(source);
  });

  test("runs once for one approval, however many wait, and reports", async ({
    agent,
    reviewer,
  }) => {
    const programs = [1, 2, 3].map(() => start(command, agent));
    const proposal = await agent.get(await pendingProposal());
    for (const program of programs) await program.printed(proposal.url);
    await reviewer.approve(proposal);

    const endings = await Promise.all(programs.map(({ ended }) => ended));
    expect(endings.map(({ code }) => code).sort()).toEqual([0, 1, 1]);
    expect(endings.map(({ stdout }) => stdout).join("")).toMatch(/^Flushed eu.*\n$/);
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("runs when a rule allows it, and not with the server down", async ({ agent, gate }) => {
    await writeRule({ type: "cache.flush" });
    await gate.restart(async () => {
      expect(await start(command, agent).ended).toMatchObject(ranNothing);
    });

    expect(await start(command, agent).ended).toMatchObject({ code: 0 });
  });

  test.for(["reject", "draftOnly"])(
    "runs nothing after %s",
    async (answer, { agent, reviewer }) => {
      const program = start(command, agent);
      await reviewer[answer](await pendingProposal());

      expect(await program.ended).toMatchObject(ranNothing);
    },
  );

  test.for(brokenServers)("runs nothing if the server %s", async ([, broken], { agent }) => {
    const program = start(command, { ...agent, url: await broken() });

    expect(await program.ended).toMatchObject(ranNothing);
  });

  test("runs nothing on an execution that is not the one it asked for", async ({ agent }) => {
    const url = await serverThat((request, reply) => {
      const status = request.url!.endsWith("/redeem") ? "executing" : "approved";
      reply.end(JSON.stringify({ id: "0", status, url: "/0", mode: "dry_run", action: {} }));
    });

    expect(await start(command, { ...agent, url }).ended).toMatchObject(ranNothing);
  });
});

test("sh stops at a failed step, and reports a failure", async ({ agent }) => {
  await writeRule({ type: "cache.flush" });
  const source = readFileSync(join(cwd, "flush-cache.sh"), "utf8");
  const failing = source.replace("flush() {", "flush() { false;");

  expect(await start(["sh", "-c", failing], agent).ended).toMatchObject({ code: 1, stdout: "" });
  expect(await statuses()).toEqual(["failed"]);
});

test("Python runs only what is left after a narrowing", async ({ agent, reviewer }) => {
  await describeType({ type: "cache.flush", fields: { "params.regions": { narrow: "subset" } } });
  const program = start([python, "gate.py"], agent);
  await reviewer.narrow(await pendingProposal(), { keep: { "params.regions": [1] } });

  expect(await program.ended).toMatchObject({ code: 0, stdout: "Flushed us\n" });
});

test("Python reports an exception as an unknown outcome", async ({ agent }) => {
  await writeRule({ type: "cache.flush" });
  const program = 'import gate; gate.guard({"type": "cache.flush", "params": {}}, lambda _: 1 / 0)';

  expect((await start([python, "-B", "-c", program], agent).ended).stderr).toMatch("ZeroDivision");
  expect(await statuses()).toEqual(["unknown"]);
});
