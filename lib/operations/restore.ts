import { lostInterval } from "@/lib/agents/lost-interval";
import { pauseAll } from "@/lib/agents/pause-all";
import { requireRole, type Manager } from "@/lib/people/standing";
import { audited, databaseTime, operator, system } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "@/lib/proposals/change";

/** Closes what a backup left open. Every start and command calls it, in case a restore was killed. */
export async function finishRestore(): Promise<void> {
  const { db, pool } = runtime();
  const where = { finishedAt: null };
  const restore = await db.restore.findFirst({ where, orderBy: { restoredAt: "desc" } });
  if (!restore) return;

  // In SQL, so that a drill's are among them. Reading has the gate catch each one up.
  const open = await pool.query<{ id: string }>(
    `SELECT id FROM proposals WHERE "endedAt" IS NULL ORDER BY id`,
  );
  for (const { id } of open.rows) await readProposal(system, id);

  await audited(operator, async (tx, record) => {
    const { backedUpAt, restoredAt } = restore;
    const { count } = await tx.restore.updateMany({
      where,
      data: { finishedAt: await databaseTime(tx) },
    });
    if (count === 0) return;
    await tx.session.deleteMany();
    await tx.link.deleteMany();
    await tx.dispatch.deleteMany();
    await tx.news.deleteMany({ where: { event: { at: { lt: restoredAt } } } });
    await tx.delivery.updateMany({
      where: { status: "pending" },
      data: { status: "skipped", problem: "It may have been sent after the backup was made." },
    });
    await record("installation.restored", {
      from: backedUpAt.toISOString(),
      to: restoredAt.toISOString(),
    });
  });
}

/** Lets agents act again, or with `keepPaused` lets them be resumed one by one. */
export async function acknowledgeRestore(
  actor: Manager,
  { keepPaused }: { keepPaused: boolean },
): Promise<void> {
  requireRole(actor, "admin");
  await finishRestore();
  if (keepPaused) await pauseAll(actor);
  await audited(actor, async (tx, record) => {
    const lost = await lostInterval(tx);
    const { count } = await tx.restore.updateMany({
      where: { acknowledgedAt: null },
      data: { acknowledgedAt: await databaseTime(tx) },
    });
    if (count > 0) await record("restore.acknowledged", { ...lost, keepPaused });
  });
}
