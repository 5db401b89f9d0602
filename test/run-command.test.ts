import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { findOrInstallPython } from "@/cli/system/example-programs";
import { loadPacket } from "@/lib/packet/packet";
import { asTyped } from "@/sdk/src/cli/shell-words";
import {
  agentCommand,
  brokenServers,
  examplesIn,
  pendingProposal,
  pendingProposals,
  proposals,
  startProgram,
} from "./agent-programs";
import { runOutOfTime, test as base, writeRule } from "./fixtures";
import { scratchFolder } from "./launcher-process";
import { withConnectors } from "./sdk-connector-fixtures";

const python = await findOrInstallPython();

const deploy = ["--", "sh", "-c", "echo ran >> log"];
const statuses = async () => (await proposals()).map(({ status }) => status);

async function createJob(agent) {
  const cwd = realpathSync(await scratchFolder());
  const env = { HOME: cwd, COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...author, ...args], { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  const write = (name: string, text: string, mode?: number) =>
    writeFileSync(join(cwd, name), text, { mode });
  return {
    ...{ cwd, env, write },
    start: (args: string[], settings = {}, input = "") =>
      startProgram([...agentCommand, "run", ...args], { cwd, env: { ...env, ...settings }, input }),
    log: () => (existsSync(join(cwd, "log")) ? readFileSync(join(cwd, "log"), "utf8") : ""),
    commit(text: string) {
      write("app", text);
      git("-c", "init.defaultBranch=main", "init", "--quiet");
      git("add", "app");
      git("commit", "--quiet", "--message", text);
      return git("rev-parse", "HEAD").toString().trim();
    },
  };
}

const test = base.extend<{ job: Awaited<ReturnType<typeof createJob>>; allowed: unknown }>({
  job: async ({ agent }, use) => use(await createJob(agent)),
  allowed: async ({ agent: _ }, use) => use(await writeRule({ type: "shell.run" })),
});

const factsOf = async (reviewer, { id }) =>
  JSON.parse((await loadPacket(reviewer, id)).sheet.json).facts;

test("the manual's example shows the command, commit and plan, and applies once", async ({
  job,
  agent,
  reviewer,
}) => {
  job.write("countersign-agent", `#!/bin/sh\nexec ${asTyped(agentCommand)} "$@"`, 0o755);
  job.write(
    "terraform",
    '#!/bin/sh\n[ "$1" = plan ] && printf plan > tfplan; echo "$@" >> log',
    0o755,
  );
  const commit = job.commit("one");
  const [example] = (await examplesIn("scripts.md", "sh")).filter((code) =>
    code.includes("tfplan"),
  );
  const env = { ...job.env, PATH: `${job.cwd}:${process.env.PATH}`, CI_PIPELINE_ID: "7" };
  const script = startProgram(["sh", "-c", example], { cwd: job.cwd, env });

  const proposal = await agent.get(await pendingProposal());
  await script.printed(`countersign: Waiting for a decision: ${proposal.url}\n`);
  const sha256 = createHash("sha256").update("plan").digest("hex");
  expect(proposal.action).toEqual({
    ...{
      type: "terraform.apply",
      environment: "staging",
      target: { type: "stack", id: "network" },
    },
    params: {
      ...{ command: ["terraform", "apply", "tfplan"], folder: job.cwd, commit },
      files: [{ name: "tfplan", size: 4, sha256 }],
    },
  });
  expect(await factsOf(reviewer, proposal)).toMatchObject({ branch: "main", dirty: true });
  await reviewer.approve(proposal);
  expect(await script.ended).toMatchObject({ code: 0, stdout: "" });

  const again = await startProgram(["sh", "-c", example], { cwd: job.cwd, env }).ended;
  expect(again).toMatchObject({ code: 120, stderr: expect.stringMatching("already done") });
  expect(job.log().match(/apply tfplan/g)).toHaveLength(1);
});

describe("a command that is granted", () => {
  test("gets its exact arguments and the streams, but no shell and no key", async ({
    job,
    reviewer,
  }) => {
    const words = ["a b", "$HOME; *", "", "--help", "--"];
    const program = `console.log(JSON.stringify([process.argv.slice(1), fs.readFileSync(0, "utf8"), process.env]))`;
    const run = job.start(
      ["--", process.execPath, "-e", program, ...words],
      { MINE: "kept", CI_SECRET: `Bearer ${job.env.COUNTERSIGN_KEY}` },
      "input",
    );
    await reviewer.approve(await pendingProposal());

    const [argv, input, env] = JSON.parse((await run.ended).stdout);
    expect([argv, input, env.MINE, env.COUNTERSIGN_KEY ?? env.CI_SECRET]).toEqual([
      words,
      "input",
      "kept",
      undefined,
    ]);
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test.for([
    ["exits with 3", ["sh", "-c", "exit 3"], 3],
    ["is missing", ["./missing"], 127],
    ["is not a program", ["/"], 126],
  ])("and %s has failed", async ([, command, code], { job, allowed: _ }) => {
    expect(await job.start(["--", ...command]).ended).toMatchObject({ code });
    expect(await statuses()).toEqual(["failed"]);
  });

  test("and dies of a signal has an unknown outcome", async ({ job, allowed: _ }) => {
    job.write("dies", "kill -KILL $$");
    const { code, stderr } = await job.start(["--", "sh", "dies"]).ended;

    expect({ code, stderr }).toEqual({ code: 137, stderr: expect.stringMatching("SIGKILL") });
    expect(await statuses()).toEqual(["unknown"]);
  });

  const counter = `for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => {
    fs.appendFileSync("log", name); console.log("got", name); if (name === "SIGTERM") process.exit(9) });
    console.log("ready", process.ppid); setInterval(() => {}, 1000)`;

  test("is passed signals", async ({ job, reviewer }) => {
    const run = job.start(["--", process.execPath, "-e", counter]);
    await reviewer.approve(await pendingProposal());
    await run.printed(/ready \d+/);
    run.child.kill("SIGINT");
    await run.printed("got SIGINT");
    run.child.kill("SIGTERM");

    expect(await run.ended).toMatchObject({ code: 9 });
    expect(await statuses()).toEqual(["failed"]);
  });

  test("in a terminal has a live status line, and hears Ctrl-C once", async ({ job, reviewer }) => {
    const inTerminal = [python, "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];
    const command = [...inTerminal, ...agentCommand, "run", "--", process.execPath, "-e", counter];
    const run = startProgram(command, { ...job, input: null });
    await run.printed("\r\x1b[2Kcountersign: waiting for 0:0");
    await reviewer.approve(await pendingProposal());
    await run.printed(/ready \d+\r/);
    run.child.stdin.write("\x03");
    await run.printed("got SIGINT");
    process.kill(Number(/ready (\d+)/.exec(run.output.stdout)![1]), "SIGTERM");
    await run.ended;

    expect(job.log()).toBe("SIGINTSIGTERM");
  });

  test("runs as a reviewer edited it, but in no other folder", async ({ job, reviewer }) => {
    const run = job.start(deploy);
    const edits = [{ steps: ["command", 2], text: "echo edited >> log" }];
    await reviewer.edit(await pendingProposal(), { edits });
    await reviewer.approve(await pendingProposal());
    expect(await run.ended).toMatchObject({ code: 0 });

    const moved = job.start(deploy);
    await reviewer.edit(await pendingProposal(), { edits: [{ steps: ["folder"], text: "/srv" }] });
    expect(await moved.ended).toMatchObject({ code: 125, stderr: expect.stringMatching("/srv") });
    expect(job.log()).toBe("edited\n");
  });
});

describe("nothing runs", () => {
  test.for([
    ["a rejection", 123, (reviewer, proposal) => reviewer.reject(proposal)],
    ["a draft grant", 121, (reviewer, proposal) => reviewer.draftOnly(proposal)],
    ["expiry", 122, (_, proposal) => runOutOfTime(proposal)],
  ])("after %s", async ([, code, answer], { job, reviewer }) => {
    const run = job.start(deploy);
    await answer(reviewer, await pendingProposal());

    expect(await run.ended).toMatchObject({ code, stdout: "" });
    expect(job.log()).toBe("");
  });

  test("under a rule that allows only a dry run", async ({ job }) => {
    await writeRule({ type: "shell.run", mode: "dry_run" });

    expect(await job.start(["--wait", "0", ...deploy]).ended).toMatchObject({ code: 124 });
    expect(job.log()).toBe("");
  });

  test.for([
    ["the branch moves", (job) => job.commit("two")],
    ["a dirty file changes again", (job) => job.write("app", "dirtier")],
    ["a bound file changes", (job) => job.write("b", "other")],
  ])("if %s meanwhile", async ([, change], { job, reviewer }) => {
    job.commit("one");
    for (const name of ["app", "a", "b"]) job.write(name, "dirty");
    const run = job.start(["--bind", "a", "--bind", "b", ...deploy]);
    const proposal = await pendingProposal();
    change(job);
    await reviewer.approve(proposal);

    expect(await run.ended).toMatchObject({ code: 122, stderr: expect.stringMatching("changed") });
    expect(job.log()).toBe("");
  });

  test.for(["SIGINT", "SIGTERM"])("after %s, which withdraws", async (signal, { job }) => {
    const run = job.start(deploy);
    await pendingProposal();
    run.child.kill(signal);

    expect(await run.ended).toMatchObject({ code: 128 + constants.signals[signal] });
    expect([await statuses(), job.log()]).toEqual([["withdrawn"], ""]);
  });

  // The first of these is tried again for half a minute, as a server that is down would be.
  test.for(brokenServers)("if the server %s", async ([, start], { job, allowed: _ }) => {
    const run = job.start(deploy, { COUNTERSIGN_URL: await start() });

    expect(await run.ended).toMatchObject({
      code: 125,
      stderr: expect.stringMatching("did not run"),
    });
    expect(job.log()).toBe("");
  });

  test("on a mistake in the call", async ({ job, allowed: _ }) => {
    const mistakes = [
      ["sh"],
      ["--wait", "soon"],
      ["--target", "x"],
      ["--bnid=a"],
      ["--bind", "none"],
      ["--bind", "."],
    ];
    for (const args of mistakes) {
      expect(await job.start([...args, ...deploy]).ended).toMatchObject({ code: 125 });
    }
    expect(await job.start(deploy, { COUNTERSIGN_KEY: "" }).ended).toMatchObject({ code: 125 });
    expect(await proposals()).toEqual([]);
  });
});

test("a wait that ends is pending, and jobs that take it up run it once", async ({
  job,
  reviewer,
}) => {
  const args = ["--wait", "0", "--key", "release-1", ...deploy];
  expect(await job.start(args).ended).toMatchObject({ code: 124 });
  await reviewer.approve(await pendingProposal());

  const endings = await Promise.all([1, 2, 3].map(() => job.start(args).ended));
  expect(endings.filter(({ code }) => code === 0)).toHaveLength(1);
  expect(job.log()).toBe("ran\n");
});

test("a job on another commit does not share the approval", async ({ job, reviewer }) => {
  for (const text of ["one", "two"]) {
    job.commit(text);
    await job.start(["--wait", "0", ...deploy]).ended;
  }

  const [, second] = await pendingProposals(2);
  expect(await factsOf(reviewer, second)).toMatchObject({ dirty: false, uncommitted: null });
});

test.extend(withConnectors)(
  "a connector runs in the command's place",
  async ({ job, takeOver, reviewer, shop }) => {
    await takeOver("release.deploy", "command");
    const args = ["--type", "release.deploy", "--key", "k", ...deploy];
    const first = job.start(args);
    await reviewer.approve(await pendingProposal());

    expect(await first.ended).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/through a connector.*refund-1/s),
    });
    expect((await job.start(args).ended).code).toBe(120);
    expect([job.log(), (await shop.refunds()).length]).toEqual(["", 1]);
  },
);
