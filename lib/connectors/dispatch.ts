import { hour, later, minute } from "@/lib/gate/clocks";
import { isGranted } from "@/lib/gate/proposal";
import type { Snapshot } from "@/lib/gate/snapshot";
import { system } from "@/lib/platform/audit";
import { isFault } from "@/lib/platform/fault";
import type { Dispatch } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { inboxTopic, readProposal } from "@/lib/proposals/change";
import { execute } from "./execute";
import { reconcile } from "./reconcile";

/** A claim only spares needless calls. Whether anything is sent is the gate's to say. */
const claimSeconds = 40;
const mostInFlight = 100;
const grantWaits = [1, 2, 4, 8, 15];
const unknownWaits = [0, 2, 5, 15, 30, minute, 5 * minute, 15 * minute, hour];

const inFlight = new Set<Promise<void>>();

const open = `FROM proposals p LEFT JOIN dispatches o ON o."proposalId" = p.id
  WHERE p."connectorId" IS NOT NULL AND p."endedAt" IS NULL AND p.status <> 'pending'`;

const claim = `INSERT INTO dispatches AS d ("proposalId", "dueAt")
  SELECT p.id, now() + interval '${claimSeconds} s' ${open} AND COALESCE(o."dueAt" <= now(), true)
  ORDER BY p.id LIMIT $1
  ON CONFLICT ("proposalId") DO UPDATE SET "dueAt" = EXCLUDED."dueAt" WHERE d."dueAt" <= now()
  RETURNING *`;

/** Whoever finds an execution already there only reconciles. Gives what stood in the way. */
async function advance(s: Snapshot): Promise<string | undefined> {
  const { status, deadline, type, environment } = s.proposal;
  const connector = s.rulebook.connectorFor(type, environment);
  try {
    if (!connector) return "Its connector has been removed.";
    if (isGranted(status)) await execute(s, connector);
    if (status === "unknown" && !deadline) await reconcile(s, connector);
    return undefined;
  } catch (error) {
    if (isFault(error)) return error.message;
    throw error;
  }
}

function nextTime({ proposal: { status, deadline }, content, now }: Snapshot, tries: number): Date {
  const waits = isGranted(status) ? grantWaits : unknownWaits;
  const soonest = later(now, waits[Math.min(tries, waits.length - 1)] ?? 0);
  if (!isGranted(status)) return deadline ?? soonest;
  const notBefore = new Date(content.request.action.notBefore ?? 0);
  return notBefore > now ? notBefore : soonest;
}

async function serve({ proposalId, tries: before, problem: earlier }: Dispatch): Promise<void> {
  const { db, signals } = runtime();
  const where = { proposalId };
  const start = await readProposal(system, proposalId);
  const problem = await advance(start);
  const end = await readProposal(system, proposalId);
  if (end.proposal.endedAt) {
    await db.dispatch.deleteMany({ where });
    return;
  }
  const tries = end.proposal.status === start.proposal.status && problem ? before + 1 : 0;
  await db.dispatch.updateMany({
    where,
    data: { tries, problem: problem ?? null, dueAt: nextTime(end, tries) },
  });
  // A failed try changes no proposal, so nothing else would tell its packet, or say when it is due.
  if (problem !== undefined || earlier !== null)
    for (const address of end.proposal.audience) signals.send(inboxTopic(address));
  signals.send("job:dispatch");
}

/**
 * Starts on every grant and unknown outcome that is due, without waiting for any destination, so
 * that a slow one holds up no other. Returns when to look again.
 */
export async function dispatchDue(): Promise<Date | undefined> {
  const { pool, log, signals, draining } = runtime();
  const { rows } = await pool.query<Dispatch>(claim, [
    draining ? 0 : Math.max(0, mostInFlight - inFlight.size),
  ]);
  for (const row of rows) {
    const work: Promise<void> = serve(row)
      .catch((err: unknown) => log.error({ err }, "A dispatch failed"))
      .finally(() => {
        if (inFlight.size >= mostInFlight) signals.send("job:dispatch");
        inFlight.delete(work);
      });
    inFlight.add(work);
  }
  const next = await pool.query<{ at: Date | null }>(
    `SELECT min(GREATEST(o."dueAt", now() + interval '1 s')) AS at ${open}`,
  );
  return next.rows[0]?.at ?? undefined;
}

/** Lets the requests that are on their way be answered and recorded. */
export async function dispatchesDone(): Promise<void> {
  await Promise.all(inFlight);
}

/** A proposal that a person or its deadline ended leaves its row behind. */
export async function removeEndedDispatches(): Promise<void> {
  await runtime().db.dispatch.deleteMany({ where: { proposal: { endedAt: { not: null } } } });
}
