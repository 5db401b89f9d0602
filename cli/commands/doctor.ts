import { Command } from "commander";
import { checks, type Finding } from "@/lib/operations/checks";
import { inspect, knownMigrations, refusalToUse } from "../database/migrate";
import { withCleanup } from "../lifetime";
import { configOf, existingDatabase, openUntilEnd, requireSecret } from "../open-installation";
import { print, reasonOf } from "../print";
import { readSettings, type Settings } from "../settings";

export const doctorCommand = new Command("doctor")
  .description("check the installation, changing nothing and sending nothing")
  .action(() => withCleanup(examine));

function report(subject: string, [level, text]: Finding): void {
  print(`${level.padEnd(7)}${subject.padEnd(13)}${text}`);
  if (level === "fault") process.exitCode = 1;
}

/** Reports a failure as a fault of its subject, and then gives nothing. */
async function attempt<T>(subject: string, step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    report(subject, ["fault", `${reasonOf(error)}.`]);
    return undefined;
  }
}

function aboutAddress({ url, host }: Settings): Finding {
  const { protocol, hostname } = new URL(url);
  const isLocal = (name: string): boolean => /^(localhost|127\.[\d.]+|\[?::1]?)$/.test(name);
  if (protocol === "https:" || (isLocal(hostname) && isLocal(host)))
    return ["ok", `The address is ${url}.`];
  return [
    "note",
    `${url} is plain HTTP, and other machines can reach it. Put a proxy with TLS in front, and set COUNTERSIGN_URL.`,
  ];
}

/** Stops where a fault leaves nothing further to check. */
async function examine(): Promise<void> {
  const settings = await attempt("settings", () => readSettings(process.env));
  if (!settings) return;
  report("settings", aboutAddress(settings));

  const url = await attempt("database", () => existingDatabase(settings));
  const state = url && (await attempt("database", () => inspect(url)));
  if (!state) return;
  const known = await knownMigrations();
  const unfit = refusalToUse({ ...state, applied: [] }, known);
  report("database", unfit ? ["fault", unfit] : ["ok", `PostgreSQL ${state.major} answers.`]);
  if (unfit) return;

  const behind = known.some((name) => !state.applied.includes(name));
  const mismatch =
    refusalToUse(state, known) ??
    (behind && "The database is behind this release. `countersign start` migrates it.");
  report("migrations", mismatch ? ["fault", mismatch] : ["ok", "All are applied."]);
  if (mismatch) return;

  const secret = await attempt("secret", () => requireSecret(settings));
  if (!secret) return;
  await openUntilEnd(configOf(settings, url, secret));
  for (const [subject, check] of Object.entries(checks)) {
    for (const finding of (await attempt(subject, check)) ?? []) report(subject, finding);
  }
}
