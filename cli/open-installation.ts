import { existsSync } from "node:fs";
import { join } from "node:path";
import { finishRestore } from "@/lib/operations/restore";
import { Fault } from "@/lib/platform/fault";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import type { Config } from "@/lib/platform/runtime";
import { existingSecret, storedSecret } from "./data-folder";
import { migrate } from "./database/migrate";
import { joinCluster } from "./database/private-cluster";
import { defer, ending, endWith, withCleanup } from "./lifetime";
import { packageRoot } from "./package-root";
import { readSettings, type Settings } from "./settings";

type Purpose = "service" | "command";

/** Runs an operator's command on the installation, whether or not its service is running. */
export function operate(command: () => Promise<void>): Promise<void> {
  return withCleanup(async () => {
    await openInstallation(readSettings(process.env), "command");
    await command();
  });
}

/** Readies the database and the secret that the settings name, until the command ends. */
export async function openInstallation(settings: Settings, purpose: Purpose): Promise<void> {
  const databaseUrl = await databaseOf(settings, purpose);
  ending.throwIfAborted();
  await migrate(databaseUrl);
  const secret = settings.secret ?? (await storedSecret(settings.dataFolder));
  await openUntilEnd(configOf(settings, databaseUrl, secret));
  await finishRestore();
}

export function configOf(settings: Settings, databaseUrl: string, secret: string): Config {
  const { url, allowPrivate, metricsToken, logLevel } = settings;
  return {
    url,
    databaseUrl,
    secret,
    allowPrivate,
    metricsToken,
    logLevel,
    demo: false,
    packageRoot,
  };
}

/** For a command that only reads, and so creates and migrates nothing. */
export function existingDatabase(settings: Settings): Promise<string> {
  if (settings.databaseUrl || existsSync(join(settings.dataFolder, "postgres")))
    return databaseOf(settings, "command");
  throw new Fault(
    "not_found",
    `There is no database in ${settings.dataFolder}. Give this command the service's COUNTERSIGN_DATA_DIR or DATABASE_URL.`,
  );
}

export async function openUntilEnd(config: Config): Promise<void> {
  ending.throwIfAborted();
  await openRuntime(config);
  defer(closeRuntime);
}

export async function databaseOf(
  { databaseUrl, dataFolder }: Settings,
  purpose: Purpose,
): Promise<string> {
  if (databaseUrl) return databaseUrl;
  const cluster = await joinCluster(dataFolder);
  defer(cluster.leave);
  void cluster.lost.then(endWith);
  if (purpose === "service") await cluster.claimService();
  return cluster.url;
}

export async function requireSecret({ secret, dataFolder }: Settings): Promise<string> {
  const found = secret ?? (await existingSecret(dataFolder));
  if (found) return found;
  throw new Fault(
    "not_found",
    `There is no secret in ${dataFolder}. Give this command the service's COUNTERSIGN_SECRET or COUNTERSIGN_DATA_DIR.`,
  );
}
