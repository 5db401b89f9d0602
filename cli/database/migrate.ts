import { readdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import pg from "pg";
import { Fault } from "@/lib/platform/fault";
import { packageRoot } from "../package-root";
import { reasonOf, tell } from "../print";
import { runProgram } from "../system/run-program";
import { oldestPostgres } from "./find-postgres";

export interface DatabaseState {
  major: number;
  encoding: string;
  applied: string[];
}

/** Brings the database up to this release, or refuses one that it cannot safely use. */
export async function migrate(url: string): Promise<void> {
  const state = await inspect(url);
  const known = await knownMigrations();
  const refusal = refusalToUse(state, known);
  if (refusal) throw new Fault("unavailable", refusal);
  // Prisma takes a second even with nothing to do.
  if (known.every((name) => state.applied.includes(name))) return;

  tell("Migrating the database");
  const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");
  const { ok, output } = await runProgram(process.execPath, [prisma, "migrate", "deploy"], {
    cwd: packageRoot,
    env: { ...process.env, DATABASE_URL: url, CHECKPOINT_DISABLE: "1", NO_COLOR: "1" },
    // Out of Ctrl-C's reach: Prisma will not resume a migration that was cut short.
    detached: process.platform !== "win32",
  });
  if (!ok) throw new Fault("unavailable", explain(output, prisma));
}

function explain(prismaOutput: string, prisma: string): string {
  if (prismaOutput.includes("Can't write to")) {
    return `Prisma's migration engine was not installed. As the account that installed Countersign, run: node "${prisma}" version`;
  }
  if (prismaOutput.includes("P3005")) {
    return "The database holds other tables. Give Countersign an empty one in DATABASE_URL.";
  }
  const reason = reasonOf(/Error:(.*)/s.exec(prismaOutput)?.[1] ?? prismaOutput);
  return `The database could not be migrated: ${reason}.`;
}

export function refusalToUse(state: DatabaseState, known: string[]): string | undefined {
  if (state.major < oldestPostgres) {
    return `The database runs PostgreSQL ${state.major}. Upgrade it to ${oldestPostgres} or later.`;
  }
  if (state.encoding !== "UTF8") {
    return `The database's encoding is ${state.encoding}. Create one with ENCODING 'UTF8', and name it in DATABASE_URL.`;
  }
  const unknown = state.applied.find((name) => !known.includes(name));
  if (unknown) {
    return `The database is newer than this release: it has the migration ${unknown}. Upgrade Countersign.`;
  }
  return undefined;
}

export async function knownMigrations(): Promise<string[]> {
  const entries = await readdir(join(packageRoot, "prisma", "migrations"), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

export async function inspect(url: string, applicationName?: string): Promise<DatabaseState> {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    application_name: applicationName,
  });
  await client.connect().catch((error: unknown) => {
    const reason = reasonOf(error).replace(/^SASL: .*password must be.*/, "it wants a password");
    throw new Fault(
      "unavailable",
      `Cannot connect to the database at ${client.host}:${client.port} (${reason}). Check DATABASE_URL, and that PostgreSQL is running.`,
    );
  });
  const values = async (sql: string): Promise<string[]> =>
    (await client.query<[string]>({ text: sql, rowMode: "array" })).rows.flat();
  try {
    const [version] = await values("SHOW server_version_num");
    const [encoding = "unknown"] = await values("SHOW server_encoding");
    const [history] = await values("SELECT to_regclass('_prisma_migrations')");
    const applied = history
      ? await values("SELECT migration_name FROM _prisma_migrations WHERE finished_at IS NOT NULL")
      : [];
    return { major: Math.floor(Number(version) / 10_000), encoding, applied };
  } finally {
    await client.end();
  }
}
