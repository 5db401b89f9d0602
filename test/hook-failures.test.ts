import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import {
  agentCommand,
  brokenServers,
  pendingProposal,
  proposals,
  serverThat,
} from "./agent-programs";
import { acceptPreset, denied, test as base } from "./hook-host";
import { eventually } from "./sdk-fixtures";

/** Each test breaks a call that a rule would otherwise allow. */
const test = base.extend<{ glob: () => Promise<object> }>({
  glob: async ({ bare, reviewer }, use) => {
    await bare.install("--wait", "0");
    await acceptPreset(reviewer);
    const glob = () => bare.use("Glob", { pattern: "*" });
    expect(await glob()).toMatchObject({ decision: "allow" });
    await use(glob);
    expect(bare.runs).toHaveLength(1);
  },
});

test("with the server down, the call is denied", async ({ glob, gate }) => {
  await gate.restart(async () => expect(await glob()).toMatchObject(denied("Cannot reach")));
});

test.for(brokenServers)(
  "a server that %s gets a denial",
  async ([, start], { glob, bare, gate }) => {
    bare.rewire(gate.url, await start());

    expect(await glob()).toMatchObject(denied("Nothing ran"));
  },
);

test("a silent server or host gets a denial from the hook's own deadline", async ({
  glob,
  bare,
  gate,
}) => {
  bare.rewire(gate.url, await serverThat(() => {}));

  const answers = await Promise.all([glob(), bare.send(null).answer()]);
  expect(answers).toMatchObject([denied("No answer came in time"), denied("in time")]);
});

test("a missing key is a denial", async ({ glob, bare }) => {
  rmSync(join(bare.home, ".config"), { recursive: true });
  expect(await glob()).toMatchObject(denied("There is no key in"));

  bare.rewire(/--key-file .*?\.key'/g, "");
  expect(await glob()).toMatchObject(denied("Set COUNTERSIGN_KEY"));
});

test("a state folder that cannot be written is a denial", async ({ glob, bare }) => {
  rmSync(join(bare.home, ".local"), { recursive: true });
  bare.write("../.local", "");

  expect(await glob()).toMatchObject(denied("Nothing ran"));
});

test.for([
  ["Node.js", agentCommand[0]],
  ["the script", agentCommand[1]],
  ["an option", "--wait"],
])("when %s has gone, the shell denies", async ([, word], { glob, bare }) => {
  bare.rewire(word, `${word}-gone`);

  expect(await glob()).toMatchObject(denied("could not run, so nothing ran"));
});

test("garbage and huge input are denials", async ({ glob: _, bare }) => {
  const event = (...call) => JSON.stringify(bare.event(...call));
  const inputs = [
    ...["", "null", "{}", "[", "\0\uFFFD"],
    event("Glob", { pattern: "*" }, { hook_event_name: "Other" }),
    event("Glob", { pattern: "*" }, { tool_use_id: undefined }),
    event("Bash", { command: ["rm"] }),
    event("Bash", { command: "\ud800" }),
    event("Read", { file_path: "a\0b" }),
    event("Write", { file_path: "a", content: "x".repeat(5 * 2 ** 20) }),
    event("Write", { file_path: "a", content: "x".repeat(65 * 2 ** 20) }),
  ];
  for (const input of inputs) {
    expect(await bare.send(input).answer(), input.slice(0, 300)).toMatchObject(denied());
  }
});

base.for(["SIGINT", "SIGTERM", "SIGHUP"])("%s denies and withdraws", async (signal, { host }) => {
  const hook = host.send(host.event("Bash", { command: "ls" }));
  await pendingProposal();
  process.kill(-hook.child.pid, signal);

  expect(await hook.answer()).toMatchObject(denied("withdrew"));
  expect(await proposals()).toMatchObject([{ status: "withdrawn" }]);
});

base("a hook whose shell is killed withdraws, and uses no grant", async ({ host }) => {
  const hook = host.send(host.event("Bash", { command: "ls" }));
  await pendingProposal();
  hook.child.kill("SIGKILL");

  await eventually(async () => expect(await proposals()).toMatchObject([{ status: "withdrawn" }]));
});
