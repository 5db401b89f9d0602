import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Options } from "./options.js";
import { isWithin, realPath } from "./paths.js";

/** The fact that the preset's rules go by. `countersign` is whatever could undo the gate. */
export type Reach = "project" | "outside" | "countersign";

export interface Places {
  reachOf: (path: string) => Reach;
  /** Whether this is among Countersign's secrets, or is a folder above them. */
  touchesSecrets: (path: string) => boolean;
  /** Whether a command's text names any of Countersign's own. It cannot see through a shell. */
  isNamedIn: (command: string) => boolean;
}

const baseFolder = (variable: string, fallback: string): string =>
  resolve(process.env[variable] || join(homedir(), fallback));

export const keysFolder = (): string =>
  join(baseFolder("XDG_CONFIG_HOME", ".config"), "countersign");
export const stateFolder = (): string =>
  join(baseFolder("XDG_STATE_HOME", ".local/state"), "countersign");
export const userSettings = (): string =>
  join(baseFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
export const projectSettings = (project: string): string =>
  join(project, ".claude", "settings.local.json");
export const hookScript = (): string => realpathSync(process.argv[1] ?? "");

/** Any of these files can switch hooks off, not only the one that holds this hook. */
const anySettings = /\.claude\/settings|managed-settings/i;

const ownCommands =
  "start|demo|drill|doctor|user|sign-in|signing-key|agent|rule|policy|audit|backup|restore|hook";

const ownWords = [
  new RegExp(`\\bcountersign(-agent)?(@\\S+)?['"]?\\s+(${ownCommands})\\b`, "i"),
  /(\.config|\.local\/(share|state)|Application.{1,2}Support)\/countersign\b/i,
  /\bCOUNTERSIGN_(KEY|SECRET|DATA_DIR)\b/,
  anySettings,
];

export function placesOf({ dataDir, keyFile }: Options): Places {
  // Not the event's `cwd`, which follows the model's `cd`.
  const project = process.env.CLAUDE_PROJECT_DIR && resolve(process.env.CLAUDE_PROJECT_DIR);
  const withTargets = (paths: (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path ? [path, realPath(path)] : []));
  const secrets = withTargets([
    ...[keyFile, keysFolder(), stateFolder(), dataDir, "/var/lib/countersign"],
    join(baseFolder("XDG_DATA_HOME", ".local/share"), "countersign"),
    join(homedir(), "Library", "Application Support", "countersign"),
  ]);
  const settings = project
    ? [projectSettings(project), join(project, ".claude/settings.json")]
    : [];
  const own = [...secrets, ...withTargets([dirname(hookScript()), userSettings(), ...settings])];
  // Some file systems ignore case, and a file that is not there yet has no spelling of its own.
  const isOwn = (path: string): boolean =>
    anySettings.test(path) || own.some((one) => isWithin(path.toLowerCase(), one.toLowerCase()));

  return {
    reachOf(path) {
      const real = realPath(path);
      if (isOwn(path) || isOwn(real)) return "countersign";
      return project && isWithin(real, realPath(project)) ? "project" : "outside";
    },
    touchesSecrets(path) {
      const real = realPath(path);
      return secrets.some((one) => isWithin(real, one) || (isWithin(one, real) && existsSync(one)));
    },
    isNamedIn: (command) =>
      ownWords.some((words) => words.test(command)) ||
      own.some((path) => command.includes(path) || command.includes(path.replace(homedir(), "~"))),
  };
}
