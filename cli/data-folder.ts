import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { access, constants, link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Fault } from "@/lib/platform/fault";
import { reasonOf } from "./print";
import { isRoot } from "./system/account";

export const shortestSecret = 32;

export function defaultDataFolder(): string {
  // PostgreSQL runs under another account then, which cannot enter root's home.
  if (isRoot()) return "/var/lib/countersign";
  if (process.platform === "darwin") {
    return join(homedir(), "Library", "Application Support", "countersign");
  }
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "countersign");
}

export async function createDataFolder(folder: string): Promise<void> {
  try {
    await mkdir(dirname(folder), { recursive: true });
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new Fault(
      "invalid_input",
      `Cannot use the data folder ${folder} (${reasonOf(error)}). Set COUNTERSIGN_DATA_DIR to a folder that you can write to.`,
    );
  }
}

export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** The secret kept in the data folder, generated on first use. */
export async function storedSecret(folder: string): Promise<string> {
  await createDataFolder(folder);
  const file = join(folder, "secret");
  if (!existsSync(file)) await writeOnce(file, newSecret());
  const secret = (await readFile(file, "utf8")).trim();
  if (secret.length < shortestSecret) {
    throw new Fault(
      "invalid_input",
      `The secret in ${file} is damaged. Restore it, or delete it to get a new one, which signs everyone out.`,
    );
  }
  return secret;
}

/** The same, for a command that must not make one up. */
export async function existingSecret(folder: string): Promise<string | undefined> {
  return existsSync(join(folder, "secret")) ? storedSecret(folder) : undefined;
}

/** A link appears whole and never replaces a file, so racing processes agree on one content. */
async function writeOnce(file: string, content: string): Promise<void> {
  const draft = `${file}.${process.pid}`;
  await writeFile(draft, `${content}\n`, { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    await rm(draft);
  }
}
