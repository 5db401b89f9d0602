import pg from "pg";

/**
 * For throwaway databases only. The gate takes every time from the database, so a schema that
 * stands in front of PostgreSQL's own clock lets the real code run on another day.
 * Call this before the database's first connection is opened.
 */
export async function makeClockMovable(url: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  const database = pg.escapeIdentifier(client.database ?? "");
  await client
    .query(`ALTER DATABASE ${database} SET search_path = public, clock, pg_catalog`)
    .finally(() => client.end());
}

/** Sets the database's clock so many seconds ahead of the real one, or behind. It keeps running. */
export async function moveClock(pool: pg.Pool, seconds: number): Promise<void> {
  const shifted = (name: string, volatility: string): string => `
    CREATE OR REPLACE FUNCTION clock.${name}() RETURNS timestamptz LANGUAGE sql ${volatility}
    RETURN pg_catalog.${name}() + make_interval(secs => ${seconds});`;
  await pool.query(
    seconds === 0
      ? "DROP SCHEMA IF EXISTS clock CASCADE"
      : `CREATE SCHEMA IF NOT EXISTS clock; ${shifted("now", "STABLE")} ${shifted("clock_timestamp", "VOLATILE")}`,
  );
}
