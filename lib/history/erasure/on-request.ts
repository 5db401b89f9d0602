import { z } from "zod";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { audited } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { catchUpOverdue } from "@/lib/proposals/catch-up-overdue";
import { updateSummaries } from "../summaries";
import { term } from "../terms";
import { candidates, erase, isUnfinished } from "./erase";
import { isHeld } from "./holds";
import { has, isAbout, subjectInput, type Subject } from "./subject";

/** The proposals about a subject that still have content. An admin may not read them, so only counts. */
export type Found = Record<"erasable" | "open" | "held", number>;

const withContent = (subject: Subject): Prisma.Sql =>
  Prisma.sql`${isAbout(subject)} AND ${has(term.keeps("content"))}`;

export async function findAbout(viewer: Viewer, subject: Subject): Promise<Found> {
  requireRole(viewer, "admin");
  const { db } = runtime();
  await catchUpOverdue(20);
  await updateSummaries();
  const rows = await db.$queryRaw<{ fate: keyof Found; count: number }[]>`
    SELECT CASE WHEN ${await isHeld(db)} THEN 'held' WHEN ${isUnfinished} THEN 'open'
      ELSE 'erasable' END AS fate, count(*)::int
    FROM ${candidates} WHERE ${withContent(subject)} GROUP BY 1`;
  const counts = rows.map(({ fate, count }) => [fate, count] as const);
  return { erasable: 0, open: 0, held: 0, ...Object.fromEntries(counts) };
}

export const erasureInput = z.object({
  subject: subjectInput,
  /** How many the admin was told would be erased. */
  expected: z.int().min(1),
});

export async function eraseAbout(
  viewer: Viewer,
  { subject, expected }: z.output<typeof erasureInput>,
): Promise<{ erased: number; left: Found }> {
  const { erasable, open, held } = await findAbout(viewer, subject);
  if (erasable !== expected) {
    throw new Fault(
      "conflict",
      `This would now erase ${erasable}, and not the ${expected} on your screen, so nothing was erased. Look it up again.`,
    );
  }
  await audited(viewer, (_, record) =>
    record("erasure.requested", { about: subject.about, erased: erasable, open, held }),
  );
  const erasure = { actor: viewer, part: "content", code: "request" } as const;
  const erased = await erase(erasure, withContent(subject));
  return { erased, left: { erasable: Math.max(erasable - erased, 0), open, held } };
}
