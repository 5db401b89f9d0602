import { isObject } from "../../json.js";
import { serverUrl } from "../../settings.js";
import { asTyped } from "../shell-words.js";
import { hostTimeoutOf } from "./deadline.js";
import { eventNames } from "./event.js";
import type { Options } from "./options.js";
import { hookScript } from "./places.js";
import { gatedTools } from "./tools.js";

type Settings = Record<string, unknown>;

/** Marks this hook's commands, wherever Node.js and the SDK were when they were installed. */
const mark = "COUNTERSIGN_HOOK=1 ";

const broken =
  "Countersign's hook could not run, so nothing ran. The user must install it again or remove it.";

/** The entries for Claude Code's settings, by event. They hold no key. */
export function hooksOf(options: Options): Record<string, object[]> {
  const { waitSeconds, environment, keyFile, dataDir } = options;
  const url = serverUrl(options.url).href.replace(/\/+$/, "");
  const words = [
    ...[process.execPath, hookScript(), "hook", "claude-code", "--url", url],
    ...(keyFile ? ["--key-file", keyFile] : []),
    ...(dataDir ? ["--data-dir", dataDir] : []),
    ...["--environment", environment, "--wait", String(waitSeconds)],
  ];
  const command = mark + asTyped(words);
  const before = {
    // Claude Code runs the tool after any exit code but 2, and older versions ignore `onFailure`.
    command: `${command} --terminal-of $PPID || { echo "${broken}" >&2; exit 2; }`,
    onFailure: "block",
    timeout: hostTimeoutOf(options),
    statusMessage: `Asking Countersign: ${url}/inbox`,
  };
  const entryFor = (event: string): object => ({
    matcher: gatedTools.join("|"),
    hooks: [{ type: "command", ...(event === "PreToolUse" ? before : { command, timeout: 60 }) }],
  });
  return Object.fromEntries(eventNames.map((event) => [event, [entryFor(event)]]));
}

/** Puts these entries where this hook's earlier ones were, and leaves all else as it is. */
export function withHooks(settings: unknown, own: Record<string, object[]>): Settings {
  if (!isObject(settings)) throw new Error("it does not hold an object");
  const present = settings.hooks ?? {};
  if (!isObject(present)) throw new Error("its `hooks` is not an object");

  const hooks = { ...present };
  for (const event of eventNames) {
    const groups = present[event] ?? [];
    if (!Array.isArray(groups)) throw new Error(`its \`hooks.${event}\` is not a list`);
    const others = groups.flatMap(withoutOwn);
    const at = groups.findIndex((group) => hooksIn(group).some(isOwn));
    const merged = others.toSpliced(at < 0 ? others.length : at, 0, ...(own[event] ?? []));
    hooks[event] = merged.length > 0 ? merged : undefined;
  }
  return { ...settings, hooks };
}

const hooksIn = (group: unknown): unknown[] =>
  isObject(group) && Array.isArray(group.hooks) ? group.hooks : [];

const isOwn = (hook: unknown): boolean =>
  isObject(hook) && typeof hook.command === "string" && hook.command.startsWith(mark);

function withoutOwn(group: unknown): unknown[] {
  if (!isObject(group) || !hooksIn(group).some(isOwn)) return [group];
  const hooks = hooksIn(group).filter((hook) => !isOwn(hook));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}
