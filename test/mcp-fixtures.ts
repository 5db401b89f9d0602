import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { build } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { answerPreset, viewPreset } from "@/lib/policy/answer-preset";
import { test as base, sql, writeRule } from "./fixtures";
import { eventually } from "./sdk-fixtures";

const root = join(import.meta.dirname, "..");
const node = process.execPath;
const reference = (name: string) =>
  join(root, "node_modules/@modelcontextprotocol", name, "dist/index.js");

export const servers = {
  filesystem: (folder: string) => [node, reference("server-filesystem"), folder],
  everything: () => [node, reference("server-everything")],
  notes: (folder: string) => [node, join(root, "test/mcp-notes.mjs"), folder],
  literal: (folder: string) => [node, join(root, "test/mcp-literal.mjs"), folder],
};

/** The JSON examples in the manual, as they are printed there. */
export const examples = [
  ...readFileSync(join(root, "docs/mcp.md"), "utf8").matchAll(/^```json\n(.+?)^```/gms),
].map(([, text]) => text);

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
export const allowAll = () => writeRule({ type: "mcp.*" });
export const statuses = async () =>
  (await sql("SELECT status FROM proposals ORDER BY id")).map(({ status }) => status);

export const linesIn = (file: string) =>
  existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
export const runsIn = (folder: string) =>
  linesIn(join(folder, "runs")).map((line) => JSON.parse(line));

/** The one proposal that waits for a decision, once there is one. */
export const pending = () =>
  eventually(async () => {
    const rows = await sql("SELECT id, digest, type FROM proposals WHERE status = 'pending'");
    expect(rows).toHaveLength(1);
    return rows[0];
  });

export const offered = (reviewer, name: string) =>
  eventually(async () => {
    const preset = await viewPreset(reviewer, { agent: "support", name });
    expect(preset).toBeDefined();
    return preset!;
  });

export async function accept(reviewer, name: string) {
  const preset = await offered(reviewer, name);
  await answerPreset(reviewer, {
    ...preset,
    actionTypes: preset.actionTypes.map(({ type }) => type),
    rules: preset.rules.map(({ rule }) => rule.name),
  });
}

export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, stop };
}

/** `old` is the 1.x package. `new` is the 2.x one, on the 2026 revision if the server has it. */
export async function connectTo(
  [command, ...args]: string[],
  { client: age = "old", env = {}, capabilities = {}, prepare = (_client) => {} } = {},
) {
  const info = { name: "test", version: "1.0.0" };
  const client =
    age === "old"
      ? new OldClient(info, { capabilities })
      : new Client(info, { capabilities, versionNegotiation: { mode: "auto" } });
  const Transport = age === "old" ? OldTransport : StdioClientTransport;
  const transport = new Transport({ command, args, env, stderr: "pipe" });
  let stderr = "";
  transport.stderr!.on("data", (text) => (stderr += text));
  prepare(client);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return Object.assign(client, {
    stderr: () => stderr,
    call: (name: string, args = {}, options = {}) =>
      client.callTool({ name, arguments: args }, ...(age === "old" ? [undefined] : []), options),
  });
}

/** A client that writes lines by hand. */
function launch([command, ...args]: string[], env: object) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code]) => code);
  onTestFinished(async () => void (child.kill(), await ended));
  const lines = () => output.stdout.split("\n").slice(0, -1);
  const write = (message: string | object) =>
    child.stdin.write(
      `${typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message })}\n`,
    );
  const lineFor = (id) =>
    eventually(() => {
      const line = lines().find((text) => JSON.parse(text).id === id);
      expect(line).toBeDefined();
      return line!;
    });
  let asked = 100;
  async function ask(method: string, params = {}) {
    const id = ++asked;
    write({ id, method, params });
    return JSON.parse(await lineFor(id));
  }
  return { child, output, ended, lines, write, lineFor, ask };
}

async function inFolder(use: (folder: string) => Promise<void>) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "countersign-mcp-")));
  await use(folder);
  await rm(folder, { recursive: true });
}

export const test = base.extend<{
  /** The agent's command, bundled from source. */
  command: string[];
  folder: string;
  /** Connects an official client to `countersign-agent mcp` with these arguments. */
  connect: typeof connectTo;
  raw: (args: string[], env?: object) => ReturnType<typeof launch>;
}>({
  command: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from the pattern
    ({}, use) =>
      inFolder(async (outdir) => {
        await build({
          entryPoints: [join(root, "sdk/src/cli/main.ts")],
          outdir,
          outExtension: { ".js": ".mjs" },
          bundle: true,
          splitting: true,
          platform: "node",
          format: "esm",
        });
        await use([node, join(outdir, "main.mjs")]);
      }),
    { scope: "file" },
  ],
  folder: ({ gate: _ }, use) => inFolder(use),
  connect: ({ command, agent }, use) =>
    use((args, options) => {
      const env = { COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key, ...options?.env };
      return connectTo([...command, "mcp", ...args], { ...options, env });
    }),
  raw: ({ command, agent }, use) =>
    use((args, env) =>
      launch([...command, "mcp", ...args], {
        COUNTERSIGN_URL: agent.url,
        COUNTERSIGN_KEY: agent.key,
        ...env,
      }),
    ),
});
