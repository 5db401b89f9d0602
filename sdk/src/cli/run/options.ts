import { parseArgs } from "node:util";
import type { Target } from "../../protocol.js";

export const usage = `Usage: countersign-agent run [OPTIONS] -- COMMAND [ARGUMENT…]

Shows a reviewer the command, its folder and its commit, and runs it once if it is approved.

  --bind FILE         tie the approval to this file's content; may be repeated
  --type NAME         the action's type (default: shell.run)
  --target TYPE:ID    what it changes (default: this command in this folder)
  --environment NAME  where (default: production)
  --key KEY           name this one action, so that a repeated job cannot run it twice
  --note TEXT         tell the reviewer why
  --wait SECONDS      when to stop waiting (default: when the proposal expires)

It exits with the command's own code, or with one of 119 to 127 if the command did not run:

  119 another call ran it, and it failed or is unsettled    123 refused
  120 another call ran it, and it succeeded                 124 still pending
  121 only a dry run or a draft was granted                 125 an error, such as no server
  122 expired, withdrawn or stale                           126, 127 the program cannot start`;

export interface Options {
  command: string[];
  bind: string[];
  type: string;
  target?: Target;
  environment?: string;
  key?: string;
  note?: string;
  waitSeconds?: number;
}

/** Undefined means that help was asked for. */
export function parseOptions(args: string[]): Options | undefined {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const { values, positionals } = parseArgs({
    args: args.slice(0, end),
    allowPositionals: true,
    options: {
      bind: { type: "string", multiple: true, default: [] },
      type: { type: "string", default: "shell.run" },
      target: { type: "string" },
      environment: { type: "string" },
      key: { type: "string" },
      note: { type: "string" },
      wait: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { help, target, wait, ...rest } = values;
  if (help) return undefined;
  const command = args.slice(end + 1);
  if (positionals.length > 0 || !command[0]) {
    throw new Error("Put the command after --, as in: countersign-agent run -- ./deploy.sh");
  }
  if (wait !== undefined && !/^\d+$/.test(wait)) {
    throw new Error(`--wait is "${wait}". Give a number of seconds.`);
  }
  return {
    ...rest,
    command,
    target: target === undefined ? undefined : targetOf(target),
    waitSeconds: wait === undefined ? undefined : Number(wait),
  };
}

function targetOf(text: string): Target {
  const [, type, id] = /^([^:]+):(.+)$/s.exec(text) ?? [];
  if (type && id) return { type, id };
  throw new Error(`--target is "${text}". Give a type and an id, as in service:checkout.`);
}
