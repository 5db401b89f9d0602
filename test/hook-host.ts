import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import { answerPreset, viewPreset } from "@/lib/policy/answer-preset";
import { agentCommand, startProgram } from "./agent-programs";
import { test as base } from "./fixtures";
import { scratchFolder } from "./launcher-process";

const tools = {
  Bash: ({ command }, cwd) => ({ stdout: execSync(command, { cwd, stdio: "pipe" }).toString() }),
  Read: ({ file_path }) => ({ content: readFileSync(file_path, "utf8") }),
  Write: ({ file_path, content }) => writeFileSync(file_path, content),
  Edit({ file_path, old_string, new_string }) {
    const text = existsSync(file_path) ? readFileSync(file_path, "utf8") : "";
    writeFileSync(
      file_path,
      text.replace(old_string, () => new_string),
    );
  },
};

/**
 * Stands in for Claude Code, in a scratch home. It runs the hooks in the settings file through a
 * shell and, like Claude Code, runs the tool unless a hook explicitly stops it.
 */
async function createHost(agent) {
  const home = join(realpathSync(await scratchFolder()), "a user's home");
  const project = join(home, "project");
  const path = (name: string) => resolve(project, name);
  const settingsFile = path(".claude/settings.local.json");
  const credentials = { COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key };
  mkdirSync(project, { recursive: true });

  const host = {
    ...{ home, project, path, settingsFile, credentials },
    /** The input of each tool that ran. */
    runs: [] as object[],
    read: (name: string) => readFileSync(path(name), "utf8"),
    write(name: string, content: string | Buffer) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content);
      return path(name);
    },
    settings: () => JSON.parse(readFileSync(settingsFile, "utf8")),
    command: (args: string[], env = {}) =>
      startProgram([...agentCommand, "hook", "claude-code", ...args], {
        cwd: project,
        env: { HOME: home, ...credentials, ...env },
      }).ended,
    async install(...args: string[]) {
      expect(await host.command(["install", ...args])).toMatchObject({ code: 0, stderr: "" });
    },
    hookFor: (event = "PreToolUse") => host.settings().hooks[event][0].hooks[0],
    /** Changes the command in the settings, as if something had moved since it was installed. */
    rewire(from: string | RegExp, to: string) {
      writeFileSync(settingsFile, readFileSync(settingsFile, "utf8").replaceAll(from, to));
    },
    event: (tool_name: string, tool_input: object, fields = {}) => ({
      ...{ hook_event_name: "PreToolUse", session_id: "session", prompt_id: "prompt" },
      ...{ cwd: project, tool_name, tool_input, tool_use_id: randomUUID(), ...fields },
    }),
    /** Starts one hook. Text is sent as it is, and null leaves standard input open. */
    send(event, shell = ["sh", "-c"]) {
      const input = event === null || typeof event === "string" ? event : JSON.stringify(event);
      const hook = startProgram([...shell, host.hookFor(event?.hook_event_name).command], {
        ...{ cwd: project, input },
        env: { HOME: home, CLAUDE_PROJECT_DIR: project },
      });
      return { ...hook, answer: () => hook.ended.then(answerOf) };
    },
    ask: (...call) => host.send(host.event(...call)).answer(),
    /** One whole tool call: the hook before it, the tool, and the hook after it. */
    async use(...call) {
      const event = host.event(...call);
      const answer = await host.send(event).answer();
      if (answer.decision === "deny") return answer;
      const tool_input = answer.updatedInput ?? event.tool_input;
      host.runs.push(tool_input);
      let ending;
      try {
        const tool_response = tools[event.tool_name]?.(tool_input, event.cwd);
        ending = { hook_event_name: "PostToolUse", tool_response };
      } catch (error) {
        ending = { hook_event_name: "PostToolUseFailure", error: error.message };
      }
      expect(await host.send({ ...event, tool_input, ...ending }).ended).toMatchObject({ code: 0 });
      return answer;
    },
  };
  return host;
}

function answerOf({ code, stdout, stderr }) {
  if (code === 2) return { decision: "deny", reason: stderr };
  const { hookSpecificOutput = {}, systemMessage } = JSON.parse(stdout || "{}");
  const { permissionDecision, permissionDecisionReason, ...rest } = hookSpecificOutput;
  return { decision: permissionDecision, reason: permissionDecisionReason, systemMessage, ...rest };
}

export async function acceptPreset(owner) {
  const offer = (await viewPreset(owner, { agent: "support", name: "claude-code" }))!;
  await answerPreset(owner, {
    ...offer,
    actionTypes: offer.actionTypes.map(({ type }) => type),
    rules: offer.rules.map(({ rule }) => rule.name),
  });
}

export const denied = (reason: string | RegExp = "") => ({
  decision: "deny",
  reason: expect.stringMatching(reason),
});

export const test = base.extend<{
  /** Has nothing installed. */
  bare: Awaited<ReturnType<typeof createHost>>;
  host: Awaited<ReturnType<typeof createHost>>;
}>({
  bare: async ({ agent }, use) => use(await createHost(agent)),
  host: async ({ bare }, use) => {
    await bare.install();
    await use(bare);
  },
});
