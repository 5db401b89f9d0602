#!/usr/bin/env node
import { messageOf } from "../error.js";

const usage = `Usage: countersign-agent COMMAND

  mcp -- UPSTREAM_COMMAND…   put an MCP server's tools behind the gate (or: mcp --url URL)
  run -- COMMAND…            run a command once, if it is approved
  hook claude-code           answer Claude Code's hooks

Each reads COUNTERSIGN_URL and COUNTERSIGN_KEY, and takes --help.`;

/** Gets the arguments after its name, and gives the exit code. */
type Command = (args: string[]) => Promise<number>;

// Each is loaded only when it is named, since a hook starts anew for every tool call.
const commands = new Map<string, () => Promise<{ main: Command }>>([
  ["mcp", () => import("./mcp/main.js")],
  ["run", () => import("./run/main.js")],
  ["hook", () => import("./hook/main.js")],
]);

const [name = "", ...args] = process.argv.slice(2);
const load = commands.get(name);
if (name === "--help" || name === "-h") {
  console.log(usage);
} else {
  try {
    if (!load)
      throw new Error(`${name ? `There is no command ${name}.` : "Name a command."}\n\n${usage}`);
    process.exitCode = await (await load()).main(args);
  } catch (error) {
    console.error(messageOf(error));
    // For a hook, this is the one code that stops the tool.
    process.exitCode = 2;
  }
}
