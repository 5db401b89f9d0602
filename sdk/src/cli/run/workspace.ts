import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { childEnvironment } from "../child-environment.js";

export interface BoundFile {
  name: string;
  size: number;
  sha256: string;
}

/** Each is null outside a Git repository. */
export interface Checkout {
  head: string | null;
  branch: string | null;
  /** Whether anything is uncommitted or untracked. */
  dirty: boolean | null;
  /** The SHA-256 of the uncommitted changes to tracked files, if there are any. */
  uncommitted: string | null;
}

export interface Workspace extends Checkout {
  files: BoundFile[];
}

export async function readWorkspace(names: string[]): Promise<Workspace> {
  const [checkout, files] = await Promise.all([readCheckout(), Promise.all(names.map(bind))]);
  return { ...checkout, files };
}

async function bind(name: string): Promise<BoundFile> {
  // A pipe could be read only once, and then not by the command.
  if (!(await stat(name)).isFile())
    throw new Error(`${name} is not a file, so it cannot be bound.`);
  return { name, ...(await digestOf(createReadStream(name))) };
}

async function digestOf(stream: Readable): Promise<Omit<BoundFile, "name">> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { size, sha256: hash.digest("hex") };
}

async function readCheckout(): Promise<Checkout> {
  const status = await git(
    ["status", "--porcelain=v2", "--branch", "--untracked-files=normal"],
    text,
  );
  if (status === undefined) return { head: null, branch: null, dirty: null, uncommitted: null };
  const head = /^# branch\.oid ([\da-f]+)$/m.exec(status)?.[1] ?? null;
  const changed = head !== null && /^[12u] /m.test(status);
  const diff = ["diff", "--binary", "--no-ext-diff", "--no-textconv", "HEAD", "--"];
  return {
    head,
    branch: /^# branch\.head (?!\(detached\)$)(.+)$/m.exec(status)?.[1] ?? null,
    dirty: /^[^#]/m.test(status.trimEnd()),
    uncommitted: (changed ? await git(diff, digestOf) : undefined)?.sha256 ?? null,
  };
}

/** Undefined where there is no repository, or no Git. Any other failure could hide a commit. */
async function git<Output>(
  args: string[],
  read: (output: Readable) => Promise<Output>,
): Promise<Output | undefined> {
  const env = { ...childEnvironment(), LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0" };
  const child = spawn("git", args, { env, stdio: ["ignore", "pipe", "pipe"] });
  try {
    await once(child, "spawn");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
  const [output, problem] = await Promise.all([
    read(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (child.exitCode === 0) return output;
  if (problem.includes("not a git repository")) return undefined;
  throw new Error(`Git cannot tell which commit this is: ${problem.trim()}`);
}
