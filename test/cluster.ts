import { startThrowawayDatabase } from "@/cli/database/throwaway";
import { query } from "./database";

/** The global set-up of both runners: one cluster, whose migrated database is the template. */
export default async function startTestCluster(): Promise<() => Promise<void>> {
  const { url, stop } = await startThrowawayDatabase();
  // An odd offset from UTC exposes any code that takes the database's zone for granted.
  await query(url, "ALTER ROLE CURRENT_USER SET timezone = 'Asia/Kathmandu'");
  process.env.COUNTERSIGN_TEST_TEMPLATE = url;
  return stop;
}
