import { day, later } from "@/lib/gate/clocks";
import { databaseTime } from "@/lib/platform/audit";
import { Fault, isFault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { readCheckpoint, verifierKey } from "./checkpoint";
import { allEntries } from "./entries";
import { nameOfPart } from "./erasure/erase";
import { privateKeyOf } from "./head";
import { sealEvents } from "./seal";
import { verifyLog, type Trusted, type Verified } from "./verify";

/** Each finds the first record that the log does not bear out, and says so. */
const disagreements = [
  `SELECT format('Event %s was slipped in among sealed events.', id) AS problem FROM events
   WHERE id <= (SELECT "settledId" FROM log_head)
     AND NOT EXISTS (SELECT FROM leaves WHERE "eventId" = id) ORDER BY id LIMIT 1`,
  `WITH recorded AS (SELECT "proposalId", at, "personId", kind, "contentHash", to_jsonb(reasons)
     FROM decisions),
   logged AS (SELECT "proposalId", at, "actorId", data ->> 'decision', data #>> '{content,decision}',
       COALESCE(data -> 'reasons', '[]')
     FROM events WHERE "proposalId" IS NOT NULL AND data ? 'decision')
   SELECT format('The decision records of proposal %s disagree with the log.', "proposalId") AS problem
   FROM ((TABLE recorded EXCEPT ALL TABLE logged) UNION ALL (TABLE logged EXCEPT ALL TABLE recorded)) odd
   ORDER BY at LIMIT 1`,
  `SELECT format('Proposal %s has content that no event vouches for.', "proposalId") AS problem
   FROM contents c WHERE NOT EXISTS (SELECT FROM events e
     WHERE e."proposalId" = c."proposalId" AND e.data -> 'content' ->> c.name = c.hash) LIMIT 1`,
  `SELECT format('Content of proposal %s is gone, and no erasure is on record.', e."proposalId") AS problem
   FROM events e, jsonb_each_text(e.data -> 'content') named
   WHERE NOT EXISTS (SELECT FROM contents c WHERE c."proposalId" = e."proposalId" AND c.hash = named.value)
     AND NOT EXISTS (SELECT FROM events x
       WHERE x."proposalId" = e."proposalId" AND x.type = 'content.erased' AND x.id > e.id
         AND COALESCE('${JSON.stringify(nameOfPart)}'::jsonb ->> (x.data ->> 'part'), named.key) = named.key)
   LIMIT 1`,
];

async function check(trusted: Trusted): Promise<Verified> {
  const head = await sealEvents();
  const { origin, size } = readCheckpoint(head.checkpoint);
  // The stored public key is only as good as the database. This one rests on the secret.
  const signed = { key: verifierKey(origin, privateKeyOf(head)), checkpoint: head.checkpoint };
  if (signed.key !== head.publicKey)
    throw new Fault("unsound", "The log's public key has been changed in the database.");
  const verified = await verifyLog(
    signed,
    allEntries(size, () => true),
    trusted,
  );
  for (const query of disagreements) {
    const [found] = (await runtime().pool.query<{ problem: string }>(query)).rows;
    if (found) throw new Fault("unsound", found.problem);
  }
  return verified;
}

/** Verifies the log, its content and the decision records where they are stored. */
export async function verifyDatabase(trusted: Trusted = {}): Promise<Verified> {
  const verifiedAt = await databaseTime();
  // What fails against someone's own key or checkpoint may be their slip, and is told only to them.
  async function keep(verified: number | null, problem: string | null): Promise<void> {
    if (trusted.key ?? trusted.earlier) return;
    await runtime().db.logHead.updateMany({ data: { verifiedAt, verified, problem } });
  }
  try {
    const verified = await check(trusted);
    await keep(verified.entries, null);
    return verified;
  } catch (error) {
    // A command that was given the wrong secret has found nothing out about the log.
    if (isFault(error) && error.code !== "unavailable") await keep(null, error.message);
    throw error;
  }
}

export async function verifyDaily(): Promise<void> {
  const last = (await runtime().db.logHead.findFirst())?.verifiedAt;
  if (last === undefined || (last && later(last, day) > (await databaseTime()))) return;
  await verifyDatabase();
}
