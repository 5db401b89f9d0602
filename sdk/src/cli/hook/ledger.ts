import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Report } from "../../protocol.js";
import type { HookEvent } from "./event.js";
import type { Write } from "./files.js";
import { stateFolder } from "./places.js";

// Each event gets a new process, so what one must tell the next is kept in a folder per session.

/** An execution that was handed over, and whose outcome the server does not have yet. */
export interface Entry {
  file: string;
  executionId: string;
  agent?: string;
  prompt?: string;
  onlyReads?: boolean;
  write?: Write;
  report?: Report;
}

const keptDays = 30;

const nameOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

const sessions = (): string => join(stateFolder(), "claude-code");
const folderOf = (event: HookEvent): string => join(sessions(), nameOf(event.session_id));
const entryFile = (event: HookEvent): string =>
  join(folderOf(event), `${nameOf(event.agent_id, event.tool_use_id)}.json`);

/** With the input too, since some model providers use one id again for another call. */
const claimFile = (event: HookEvent): string =>
  join(folderOf(event), nameOf(event.tool_use_id, event.tool_name, event.tool_input));

/** Throws for a replayed call, or if nothing can be kept, before anybody is asked in vain. */
export function requireClaimable(event: HookEvent): void {
  if (mkdirSync(folderOf(event), { recursive: true, mode: 0o700 })) removeOldSessions();
  if (!existsSync(claimFile(event))) return;
  throw new Error("This very call was allowed before. Check its result before making a new one.");
}

/** Throws unless this process is the first to let the call through. */
export function claim(event: HookEvent): void {
  writeFileSync(claimFile(event), "", { flag: "wx" });
}

export function keep(event: HookEvent, known: Omit<Entry, "file">): void {
  const entry = { ...known, agent: event.agent_id, prompt: event.prompt_id };
  writeFileSync(entryFile(event), JSON.stringify(entry));
}

export const entryOf = (event: HookEvent): Entry | undefined => read(entryFile(event));

export function openEntries(event: HookEvent): Entry[] {
  const folder = folderOf(event);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => (name.endsWith(".json") && read(join(folder, name))) || []);
}

/** Keeps an entry only for an event that may yet say how its call ended. */
export function setAside({ file, ...entry }: Entry): void {
  writeFileSync(file, JSON.stringify({ ...entry, prompt: undefined, report: undefined }));
}

export function forget({ file }: Entry): void {
  rmSync(file, { force: true });
}

function read(file: string): Entry | undefined {
  try {
    // Only `keep` writes these.
    return { ...(JSON.parse(readFileSync(file, "utf8")) as Entry), file };
  } catch {
    // There is none, or another hook is writing or removing it.
    return undefined;
  }
}

function removeOldSessions(): void {
  const oldest = Date.now() - keptDays * 86_400_000;
  for (const folder of readdirSync(sessions()).map((name) => join(sessions(), name))) {
    const used = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (used < oldest) rmSync(folder, { recursive: true, force: true });
  }
}
