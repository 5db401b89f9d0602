import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { PrismaClient } from "./generated/client";
import { createLog } from "./log";
import { runtime, setRuntime, type Config } from "./runtime";
import { createSignals } from "./signals";
import { withoutDrills } from "./without-drills";

/** Connects this process to a migrated database. */
export async function openRuntime(config: Config): Promise<void> {
  const log = createLog(config.logLevel);
  const pool = new pg.Pool({
    connectionString: config.databaseUrl,
    connectionTimeoutMillis: 10_000,
    // Prisma's adapter reads every timestamp as UTC, whatever offset the server sent.
    // Budgets are counted again under a lock, which needs each statement to see the latest.
    // The planner overrates statements that unpack JSON, and would compile each of them anew.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits this hook
    onConnect: (client) =>
      client.query(
        "SET TIME ZONE 'UTC'; SET default_transaction_isolation = 'read committed'; SET jit = off",
      ),
  });
  pool.on("error", (err) => log.warn({ err }, "Lost an idle database connection"));
  // A connection lost while in use fails its query; unheard, it would also end the process.
  pool.on("connect", (client) => client.on("error", () => undefined));
  const db = withoutDrills(new PrismaClient({ adapter: new PrismaPg(pool) }));
  await db.$connect();
  setRuntime({ config, pool, db, log, signals: createSignals(pool, log), draining: false });
}

export async function closeRuntime(): Promise<void> {
  const { signals, db, pool } = runtime();
  await signals.close();
  await db.$disconnect();
  await pool.end();
  setRuntime(undefined);
}
