import { join } from "node:path";
import { Command } from "commander";
import { Fault } from "@/lib/platform/fault";
import { backupFormat, readBackup, secretCheckOf, type Header } from "../backup/file";
import { postgresClient } from "../backup/postgres-client";
import { replaceData, requireReplaceable, restorerName } from "../backup/replace-data";
import { existingSecret } from "../data-folder";
import { inspect, knownMigrations, refusalToUse } from "../database/migrate";
import { withCleanup } from "../lifetime";
import { databaseOf, openInstallation } from "../open-installation";
import { tell } from "../print";
import { readSettings, type Settings } from "../settings";

interface Options {
  overwrite?: boolean;
  newSecret?: boolean;
}

export const restoreCommand = new Command("restore")
  .description("load a backup, with every node stopped")
  .argument("<file>")
  .option("--overwrite", "replace the data that is there")
  .option("--new-secret", "go on without the backup's secret, losing its stored credentials")
  .action((file: string, options: Options) => withCleanup(() => restore(file, options)));

async function restore(file: string, { overwrite = false, newSecret }: Options): Promise<void> {
  const settings = readSettings(process.env);
  const backup = await readBackup(file);
  const known = await knownMigrations();
  if (
    backup.countersignBackup > backupFormat ||
    backup.migrations.some((name) => !known.includes(name))
  )
    throw new Fault(
      "invalid_input",
      `A later release wrote ${file}. Upgrade Countersign, then restore.`,
    );
  if (!newSecret) await requireSameSecret(settings, backup);

  const databaseUrl = await databaseOf(settings, "service");
  const state = await inspect(databaseUrl, restorerName);
  // What is there now is going, so it may be of any release.
  const refusal = refusalToUse({ ...state, applied: [] }, known);
  if (refusal) throw new Fault("unavailable", refusal);
  if (state.major < backup.postgres)
    throw new Fault(
      "unavailable",
      `The backup is from PostgreSQL ${backup.postgres}, and this database runs ${state.major}. Restore into ${backup.postgres} or later.`,
    );
  const client = await postgresClient(databaseUrl, state.major, restorerName);
  await requireReplaceable(client, overwrite);
  await replaceData(client, backup.archive(), backup.takenAt);
  await openInstallation({ ...settings, databaseUrl }, "command");

  tell(`Restored to ${backup.takenAt}. All that happened since is lost, revocations included.`);
  tell("Content that was erased since is back, and later holds are gone.");
  tell(`Every agent is paused. Start the service, and have an admin open ${settings.url}/restore.`);
  if (newSecret) tell("`countersign doctor` lists the credentials to enter again.");
}

async function requireSameSecret(settings: Settings, { secretCheck }: Header): Promise<void> {
  const secret = settings.secret ?? (await existingSecret(settings.dataFolder));
  if (secret && secretCheckOf(secret) === secretCheck) return;
  const remedy = settings.secret
    ? "Set COUNTERSIGN_SECRET to it"
    : `Put it in ${join(settings.dataFolder, "secret")}, or in COUNTERSIGN_SECRET`;
  throw new Fault(
    "invalid_input",
    `The backup was made with a secret that this installation lacks. ${remedy}. If it is lost, add --new-secret, and enter the stored credentials again.`,
  );
}
