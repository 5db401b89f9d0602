import { createHash, createHmac, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import { Fault, isFault } from "@/lib/platform/fault";
import { reasonOf } from "../print";

// A backup is one line of JSON, pg_dump's archive, and the SHA-256 of both.
const digestBytes = 32;
const mostHeaderBytes = 256 * 1024;

const headerShape = z.object({
  countersignBackup: z.int(),
  takenAt: z.iso.datetime(),
  postgres: z.int(),
  migrations: z.array(z.string()),
  secretCheck: z.string(),
});
export type Header = z.output<typeof headerShape>;

export const backupFormat = 1;

/** Tells secrets apart without holding one. */
export const secretCheckOf = (secret: string): string =>
  createHmac("sha256", secret).update("countersign backup").digest("base64url");

/** The file gets its name only when it is whole and on the disk. */
export async function writeBackup(
  file: string,
  header: Header,
  archive: AsyncIterable<Buffer>,
): Promise<void> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.partial`;
  async function* parts(): AsyncIterable<Buffer> {
    const line = Buffer.from(`${JSON.stringify(header)}\n`);
    const digest = createHash("sha256").update(line);
    yield line;
    for await (const chunk of archive) {
      digest.update(chunk);
      yield chunk;
    }
    yield digest.digest();
  }
  try {
    await pipeline(parts, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }));
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    if (isFault(error)) throw error;
    throw new Fault(
      "unavailable",
      `Cannot write ${file} (${reasonOf(error)}). Choose a folder that you can write to, with enough room.`,
    );
  }
  // Not every system can flush a folder.
  await open(dirname(file))
    .then((folder) => folder.sync().finally(() => folder.close()))
    .catch(() => undefined);
}

/** Checks every byte before it gives any. */
export async function readBackup(file: string): Promise<Header & { archive: () => Readable }> {
  const bytes = (start: number, end = Infinity): Readable =>
    createReadStream(file, { start, end: end - 1 });
  const beginning = await buffer(bytes(0, mostHeaderBytes)).catch((error: unknown) => {
    throw new Fault("not_found", `Cannot read ${file} (${reasonOf(error)}). Check the path.`);
  });
  const start = beginning.indexOf("\n") + 1;
  const header = headerIn(beginning.subarray(0, start));
  if (!header)
    throw new Fault(
      "invalid_input",
      `${file} is not a backup. Give a file that \`countersign backup\` wrote.`,
    );

  const end = (await stat(file)).size - digestBytes;
  const digest = createHash("sha256");
  for await (const chunk of bytes(0, end)) digest.update(chunk as Buffer);
  if (!digest.digest().equals(await buffer(bytes(end))))
    throw new Fault(
      "invalid_input",
      `${file} is damaged or cut short, so nothing was changed. Use another copy.`,
    );
  return { ...header, archive: () => bytes(start, end) };
}

function headerIn(line: Buffer): Header | undefined {
  try {
    return headerShape.parse(JSON.parse(line.toString()));
  } catch {
    return undefined;
  }
}
