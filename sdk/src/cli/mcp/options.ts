import { parseArgs } from "node:util";
import { childEnvironment } from "../child-environment.js";
import { readConfig, type Binding } from "./config.js";
import { serverName } from "./names.js";
import type { ServerSettings } from "./server.js";
import { stdioLink } from "./stdio-link.js";
import type { Link, LinkEvents } from "./upstream.js";

export const usage = `Usage: countersign-agent mcp [OPTIONS] -- COMMAND…
       countersign-agent mcp [OPTIONS] --url URL

Serves an MCP server on standard input and output, with each tool call behind the gate.

  --name NAME               the SERVER in mcp.SERVER.TOOL (default: what it calls itself)
  --config FILE             targets and facts for its tools, as JSON
  --wait SECONDS            how long to hold a call before answering "pending" (default: 25)
  --header-env HEADER=VAR   with --url, send the environment variable VAR as HEADER

Reads COUNTERSIGN_URL and COUNTERSIGN_KEY.`;

export interface Options extends ServerSettings {
  waitSeconds: number;
  open: (events: LinkEvents) => Link;
}

const misuse = (text: string): Error => new Error(`${text}\n\n${usage}`);

/** Gives nothing if help was asked for. */
export async function readOptions(args: string[]): Promise<Options | undefined> {
  const split = args.includes("--") ? args.indexOf("--") : args.length;
  const command = args.slice(split + 1);
  const { values, positionals } = parseArgs({
    args: args.slice(0, split),
    allowPositionals: true,
    options: {
      url: { type: "string" },
      name: { type: "string" },
      config: { type: "string" },
      wait: { type: "string", default: "25" },
      "header-env": { type: "string", multiple: true, default: [] },
      help: { type: "boolean", short: "h" },
    },
  });
  const { url, name, config, wait, "header-env": headers, help } = values;
  if (help) return undefined;
  if (positionals.length > 0 || !url === !command[0]) {
    throw misuse("Give either the server's command after --, or its --url.");
  }
  if (!url && headers.length > 0) throw misuse("--header-env goes with --url.");
  if (!/^\d+(\.\d+)?$/.test(wait)) throw misuse("--wait takes a number of seconds.");
  if (name !== undefined && !serverName.test(name)) {
    throw misuse("--name takes up to 32 letters, digits, dashes and underscores.");
  }
  return {
    name,
    address: url ? [url] : command,
    config: config === undefined ? new Map<string, Binding>() : await readConfig(config),
    waitSeconds: Number(wait),
    open: url
      ? await overHttp(url, headers)
      : (events) => stdioLink(command, childEnvironment(), events),
  };
}

async function overHttp(text: string, pairs: string[]): Promise<Options["open"]> {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw misuse("--url takes an http or https address, with no password in it.");
  }
  const headers = new Headers();
  for (const pair of pairs) {
    // No message repeats what was given, which may be the secret itself.
    const [, header, variable = ""] = /^([\w-]+)=(\w+)$/.exec(pair) ?? [];
    if (!header)
      throw misuse(
        "--header-env takes a header and a variable's name, as in Authorization=API_AUTH.",
      );
    const value = childEnvironment()[variable]?.trim();
    if (!value || /[^ -~]/.test(value)) {
      throw new Error(
        `The variable for ${header} must hold one line of ASCII, and not the Countersign key.`,
      );
    }
    headers.append(header, value);
  }
  const { httpLink } = await import("./http-link.js");
  return (events) => httpLink(url, headers, events);
}
