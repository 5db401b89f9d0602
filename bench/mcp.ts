import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { packageRoot } from "@/cli/package-root";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { saveRule } from "@/lib/policy/save-rules";
import { account } from "./account";
import type { Gate } from "./gate";
import { inRounds, median, report, timeOf } from "./report";

const callsInRound = 300;
const command = join(packageRoot, "sdk/dist/cli/main.js");
const server = join(
  packageRoot,
  "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
);

/** What the proxy adds to a read that a rule allows. The two ways take turns, to share any noise. */
export async function measureMcp({ url, databaseUrl }: Gate): Promise<void> {
  const env = { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: await allowedAgent(url, databaseUrl) };
  const folder = await realpath(await mkdtemp(join(tmpdir(), "countersign-bench-")));
  const path = join(folder, "file.txt");
  await writeFile(path, "A line of text.\n".repeat(64));

  const direct = await connect([server, folder], {});
  const proxied = await connect(
    [command, "mcp", "--name", "bench", "--", process.execPath, server, folder],
    env,
  );
  try {
    const rounds = await inRounds(async () => {
      const [without, through]: [number[], number[]] = [[], []];
      while (without.length < callsInRound) {
        without.push(await timeOf(() => read(direct, path)));
        through.push(await timeOf(() => read(proxied, path)));
      }
      return { direct: median(without), added: median(through) - median(without) };
    });
    report(
      "An MCP client's 1 KB read, made directly, ms",
      rounds.map((round) => round.direct),
      2,
    );
    report(
      "Added by the proxy when a rule allows it, ms",
      rounds.map((round) => round.added),
      2,
    );
  } finally {
    await Promise.all([direct.close(), proxied.close()]);
    await rm(folder, { recursive: true });
  }
}

/** Gives the key of an agent whose reads are allowed, as accepting the proxy's preset would. */
async function allowedAgent(url: string, databaseUrl: string): Promise<string> {
  await openRuntime({ url, databaseUrl, secret: "", demo: false, packageRoot });
  const [agent, type, owner] = ["mcp", "mcp.bench.read_text_file", account.email];
  const { key } = await addAgent(operator, { name: agent, owner });
  await saveActionTypes(operator, [{ type, impact: "read" }]);
  await saveRule(operator, {
    name: "mcp-reads",
    effect: "allow",
    agent,
    type,
    owner,
    expires: "2099-01-01",
  });
  await closeRuntime();
  return key;
}

async function connect(args: string[], env: Record<string, string>): Promise<Client> {
  const client = new Client({ name: "bench", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }),
  );
  return client;
}

async function read(client: Client, path: string): Promise<void> {
  const result = await client.callTool({ name: "read_text_file", arguments: { path } });
  if (result.isError) throw new Error(`The read failed: ${JSON.stringify(result.content)}`);
}
