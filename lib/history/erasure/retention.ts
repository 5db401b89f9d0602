import { z } from "zod";
import { lostInterval } from "@/lib/agents/lost-interval";
import { actionName, actionNameAdvice } from "@/lib/gate/action";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { audited, system, type Transaction } from "@/lib/platform/audit";
import { Prisma, type Retention } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { lockSummaries, updateSummaries } from "../summaries";
import { parts, term, type Part } from "../terms";
import { candidates, erase, isUnfinished } from "./erase";
import { isHeld } from "./holds";
import { has } from "./subject";

const advice = "Give a whole number of days, from 1 to 36,500";
const days = z.int(advice).min(1, advice).max(36_500, advice);

export const retentionInput = z
  .object({
    type: z.union([z.literal("*"), z.string().trim().regex(actionName)], actionNameAdvice),
    /** With none, the type follows `*` again. */
    periods: z
      .object({ content: days.nullable(), evidence: days.nullable(), state: days })
      .refine(({ content, evidence }) => (evidence ?? 0) <= (content ?? Infinity), {
        path: ["evidence"],
        error: "Evidence cannot outlast the params that it is for. Shorten it, or leave it empty",
      })
      .nullable(),
  })
  .refine(({ type, periods }) => periods ?? type !== "*", "The default cannot be removed");
type Setting = z.output<typeof retentionInput>;

export function listRetention(viewer: Viewer): Promise<Retention[]> {
  requireRole(viewer, "admin", "auditor");
  return runtime().db.retention.findMany({ orderBy: { type: "asc" } });
}

/** The described types that have no periods of their own. */
export async function typesToRetain(): Promise<string[]> {
  const rows = await runtime().db.$queryRaw<{ type: string }[]>`
    SELECT type FROM action_types EXCEPT SELECT type FROM retentions ORDER BY 1`;
  return rows.map(({ type }) => type);
}

/** Any of a run's proposals can resume it, for as long as another is open. */
const runIsOver = Prisma.sql`NOT EXISTS (SELECT FROM proposals o
  WHERE o."runKey" = p."runKey" AND o."endedAt" IS NULL)`;

function isDue(part: Part): Prisma.Sql {
  const period = Prisma.raw(`${part} * interval '24 hours'`);
  return Prisma.sql`${has(term.keeps(part))}
    AND s."createdAt" < now() - (SELECT min(${period}) FROM retentions)
    AND p."endedAt" < now() - (SELECT ${period} FROM retentions r
      WHERE r.type IN (s.type, '*') ORDER BY r.type = '*' LIMIT 1)
    AND ${part === "state" ? runIsOver : true}`;
}

async function store(tx: Transaction, { type, periods }: Setting): Promise<void> {
  await tx.retention.deleteMany({ where: { type } });
  if (periods) await tx.retention.create({ data: { type, ...periods } });
}

/** How many proposals would lose something at once under this setting. */
export async function previewRetention(viewer: Viewer, setting: Setting): Promise<number> {
  requireRole(viewer, "admin");
  await updateSummaries();
  async function count(tx: Transaction): Promise<number> {
    await store(tx, setting);
    const [found] = await tx.$queryRaw<[{ count: number }]>`
      SELECT count(*)::int FROM ${candidates} WHERE (${Prisma.join(parts.map(isDue), " OR ")})
        AND NOT ${isUnfinished} AND NOT ${await isHeld(tx)}`;
    return found.count;
  }
  return audited(viewer, count, { dryRun: true });
}

export async function setRetention(viewer: Viewer, setting: Setting): Promise<void> {
  requireRole(viewer, "admin");
  const { type, periods: after } = setting;
  await audited(viewer, async (tx, record) => {
    await lockSummaries(tx);
    const before = await tx.retention.findUnique({ where: { type }, omit: { type: true } });
    await store(tx, setting);
    await record("retention.set", { type, before, after });
  });
  runtime().signals.send("job:erase_due");
}

export async function eraseDue(): Promise<void> {
  // A restore has forgotten later holds and longer periods, which an admin must first put back.
  if (await lostInterval()) return;
  await updateSummaries();
  for (const part of parts) await erase({ actor: system, part, code: "retention" }, isDue(part));
}
