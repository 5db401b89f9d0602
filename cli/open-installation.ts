import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import type { Config } from "@/lib/platform/runtime";
import { storedSecret } from "./data-folder";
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
  const databaseUrl = settings.databaseUrl ?? (await privateDatabase(settings, purpose));
  ending.throwIfAborted();
  await migrate(databaseUrl);
  const secret = settings.secret ?? (await storedSecret(settings.dataFolder));
  const { url, allowPrivate } = settings;
  await openUntilEnd({ url, databaseUrl, secret, allowPrivate, demo: false, packageRoot });
}

export async function openUntilEnd(config: Config): Promise<void> {
  ending.throwIfAborted();
  await openRuntime(config);
  defer(closeRuntime);
}

async function privateDatabase({ dataFolder }: Settings, purpose: Purpose): Promise<string> {
  const cluster = await joinCluster(dataFolder);
  defer(cluster.leave);
  void cluster.lost.then(endWith);
  if (purpose === "service") await cluster.claimService();
  return cluster.url;
}
