import { databaseTime, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { LogHead } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { isSignedBy, readCheckpoint, signCheckpoint, verifierKey } from "./checkpoint";
import { hashOf, type LoggedEvent } from "./formats";
import { lockHead, privateKeyOf } from "./head";
import { append, peaksOf, rootOf } from "./merkle";
import { newestEventId, writersFinish } from "./settled";
import { loadSubtrees, loggedEvent } from "./stored-tree";

const atOnce = 1000;

/** Gives the events their leaves, and returns the new checkpoint. */
async function extend(tx: Transaction, head: LogHead, events: LoggedEvent[]): Promise<string> {
  const [key, last] = [privateKeyOf(head), readCheckpoint(head.checkpoint)];
  const ranges = peaksOf([0, last.size]);
  const peaks = ranges.map(await loadSubtrees(tx, ranges));
  const beyond = await tx.leaf.findFirst({ where: { position: { gte: last.size } } });
  // Or whoever can write to the database could have their version of the past signed.
  if (
    beyond ||
    !isSignedBy(last, verifierKey(last.origin, key)) ||
    !rootOf(peaks).equals(last.root)
  )
    throw new Fault("unsound", "The tree in the database is not the one that was last signed.");
  const hashes = events.map((event, at) =>
    Buffer.concat(append(peaks, last.size + at, hashOf(event))).toString("hex"),
  );
  await tx.$executeRaw`
    INSERT INTO leaves (position, "eventId", hashes)
    SELECT ${last.size}::bigint + place - 1, id::bigint, decode(hashes, 'hex')
    FROM unnest(${events.map(({ id }) => id)}::text[], ${hashes}::text[])
      WITH ORDINALITY AS added (id, hashes, place)`;
  return signCheckpoint(last.origin, { size: last.size + events.length, root: rootOf(peaks) }, key);
}

/** Seals every event that has committed. One that commits late takes a later leaf. */
export async function sealEvents(): Promise<LogHead> {
  const { db } = runtime();
  const newest = await newestEventId();
  const current = await db.logHead.findFirst();
  if (current && current.settledId >= newest) return current;
  const settles = await writersFinish();
  let reached = 0n;
  async function sealSome(tx: Transaction): Promise<LogHead> {
    const head = await lockHead(tx);
    const after = reached > head.settledId ? reached : head.settledId;
    const rows = await tx.$queryRaw<{ id: bigint; event: LoggedEvent }[]>`
      SELECT e.id, ${loggedEvent} AS event FROM (
        SELECT * FROM events WHERE id > ${after} AND id <= ${newest}
          AND NOT EXISTS (SELECT FROM leaves WHERE "eventId" = id AND "eventId" > ${after})
        ORDER BY id LIMIT ${atOnce}) e ORDER BY e.id`;
    reached = rows[atOnce - 1]?.id ?? newest;
    const events = rows.map(({ event }) => event);
    const signed = events.length > 0 && {
      checkpoint: await extend(tx, head, events),
      signedAt: await databaseTime(tx),
    };
    const settledId = settles && reached > head.settledId ? reached : head.settledId;
    return tx.logHead.update({ where: { id: true }, data: { ...signed, settledId } });
  }
  for (;;) {
    const head = await db.$transaction(sealSome, { maxWait: 10_000, timeout: 60_000 });
    if (reached === newest || runtime().draining) return head;
  }
}
