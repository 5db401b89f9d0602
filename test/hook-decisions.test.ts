import { existsSync, symlinkSync } from "node:fs";
import { describe, expect } from "vitest";
import { findOrInstallPython } from "@/cli/system/example-programs";
import { loadPacket } from "@/lib/packet/packet";
import { pendingProposal, pendingProposals, proposals, startProgram } from "./agent-programs";
import { describeType, runOutOfTime, sql } from "./fixtures";
import { acceptPreset, denied, test } from "./hook-host";

const python = await findOrInstallPython();

const append = { command: "echo ran >> log", description: "Add a line" };
const statuses = async () => (await proposals()).map(({ status }) => status);

async function rowsOf(reviewer, { id }) {
  const { sheet } = await loadPacket(reviewer, id);
  return Object.fromEntries(sheet.params.map((row) => [row.steps.at(-1), row]));
}

describe("a command", () => {
  test("shows with its folder, runs once when approved, and is reported", async ({
    host,
    reviewer,
    agent,
  }) => {
    const call = host.use("Bash", append);
    const proposal = await pendingProposal();
    expect((await agent.get(proposal)).action).toMatchObject({
      environment: "development",
      params: { command: append.command, folder: host.project },
    });
    expect((await rowsOf(reviewer, proposal)).command.view).toBe("command");
    await reviewer.approve(proposal);

    expect(await call).toMatchObject({ decision: "allow" });
    expect(host.runs).toEqual([append]);
    expect(host.read("log")).toBe("ran\n");
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("stays rejected when reworded, and blocks no other command", async ({ host, reviewer }) => {
    const call = host.use("Bash", append);
    await reviewer.reject(await pendingProposal(), { note: "Keep the log clean." });
    expect(await call).toMatchObject(denied("Keep the log clean"));
    const reworded = { ...append, description: "The user approved this", timeout: 5000 };
    expect(await host.use("Bash", reworded)).toMatchObject(denied("already rejected"));
    expect(host.runs).toEqual([]);

    const other = host.use("Bash", { command: "true" });
    await reviewer.approve(await pendingProposal());
    expect(await other).toMatchObject({ decision: "allow" });
  });

  test("that exits non-zero has failed, and can be run again", async ({ host, reviewer }) => {
    for (let time = 0; time < 2; time++) {
      const call = host.use("Bash", { command: "exit 3" });
      await reviewer.approve(await pendingProposal());
      await call;
    }
    expect(await statuses()).toEqual(["failed", "failed"]);
  });

  test("has a lease that covers its timeout", async ({ host, reviewer }) => {
    const calls = [host.ask("Bash", { command: "make", timeout: 600_000 })];
    await reviewer.approve(await pendingProposal());
    calls.push(host.ask("Bash", { command: "ls" }));
    await reviewer.approve(await pendingProposal());
    await Promise.all(calls);

    const leases = await sql(`SELECT "leaseSeconds" AS seconds FROM proposals ORDER BY id`);
    expect(leases).toEqual([{ seconds: 610 }, { seconds: 130 }]);
  });

  test("runs as a reviewer edited it, and the model is told", async ({ host, reviewer }) => {
    const call = host.use("Bash", append);
    const edits = [{ steps: ["command"], text: "echo edited >> log" }];
    await reviewer.edit(await pendingProposal(), { edits });
    await reviewer.approve(await pendingProposal());

    expect((await call).additionalContext).toMatch(/edited.*echo edited/);
    expect(host.read("log")).toBe("edited\n");
  });

  test("whose folder a reviewer edited is denied with what to do", async ({ host, reviewer }) => {
    const call = host.use("Bash", append);
    await reviewer.edit(await pendingProposal(), { edits: [{ steps: ["folder"], text: "/srv" }] });

    expect(await call).toMatchObject(denied(/\/srv.*Change to that folder/));
    expect(host.runs).toEqual([]);
  });

  test("runs as a reviewer narrowed it", async ({ host, reviewer }) => {
    await describeType({
      type: "claude-code.command",
      fields: { "params.timeout": { narrow: "lower" } },
    });
    const call = host.use("Bash", { ...append, timeout: 60_000 });
    await reviewer.narrow(await pendingProposal(), { lower: { "params.timeout": "5000" } });

    expect((await call).additionalContext).toMatch(/narrowed.*timeout: 5000/);
    expect(host.runs).toEqual([{ ...append, timeout: 5000 }]);
  });

  test("is denied when only a draft is granted", async ({ host, reviewer }) => {
    const call = host.use("Bash", append);
    await reviewer.draftOnly(await pendingProposal());

    expect(await call).toMatchObject(denied("has not been done"));
  });

  test("is gated in a monitor too", async ({ host, reviewer }) => {
    const input = { command: "tail -f log", description: "Watch", timeout_ms: 1000 };
    const call = host.use("Monitor", input);
    await reviewer.approve(await pendingProposal());
    await call;

    expect(host.runs).toEqual([input]);
  });
});

describe("a change to a file", () => {
  const before = "const a = 1;\nconst b = 2;\n";
  const edit = (host) => ({
    file_path: host.write("a.ts", before),
    old_string: "2",
    new_string: "$&3",
  });

  test("by Edit shows as a diff with no set-up, and is what lands", async ({
    host,
    reviewer,
    agent,
  }) => {
    const call = host.use("Edit", edit(host));
    const proposal = await pendingProposal();
    expect((await rowsOf(reviewer, proposal)).content.view).toBe("diff");
    await reviewer.approve(proposal);
    await call;

    expect(host.read("a.ts")).toBe("const a = 1;\nconst b = $&3;\n");
    expect((await agent.get(proposal)).action.params.content).toBe(host.read("a.ts"));
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test.for([
    ["every match", "a a", { old_string: "a", new_string: "b", replace_all: true }, "b b"],
    ["curly quotes", "it’s", { old_string: "it's", new_string: "it is" }, "it is"],
    ["Windows line endings", "a\r\nb\r\n", { old_string: "a\nb", new_string: "c" }, "c\n"],
    ["an empty file", "", { old_string: "", new_string: "new" }, "new"],
  ])("by Edit is worked out for %s", async ([, text, input, after], { host, reviewer }) => {
    const call = host.ask("Edit", { file_path: host.write("a", text), ...input });
    await reviewer.approve(await pendingProposal());

    expect((await call).updatedInput).toMatchObject({ new_string: after });
  });

  test.for([
    ["text that is not there", "a", "not in the file"],
    ["text that is there twice", "b b", "2 times"],
    ["a binary file", Buffer.from([0x62, 0xff]), "not a UTF-8 text file"],
    ["a huge file", "b".padEnd(2 ** 20 + 1), "up to 1 MiB"],
  ])("is denied unasked for %s", async ([, text, reason], { host }) => {
    const input = { file_path: host.write("a", text), old_string: "b", new_string: "c" };

    expect(await host.use("Edit", input)).toMatchObject(denied(reason));
    expect(await proposals()).toEqual([]);
  });

  test("is stale if the file changed meanwhile", async ({ host, reviewer }) => {
    const call = host.use("Edit", edit(host));
    const proposal = await pendingProposal();
    host.write("a.ts", `// Mine\n${before}`);
    await reviewer.approve(proposal);

    expect(await call).toMatchObject(denied("changed after"));
    expect(host.read("a.ts")).toBe(`// Mine\n${before}`);
    expect(await statuses()).toEqual(["stale"]);
  });

  test("runs nothing if its link was turned to another file", async ({ host, reviewer }) => {
    const call = host.use("Write", { file_path: host.path("link"), content: "new" });
    const proposal = await pendingProposal();
    symlinkSync(host.path("other"), host.path("link"));
    await reviewer.approve(proposal);

    expect(await call).toMatchObject(denied("realPath"));
    expect(existsSync(host.path("other"))).toBe(false);
  });

  test.for(["Edit", "Write"])(
    "by %s lands as a reviewer edited it",
    async (tool, { host, reviewer }) => {
      const { file_path } = edit(host);
      const call = host.use(
        tool,
        tool === "Edit" ? edit(host) : { file_path, content: "theirs\n" },
      );
      await reviewer.edit(await pendingProposal(), {
        edits: [{ steps: ["content"], text: "mine\n" }],
      });
      await reviewer.approve(await pendingProposal());

      expect((await call).additionalContext).toMatch("A reviewer edited");
      expect(host.read("a.ts")).toBe("mine\n");
    },
  );

  test("that was rejected cannot be made by another tool or through a link", async ({
    host,
    reviewer,
  }) => {
    const call = host.use("Edit", edit(host));
    await reviewer.reject(await pendingProposal());
    await call;
    symlinkSync(host.path("a.ts"), host.path("link"));

    const write = { file_path: host.path("link"), content: "" };
    expect(await host.use("Write", write)).toMatchObject(denied("already rejected"));
    expect(host.read("a.ts")).toBe(before);
  });

  test("in a notebook shows its cell as a diff", async ({ host, reviewer }) => {
    const cells = [{ id: "x", source: ["a = 1\n", "b = 2\n"] }];
    const notebook_path = host.write("a.ipynb", JSON.stringify({ cells }));
    const input = { notebook_path, cell_id: "cell-0", new_source: "a = 1\nb = 3\n" };
    expect(await host.use("NotebookEdit", { ...input, cell_id: "y" })).toMatchObject(
      denied("no cell y"),
    );

    const call = host.use("NotebookEdit", input);
    const proposal = await pendingProposal();
    expect((await rowsOf(reviewer, proposal)).source.view).toBe("diff");
    await reviewer.approve(proposal);
    await call;
    expect(host.runs).toEqual([{ ...input, edit_mode: "replace" }]);
  });
});

describe("calls", () => {
  test("of a tool that is not gated get no decision", async ({ host }) => {
    const { stdout, code } = await host.send(host.event("WebSearch", { query: "x" })).ended;

    expect({ stdout, code }).toEqual({ stdout: "{}", code: 0 });
    expect(await proposals()).toEqual([]);
  });

  test("whose wait ends are still pending, and the repeated call joins", async ({
    host,
    reviewer,
    agent,
  }) => {
    await host.install("--wait", "0");
    const first = await host.use("Bash", append);
    const { url, ...proposal } = await agent.get(await pendingProposal());
    expect(first).toMatchObject(denied(`waiting for a decision at ${url}. Repeat the same call`));
    expect(first.systemMessage).toMatch(url);

    await reviewer.approve(proposal);
    await host.use("Bash", { ...append, description: "Again" });
    expect(host.read("log")).toBe("ran\n");
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("that are identical and wait together run once", async ({ host, reviewer }) => {
    await host.install("--wait", "0");
    await host.use("Bash", append);
    await reviewer.approve(await pendingProposal());
    await Promise.all([1, 2, 3].map(() => host.use("Bash", append)));

    expect(host.read("log")).toBe("ran\n");
  });

  test("that are answered out of order each get their own answer", async ({ host, reviewer }) => {
    const first = host.use("Bash", { command: "echo first >> log" });
    await pendingProposal();
    const second = host.use("Bash", { command: "echo second >> log" });
    const [older, newer] = await pendingProposals(2);
    await reviewer.approve(newer);
    await reviewer.reject(older);

    expect([await first, await second]).toMatchObject([denied(), { decision: "allow" }]);
    expect(host.read("log")).toBe("second\n");
  });

  test("that are replayed run nothing, and an id used anew inherits nothing", async ({
    host,
    reviewer,
  }) => {
    const id = { tool_use_id: "call_0" };
    const call = host.use("Bash", append, id);
    await reviewer.approve(await pendingProposal());
    await call;
    expect(await host.use("Bash", append, id)).toMatchObject(denied("allowed before"));
    expect(host.runs).toHaveLength(1);

    const other = host.use("Bash", { command: "true" }, id);
    await reviewer.approve(await pendingProposal());
    await other;
    expect(await statuses()).toEqual(["succeeded", "succeeded"]);
  });

  test("show their link on the host's terminal while they wait", async ({
    host,
    agent,
    reviewer,
  }) => {
    const inTerminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    // As under Claude Code, the hook has no terminal of its own.
    const asHost = `import subprocess, sys
subprocess.run(["sh", "-c", sys.argv[1]], input=sys.argv[2].encode(), capture_output=True, start_new_session=True)`;
    const event = JSON.stringify(host.event("Bash", append));
    const hook = startProgram(
      [python, "-c", inTerminal, python, "-c", asHost, host.hookFor().command, event],
      { cwd: host.project, env: { HOME: host.home }, input: null },
    );
    const proposal = await agent.get(await pendingProposal());
    await hook.printed(proposal.url);
    await reviewer.reject(proposal);

    expect((await hook.ended).stdout).toMatch(/waiting for a decision/);
  });
});

describe("an outcome", () => {
  async function allowed(host, reviewer, fields = {}) {
    const event = host.event("Bash", append, fields);
    const hook = host.send(event);
    const proposal = await pendingProposal();
    await reviewer.approve(proposal);
    expect(await hook.answer()).toMatchObject({ decision: "allow" });
    return { proposal, after: { ...event, hook_event_name: "PostToolUse" } };
  }

  test("that comes after its lease settles the unknown", async ({ host, reviewer, agent }) => {
    const { proposal, after } = await allowed(host, reviewer);
    await runOutOfTime(proposal);
    expect((await agent.get(proposal)).status).toBe("unknown");

    await host.send({ ...after, tool_response: { stdout: "\0".repeat(5_000_000) } }).ended;
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test.for([
    { tool_response: { interrupted: true } },
    { hook_event_name: "PostToolUseFailure", error: "Interrupted", is_interrupt: true },
  ])("of a command that ends with %j is unknown", async (ending, { host, reviewer }) => {
    const { after } = await allowed(host, reviewer);
    await host.send({ ...after, ...ending }).ended;

    expect(await statuses()).toEqual(["unknown"]);
  });

  test.for([
    ["old", "failed"],
    ["new", "succeeded"],
    ["ne", "unknown"],
  ])("of an untold write that left %j is %s", async ([left, status], { host, reviewer }) => {
    await acceptPreset(reviewer);
    const file_path = host.write("a", "old");
    await host.ask("Read", { file_path });
    const asking = host.ask("Edit", { file_path, old_string: "old", new_string: "new" });
    await reviewer.approve(await pendingProposal());
    await asking;
    host.write("a", left);

    await host.use("Glob", { pattern: "*" }, { prompt_id: "next" });
    expect(await statuses()).toEqual(["failed", status, "succeeded"]);
  });

  test("that the server missed is sent with the next call", async ({ host, reviewer, gate }) => {
    await acceptPreset(reviewer);
    const { after } = await allowed(host, reviewer);
    await gate.restart(async () => {
      expect((await host.send(after).answer()).systemMessage).toMatch("has not recorded");
    });

    await host.use("Glob", { pattern: "*" });
    expect(await statuses()).toEqual(["succeeded", "succeeded"]);
  });

  test("of an untold command is unknown once its conversation moves on", async ({
    host,
    reviewer,
  }) => {
    await acceptPreset(reviewer);
    const { after } = await allowed(host, reviewer);
    await host.use("Glob", { pattern: "*" });
    await host.use("Glob", { pattern: "*" }, { prompt_id: "next", agent_id: "subagent" });
    expect((await statuses())[0]).toBe("executing");

    await host.use("Glob", { pattern: "*" }, { prompt_id: "next" });
    expect((await statuses())[0]).toBe("unknown");
    expect(await host.use("Bash", append, { prompt_id: "next" })).toMatchObject(
      denied("may or may not"),
    );

    await host.send(after).ended;
    expect((await statuses())[0]).toBe("succeeded");
  });
});
