import { day, later } from "@/lib/gate/clocks";
import { databaseTime } from "@/lib/platform/audit";
import { Fault, isFault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { readCheckpoint, verifierKey } from "./checkpoint";
import { disagreements } from "./disagreements";
import { allEntries } from "./entries";
import { privateKeyOf } from "./head";
import { sealEvents } from "./seal";
import { verifyLog, type Trusted, type Verified } from "./verify";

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
