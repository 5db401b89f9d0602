import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";

export interface LostInterval {
  from: string;
  to: string;
}

/** The time that a restore has no record of. Every agent is paused until an admin acknowledges it. */
export async function lostInterval(
  db: Transaction = runtime().db,
): Promise<LostInterval | undefined> {
  const { _min, _max } = await db.restore.aggregate({
    where: { acknowledgedAt: null },
    _min: { backedUpAt: true },
    _max: { restoredAt: true },
  });
  if (!_min.backedUpAt || !_max.restoredAt) return undefined;
  return { from: _min.backedUpAt.toISOString(), to: _max.restoredAt.toISOString() };
}

export async function requireAcknowledged(tx: Transaction): Promise<void> {
  if (!(await lostInterval(tx))) return;
  throw new Fault(
    "conflict",
    `No agent can be resumed until an admin has acknowledged the restore, at ${runtime().config.url}/restore.`,
  );
}
