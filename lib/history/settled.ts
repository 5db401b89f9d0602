import { setTimeout as sleep } from "node:timers/promises";
import { runtime } from "@/lib/platform/runtime";

export async function newestEventId(): Promise<bigint> {
  // Prisma's `_max` would read every event.
  return (await runtime().db.event.findFirst({ orderBy: { id: "desc" } }))?.id ?? 0n;
}

/**
 * Whether all who are writing events now finish shortly. A writer locks the table before it takes
 * an id, so no id given out so far can then still appear. Transaction ids could not say that: one
 * is assigned only after the event's id, and means nothing once a dump is restored elsewhere.
 */
export async function writersFinish(): Promise<boolean> {
  let writers: string[] | null = null;
  for (const pause of [0, 5, 20, 100]) {
    await sleep(pause);
    const { rows }: { rows: { id: string }[] } = await runtime().pool.query(
      `SELECT virtualtransaction AS id FROM pg_locks
       WHERE relation = 'events'::regclass AND mode = 'RowExclusiveLock'
         AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
         AND ($1::text[] IS NULL OR virtualtransaction = ANY($1))`,
      [writers],
    );
    if (rows.length === 0) return true;
    writers = rows.map(({ id }) => id);
  }
  return false;
}
