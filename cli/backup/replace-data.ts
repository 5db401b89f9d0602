import { buffer } from "node:stream/consumers";
import pg from "pg";
import { v7 as uuid } from "uuid";
import { Fault } from "@/lib/platform/fault";
import type { PostgresClient } from "./postgres-client";

export const restorerName = "countersign restore";

// Another role's backend_type may be hidden.
const others = `FROM pg_stat_activity WHERE datname = current_database() AND usename IS NOT NULL
  AND COALESCE(backend_type, 'client backend') = 'client backend'
  AND pid <> pg_backend_pid() AND application_name <> '${restorerName}'`;

export async function requireReplaceable(
  { rows }: PostgresClient,
  overwrite: boolean,
): Promise<void> {
  if ((await rows(`SELECT ${others}`)).length > 0)
    throw new Fault(
      "conflict",
      "Something is connected to the database. Stop every Countersign node and any other client, then restore.",
    );
  const tables = await rows<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'",
  );
  if (tables.length === 0) return;
  if (
    !["_prisma_migrations", "authority", "proposals"].every((ours) =>
      tables.some(({ name }) => name === ours),
    )
  )
    throw new Fault(
      "conflict",
      "The database holds other tables. Give Countersign an empty one in DATABASE_URL.",
    );
  if (
    !overwrite &&
    (await rows("SELECT FROM events UNION ALL SELECT FROM people LIMIT 1")).length > 0
  )
    throw new Fault(
      "conflict",
      "This installation holds data, which a restore would replace. Back it up first, then add --overwrite.",
    );
}

/**
 * One transaction drops the old data, loads the new and marks it as restored. So a failure or a kill
 * leaves either the old data, or the new with the mark that keeps the gate from acting on it.
 */
export async function replaceData(
  { run }: PostgresClient,
  archive: AsyncIterable<Buffer>,
  takenAt: string,
): Promise<void> {
  // psql's own --single-transaction would commit a script that was cut short.
  async function* script(): AsyncIterable<Buffer | string> {
    yield "BEGIN; DROP SCHEMA IF EXISTS graphile_worker, public CASCADE;\n";
    yield* run(
      "pg_restore",
      ["--no-owner", "--no-privileges", "--no-tablespaces", "--file=-"],
      archive,
    );
    yield `
      INSERT INTO public.restores (id, "backedUpAt", "restoredAt")
        VALUES ('${uuid()}', ${pg.escapeLiteral(takenAt)}, clock_timestamp());
      DO $$ BEGIN IF EXISTS (SELECT ${others}) THEN
        RAISE 'something connected to the database meanwhile'; END IF; END $$;
      COMMIT;
      SET client_min_messages = error; ANALYZE;\n`;
  }
  await buffer(
    run("psql", ["--no-psqlrc", "--no-password", "--quiet", "--set=ON_ERROR_STOP=1"], script()),
  );
}
