import { resolve } from "node:path";
import { migrate } from "@/cli/database/migrate";
import { joinCluster } from "@/cli/database/private-cluster";
import { startThrowawayDatabase } from "@/cli/database/throwaway";
import { packageRoot } from "@/cli/package-root";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { runtime, type Config } from "@/lib/platform/runtime";
import { timeOf } from "./report";
import { addYear } from "./year";

const mark = "A year of history for the benchmark";

export const yearConfig = (databaseUrl: string): Config => ({
  ...{ url: "http://localhost", databaseUrl, demo: false, packageRoot },
  secret: "only for the benchmark, which guards nothing",
});

async function keptDatabase(folder: string): Promise<{ url: string; stop: () => Promise<void> }> {
  const { url, leave } = await joinCluster(resolve(folder));
  return { url, stop: leave };
}

async function seedOnce(count: number): Promise<void> {
  const { pool, config } = runtime();
  const { rows } = await pool.query<{ said: string | null; isEmpty: boolean }>(
    `SELECT obj_description(to_regclass('proposals')) AS said,
       to_regclass('proposals') IS NULL AS "isEmpty"`,
  );
  if (rows[0]?.said === mark) return;
  if (!rows[0]?.isEmpty && process.env.BENCH_DATA_DIR)
    throw new Error("BENCH_DATA_DIR holds other data, or half a year's. Name a new folder.");
  await migrate(config.databaseUrl);
  console.log(`Seeding, s: ${((await timeOf(() => addYear(count))) / 1000).toFixed(0)}`);
  await pool.query(`COMMENT ON TABLE proposals IS '${mark}'`);
}

/**
 * Connects this process to a year of `BENCH_PROPOSALS` proposals. With `BENCH_DATA_DIR`, the
 * database is kept in that folder, and the next run uses it as it is.
 */
export async function withYear(measure: (config: Config) => Promise<void>): Promise<void> {
  const { BENCH_DATA_DIR: folder, BENCH_PROPOSALS: size = "1000000" } = process.env;
  if (!/^[1-9]\d*$/.test(size)) throw new Error("BENCH_PROPOSALS must be a whole number.");
  const database = await (folder ? keptDatabase(folder) : startThrowawayDatabase());
  try {
    await openRuntime(yearConfig(database.url));
    await seedOnce(Number(size))
      .then(() => measure(runtime().config))
      .finally(closeRuntime);
  } finally {
    await database.stop();
  }
}
