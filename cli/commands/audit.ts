import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { readCheckpoint } from "@/lib/history/checkpoint";
import { exportLog } from "@/lib/history/export-log";
import { replaceLogKey } from "@/lib/history/head";
import type { Trusted, Verified } from "@/lib/history/verify";
import { verifyDatabase } from "@/lib/history/verify-database";
import { verifyFile } from "@/lib/history/verify-file";
import { operator } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { defer } from "../lifetime";
import { operate } from "../open-installation";
import { print, reasonOf, tell } from "../print";

export const auditCommand = new Command("audit").description("export the log, and verify it");

const cannot =
  (what: string) =>
  (error: unknown): never => {
    // A file that is already open fails without its path.
    const { path, code = "" } = error as NodeJS.ErrnoException;
    if (path === undefined && !["EISDIR", "ENOSPC", "EDQUOT"].includes(code)) throw error;
    throw new Fault("invalid_input", `Cannot ${what}: ${reasonOf(error)}. Check the path.`);
  };

auditCommand
  .command("export <file>")
  .description("write every event, with its proof and a signed checkpoint, as JSON Lines")
  .option("--with-content", "add what agents and people wrote, secrets included")
  .action((file: string, { withContent = false }: { withContent?: boolean }) =>
    operate(async () => {
      if (existsSync(file))
        throw new Fault("conflict", `${file} exists, and may be evidence. Choose another name.`);
      // A file that was cut short would look like tampering, so it gets its name when it is whole.
      const partial = `${file}.${randomUUID()}.partial`;
      defer(() => rm(partial, { force: true }));
      await pipeline(exportLog(operator, withContent), createWriteStream(partial, { mode: 0o600 }))
        .then(() => rename(partial, file))
        .catch(cannot(`write ${file}`));
      tell(`Wrote ${file}. Check it anywhere with \`countersign audit verify\`.`);
    }),
  );

function report(verified: Verified, { key, earlier }: Trusted): void {
  const { checkpoint, proposalId, entries, contents, passkeys } = verified;
  const what = proposalId ? `proposal ${proposalId} in ${checkpoint.origin}` : checkpoint.origin;
  const lines = [
    `Verified ${entries} entries of ${what}, against a checkpoint of size ${checkpoint.size}.`,
    `Content: ${contents.checked} checked, ${contents.absent} present only as a hash. Passkey signatures checked: ${passkeys}.`,
    key
      ? "It is signed by the key that you gave."
      : `NOT proved: whose log this is. Compare its key with a copy that you trust, or give that as --key.\n  ${verified.key}`,
    earlier
      ? `Its first ${earlier.size} entries are those of your earlier checkpoint. Later ones rest on the key alone.`
      : "NOT proved: that whoever holds the key has not rewritten or shortened the log. Give a checkpoint that was kept elsewhere as --checkpoint.",
    proposalId && "NOT proved: that these are all of the proposal's entries. An export shows that.",
  ];
  print(lines.filter(Boolean).join("\n"));
}

auditCommand
  .command("verify [file]")
  .description(
    "check an export or a receipt offline or, with no file, this installation's database",
  )
  .option("--key <key>", "the log's public key, or a file that holds it")
  .option("--checkpoint <file>", "an earlier checkpoint that was kept elsewhere")
  .action(async (file: string | undefined, given: { key?: string; checkpoint?: string }) => {
    const read = (path: string): Promise<string> =>
      readFile(path, "utf8").catch(cannot(`read ${path}`));
    const { key, checkpoint } = given;
    const trusted = {
      key: (key && existsSync(key) ? await read(key) : key)?.trim(),
      earlier: checkpoint === undefined ? undefined : readCheckpoint(await read(checkpoint)),
    };
    if (file !== undefined) {
      report(await verifyFile(file, trusted).catch(cannot(`read ${file}`)), trusted);
      return;
    }
    await operate(async () => {
      report(await verifyDatabase(trusted), trusted);
      print("The decision records agree with the log.");
    });
  });

auditCommand
  .command("new-key")
  .description("sign with a new key, after the old one has leaked or its secret is lost")
  .action(() =>
    operate(async () => {
      print(await replaceLogKey(operator));
      tell("Give this key to whoever verifies the log. Their earlier checkpoints still fit it.");
    }),
  );
