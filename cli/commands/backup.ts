import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { secretOpensLog } from "@/lib/history/head";
import { Fault } from "@/lib/platform/fault";
import { backupFormat, secretCheckOf, writeBackup } from "../backup/file";
import { postgresClient } from "../backup/postgres-client";
import { inspect } from "../database/migrate";
import { withCleanup } from "../lifetime";
import { configOf, existingDatabase, openUntilEnd, requireSecret } from "../open-installation";
import { tell } from "../print";
import { readSettings } from "../settings";

export const backupCommand = new Command("backup")
  .description("write the database to a file, whether or not the service is running")
  .argument("<file>")
  .action((file: string) => withCleanup(() => backUp(file)));

async function backUp(file: string): Promise<void> {
  if (existsSync(file)) throw new Fault("conflict", `${file} exists. Choose another name.`);
  const settings = readSettings(process.env);
  const url = await existingDatabase(settings);
  const { major, applied } = await inspect(url);
  if (applied.length === 0)
    throw new Fault("not_found", "Countersign has never run on this database. Check DATABASE_URL.");
  const secret = await requireSecret(settings);
  const secretCheck = secretCheckOf(secret);

  const { rows, run } = await postgresClient(url, major, "countersign backup");
  // Read before the snapshot is taken, so the lost interval is never understated.
  const [{ now, extensions }] = (await rows(`SELECT now(), ARRAY(SELECT '--extension=' || extname
    FROM pg_extension WHERE extnamespace = 'public'::regnamespace) AS extensions`)) as [
    { now: Date; extensions: string[] },
  ];
  const takenAt = now.toISOString();
  await writeBackup(
    file,
    { countersignBackup: backupFormat, takenAt, postgres: major, migrations: applied, secretCheck },
    // The job queue has a schema of its own, and nothing in it is needed again.
    run("pg_dump", ["--no-password", "--format=custom", "--schema=public", ...extensions]),
  );
  tell(`Wrote ${file}, as of ${takenAt}.`);

  const place = settings.secret ? "COUNTERSIGN_SECRET" : join(settings.dataFolder, "secret");
  await openUntilEnd(configOf(settings, url, secret));
  if (!(await secretOpensLog()))
    throw new Fault(
      "invalid_input",
      `${place} does not open this database's keys, so it would not restore them. Back up again with the service's secret. If that is lost, run \`countersign audit new-key\` first.`,
    );
  tell(
    `The secret is not in it, and a restore needs both. Keep a copy of ${place} somewhere else.`,
  );
}
