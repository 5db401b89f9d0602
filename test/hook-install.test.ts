import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { asTyped } from "@/sdk/src/cli/shell-words";
import { agentCommand, examplesIn, pendingProposal, startProgram } from "./agent-programs";
import { test } from "./hook-host";

const formatter = { matcher: "Edit", hooks: [{ type: "command", command: "format" }] };
const theirs = {
  permissions: { deny: ["Read(.env)"] },
  hooks: { Stop: [formatter], PostToolUse: [formatter] },
  model: "opus",
};

test("the manual's example installs a hook that works", async ({ bare, reviewer }) => {
  const examples = await examplesIn("claude-code.md", "sh");
  const example = examples.find((code) => code.includes("claude-code install"));
  const script = `alias countersign-agent="${asTyped(agentCommand)}"\n${example}`;
  const env = { HOME: bare.home, ...bare.credentials };
  const { stdout } = await startProgram(["sh", "-c", script], { cwd: bare.project, env }).ended;
  expect(stdout).toMatch(/accepts the preset: http.*name=claude-code\n/);
  expect(stdout).not.toMatch("left out");

  const call = bare.use("Write", { file_path: bare.path("a"), content: "Hello" });
  await reviewer.approve(await pendingProposal());
  await call;
  expect(bare.read("a")).toBe("Hello");
});

test("the host is told to wait longer than the hook does, and to block", async ({ bare }) => {
  await bare.install("--wait", "1000");

  expect(bare.hookFor()).toMatchObject({ timeout: 1030, onFailure: "block" });
});

test("the key is kept in a private file outside the project", async ({ host, agent }) => {
  const folder = join(host.home, ".config/countersign");
  const file = join(folder, readdirSync(folder)[0]);

  expect(readFileSync(file, "utf8").trim()).toBe(agent.key);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(host.project, { recursive: true })).toHaveLength(2);
  expect(host.read(host.settingsFile)).not.toContain(agent.key);
});

test("installing loses nothing, can be repeated, and can be undone", async ({ bare }) => {
  const original = `${JSON.stringify(theirs, null, "\t")}\n`.replaceAll("\n", "\r\n");
  const dotfile = bare.write("../dotfiles/claude.json", original);
  await chmod(dotfile, 0o600);
  bare.write(".claude/other", "");
  symlinkSync(dotfile, bare.settingsFile);

  await bare.install("--wait", "5");
  await bare.install();
  const installed = bare.read(dotfile);
  await bare.install();
  expect(bare.read(dotfile)).toBe(installed);
  const own = expect.objectContaining({ matcher: expect.stringContaining("Bash|") });
  expect(bare.settings()).toEqual({
    ...theirs,
    hooks: {
      ...theirs.hooks,
      PreToolUse: [own],
      PostToolUse: [formatter, own],
      PostToolUseFailure: [own],
    },
  });

  await bare.command(["uninstall"]);
  expect(bare.read(dotfile)).toBe(original);
  expect(statSync(dotfile).mode & 0o777).toBe(0o600);
  expect(lstatSync(bare.settingsFile).isSymbolicLink()).toBe(true);
});

test("a hook that somebody put beside this one survives", async ({ host }) => {
  const settings = host.settings();
  settings.hooks.PostToolUse[0].hooks.push(...formatter.hooks);
  host.write(host.settingsFile, JSON.stringify(settings));
  await host.install();

  const commands = host.settings().hooks.PostToolUse.flatMap(({ hooks }) => hooks);
  expect(commands).toEqual([host.hookFor("PostToolUseFailure"), ...formatter.hooks]);
});

test("settings that cannot be read are left as they are", async ({ bare }) => {
  for (const text of [
    '{ "a": 1, }',
    "[]",
    '{ "hooks": [] }',
    '{ "hooks": { "PreToolUse": {} } }',
  ]) {
    bare.write(bare.settingsFile, text);
    const { code, stderr } = await bare.command(["install"]);

    expect({ code, text: bare.read(bare.settingsFile) }).toEqual({ code: 2, text });
    expect(stderr).toMatch("was left as it is");
  }
});

test("a wrong key installs nothing", async ({ bare }) => {
  const { code, stderr } = await bare.command(["install"], { COUNTERSIGN_KEY: "cs_wrong" });

  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching("replaced or revoked"),
  });
  expect(existsSync(bare.settingsFile)).toBe(false);
});

test("--user installs the same command for every project", async ({ host }) => {
  await host.install("--user");

  expect(JSON.parse(host.read("../.claude/settings.json"))).toEqual(host.settings());
});

test("print changes nothing, and holds no key", async ({ bare, agent }) => {
  const { stdout } = await bare.command(["print"]);

  expect(JSON.parse(stdout).hooks.PreToolUse[0].hooks[0].command).toMatch(agent.url);
  expect(stdout).not.toContain(agent.key);
  expect(readdirSync(bare.home, { recursive: true })).toEqual(["project"]);
});
