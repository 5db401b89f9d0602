import { spawn } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { once } from "node:events";
import { packageRoot } from "@/cli/package-root";
import { addAgent } from "@/lib/agents/manage-agents";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { answerPreset, viewPreset } from "@/lib/policy/answer-preset";
import { asTyped } from "@/sdk/src/cli/shell-words";
import { account } from "./account";
import type { Gate } from "./gate";
import { report } from "./report";

const agent = "claude-code";
const warmUps = 5;
const rounds = 50;

interface Settings {
  hooks: Record<string, { hooks: { command: string }[] }[] | undefined>;
}

/** Times the installed hook as Claude Code runs it: through a shell, from its start to its exit. */
export async function measureHook({ url, databaseUrl }: Gate): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), "countersign-bench-"));
  const cwd = join(home, "project");
  await mkdir(cwd);
  await openRuntime({ url, databaseUrl, secret: "", demo: false, packageRoot });

  async function time(
    command: string,
    input: object,
    expected: string,
    extra = {},
  ): Promise<number> {
    const env = { NODE_ENV: "production", HOME: home, CLAUDE_PROJECT_DIR: cwd, ...extra } as const;
    const began = performance.now();
    const child = spawn("/bin/sh", ["-c", command], {
      cwd,
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    child.stdin.end(JSON.stringify(input));
    const [output] = await Promise.all([text(child.stdout), once(child, "close")]);
    if (!output.includes(expected)) throw new Error(`The hook answered: ${output}`);
    return performance.now() - began;
  }

  try {
    const { key } = await addAgent(operator, { name: agent, owner: account.email });
    const script = [process.execPath, join(packageRoot, "sdk/dist/cli/main.js")];
    const install = asTyped([...script, "hook", "claude-code", "install", "--url", url]);
    await time(install, {}, "The hook is in", { COUNTERSIGN_KEY: key });
    await acceptPreset();
    const file = join(cwd, ".claude/settings.local.json");
    const { hooks } = JSON.parse(await readFile(file, "utf8")) as Settings;

    const samples = { before: [] as number[], after: [] as number[], node: [] as number[] };
    for (let n = 0; n < warmUps + rounds; n++) {
      const call = { session_id: "bench", cwd, tool_name: "Read", tool_use_id: `call-${n}` };
      const send = (hook_event_name: string, expected: string): Promise<number> => {
        const event = { ...call, hook_event_name, tool_input: { file_path: join(cwd, `${n}.ts`) } };
        return time(hooks[hook_event_name]?.[0]?.hooks[0]?.command ?? "", event, expected);
      };
      samples.before.push(await send("PreToolUse", '"allow"'));
      samples.after.push(await send("PostToolUse", "{}"));
      samples.node.push(await time(asTyped([process.execPath, "-p", "1"]), {}, "1"));
    }
    report("Hook before a read that a rule allows, ms", samples.before.slice(warmUps));
    report("Hook after it, ms", samples.after.slice(warmUps));
    report("Node.js alone, ms", samples.node.slice(warmUps));
  } finally {
    await closeRuntime();
    await rm(home, { recursive: true });
  }
}

async function acceptPreset(): Promise<void> {
  const owner = await findViewer({ email: account.email });
  const offer = owner && (await viewPreset(owner, { agent, name: "claude-code" }));
  if (!owner || !offer) throw new Error("The hook offered no preset.");
  await answerPreset(owner, {
    ...offer,
    actionTypes: offer.actionTypes.map(({ type }) => type),
    rules: offer.rules.map(({ rule }) => rule.name),
  });
}
