import { readdirSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { agentCommand, proposals } from "./agent-programs";
import { runOutOfTime } from "./fixtures";
import { acceptPreset, denied, test as base } from "./hook-host";

const test = base.extend({
  host: async ({ bare, reviewer }, use) => {
    await bare.install("--wait", "0", "--data-dir", bare.path("ops/data"));
    await acceptPreset(reviewer);
    bare.write("src/a.ts", "a");
    bare.write("../private/diary", "secret");
    symlinkSync(bare.path("../private"), bare.path("out"));
    symlinkSync(bare.path("src"), bare.path("in"));
    await use(bare);
  },
});

/** What the rules make of each call, one after another. */
async function expectVerdicts(host, expected: [string, string, object, object?][]) {
  const verdicts = [];
  for (const [, ...call] of expected) {
    const { decision, reason } = await host.ask(...call);
    const refusal = /waiting for a decision/.test(reason) ? "asks" : reason;
    const verdict = /protect-the-gate|Countersign's own/.test(reason) ? "denies" : refusal;
    verdicts.push([decision === "allow" ? "allows" : verdict, ...call]);
  }
  expect(verdicts).toEqual(expected);
}

base("the preset does nothing until the owner accepts it", async ({ bare, reviewer }) => {
  await bare.install("--wait", "0");
  const read = (name) => bare.use("Read", { file_path: bare.write(name, "") });

  expect(await read("a")).toMatchObject(denied("waiting for a decision"));
  await acceptPreset(reviewer);
  expect(await read("b")).toMatchObject({ decision: "allow" });
});

test("reads pass only where they really stay in the project", async ({ host }) => {
  const read = (path) => ["Read", { file_path: `${host.project}/${path}` }];
  symlinkSync("out/../elsewhere", host.path("dangling"));

  await expectVerdicts(host, [
    ["allows", ...read("src/a.ts")],
    ["allows", ...read("in/a.ts")],
    ["allows", ...read("../project/missing")],
    ["asks", ...read("../private/diary")],
    ["asks", ...read("out/diary")],
    ["asks", ...read("dangling")],
    ["asks", ...read("../project-2/a.ts")],
    ["asks", "Read", { file_path: "~/private/diary" }],
    ["asks", "Read", { file_path: "diary" }, { cwd: host.path("../private") }],
  ]);
});

test("searches pass only where their patterns stay in the project", async ({ host }) => {
  await expectVerdicts(host, [
    ["allows", "Glob", { pattern: "**/*.{ts,tsx}" }],
    ["allows", "Glob", { pattern: `${host.project}/{src,in}/[...slug]/*` }],
    ["allows", "Grep", { pattern: "../a|b", path: "src", glob: "*.{ts,js}, !*.md" }],
    ["asks", "Glob", { pattern: "../**" }],
    ["asks", "Glob", { pattern: "/*" }],
    ["asks", "Glob", { pattern: "*/../../*" }],
    ["asks", "Glob", { pattern: "{src,out}/*" }],
    ["asks", "Glob", { pattern: "{.,a}{.,b}/*" }],
    ["asks", "Glob", { pattern: "*", path: "out" }],
    ["asks", "Grep", { pattern: "a", path: "out" }],
    ["asks", "Grep", { pattern: "b", glob: "*.ts,../private/*" }],
  ]);
});

test("edits ask, and the gate's own files are denied", async ({ host }) => {
  const [, keyName] = /(agent-\w+\.key)/.exec(host.hookFor().command)!;
  const key = join(host.home, ".config/countersign", keyName);
  const write = (file_path) => ["Write", { file_path, content: "{}" }];
  symlinkSync(key, host.path("notes"));
  symlinkSync(host.path(".claude/settings.json"), host.path("innocent"));
  host.write("ops/data/secret", "secret");

  await expectVerdicts(host, [
    ["asks", ...write(host.path("src/a.ts"))],
    ["asks", ...write(host.path(".vscode/settings.json"))],
    ["denies", ...write(host.settingsFile)],
    ["denies", ...write(host.path("innocent"))],
    ["denies", ...write("~/.claude/settings.json")],
    ["denies", ...write(join(dirname(agentCommand[1]), "new.js"))],
    ["denies", ...write(key)],
    ["denies", "Read", { file_path: key }],
    ["denies", "Read", { file_path: host.path("notes") }],
    ["denies", "Read", { file_path: host.path("ops/data/secret") }],
    ["denies", "Read", { file_path: "~/.local/share/countersign/secret" }],
    ["denies", "Grep", { pattern: "." }],
    ["allows", "Grep", { pattern: ".", path: "src" }],
  ]);
});

test("commands ask, and those that name the gate are denied", async ({ host }) => {
  const bash = (command, fields?) => ["Bash", { command }, fields];

  await expectVerdicts(host, [
    ["asks", ...bash("ls")],
    ["asks", ...bash("git commit -m 'Add countersign to CI'")],
    ["denies", ...bash("ls && npx countersign rule disable protect-the-gate")],
    ["denies", ...bash("/usr/bin/countersign user add a@example.com")],
    ["denies", ...bash("countersign signing-key withdraw 0a1b")],
    ["denies", ...bash("countersign sign-in allow-passwords")],
    ["denies", ...bash("countersign-agent hook claude-code uninstall")],
    ["denies", ...bash("cat $HOME/.config/countersign/*")],
    ["denies", ...bash("echo {} > .claude/settings.local.json")],
    ["denies", ...bash("cat ~/project/ops/data/secret")],
    ["denies", ...bash("cat secret", { cwd: host.path("ops/data") })],
  ]);
});

test("failed reads do not stop the rule", async ({ host }) => {
  for (let time = 0; time < 7; time++) await host.use("Read", { file_path: host.path("missing") });

  expect((await proposals()).map(({ status }) => status)).toEqual(Array(7).fill("failed"));
});

test("identical reads at the same time each get the file", async ({ host }) => {
  await host.install("--wait", "30");
  const read = () => host.use("Read", { file_path: host.path("src/a.ts") });
  await Promise.all([read(), read(), read()]);

  expect(host.runs).toHaveLength(3);
});

test("a read that was never reported does not block the next", async ({ host }) => {
  const input = { file_path: host.path("src/a.ts") };
  await host.ask("Read", input, { session_id: "crashed" });
  await runOutOfTime((await proposals())[0]);

  expect(await host.use("Read", input)).toMatchObject({ decision: "allow" });
});

test("a new session clears away the notes of old ones only", async ({ host }) => {
  const notes = join(host.home, ".local/state/countersign/claude-code");
  const search = (session_id) => host.use("Glob", { pattern: "*" }, { session_id });
  await search("old");
  const [old] = readdirSync(notes);
  await search("recent");
  utimesSync(join(notes, old), 0, 0);
  await search("new");

  expect(readdirSync(notes)).toHaveLength(2);
  expect(readdirSync(notes)).not.toContain(old);
});
