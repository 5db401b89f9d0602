import { resolve } from "node:path";
import { parseArgs } from "node:util";

export const usage = `Usage: countersign-agent hook claude-code [TASK] [OPTIONS]

With no task, answers the hook event that Claude Code sends on standard input.

  install     add the hook to .claude/settings.local.json, and offer the preset
  uninstall   take the hook out of that file
  print       print the settings, and change nothing
  preset      offer the preset, and print the link at which the owner accepts it

  --user              install for every project, in ~/.claude/settings.json
  --wait SECONDS      how long a call waits for a decision (default: 570)
  --environment NAME  the actions' environment (default: development)
  --data-dir FOLDER   the server's data folder, to protect (default: COUNTERSIGN_DATA_DIR)
  --url URL           the server (default: COUNTERSIGN_URL)
  --key-file FILE     where the agent's key is (default: the key is COUNTERSIGN_KEY)
  --terminal-of PID   show a waiting call's link on the terminal of this process`;

const taskNames = ["install", "uninstall", "print", "preset"] as const;
export type Task = (typeof taskNames)[number];

export interface Options {
  user: boolean;
  waitSeconds: number;
  environment: string;
  dataDir?: string;
  url?: string;
  keyFile?: string;
  terminalOf?: string;
}

export function parseOptions(args: string[]): { task?: Task; options: Options } {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      user: { type: "boolean", default: false },
      wait: { type: "string", default: "570" },
      environment: { type: "string", default: "development" },
      "data-dir": { type: "string", default: process.env.COUNTERSIGN_DATA_DIR },
      url: { type: "string", default: process.env.COUNTERSIGN_URL },
      "key-file": { type: "string" },
      "terminal-of": { type: "string" },
    },
  });
  const [host, named, ...extra] = positionals;
  const task = taskNames.find((name) => name === named);
  if (host !== "claude-code" || task !== named || extra.length > 0) {
    throw new Error(`There is no command "${["hook", ...positionals].join(" ")}".\n\n${usage}`);
  }
  if (!/^\d+$/.test(values.wait) || Number(values.wait) > 86_400) {
    throw new Error(`--wait is ${values.wait}. Give a number of seconds, up to 86400.`);
  }
  const absolute = (path?: string): string | undefined => (path ? resolve(path) : undefined);
  const options = {
    user: values.user,
    waitSeconds: Number(values.wait),
    environment: values.environment,
    dataDir: absolute(values["data-dir"]),
    url: values.url,
    keyFile: absolute(values["key-file"]),
    terminalOf: values["terminal-of"],
  };
  return { task, options };
}
