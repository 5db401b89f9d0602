import { z } from "zod";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { audited, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { note } from "@/lib/proposals/decide";
import { lockSummaries } from "../summaries";
import { isAbout, subjectInput, type Subject } from "./subject";

const mostHolds = 1000;

export const holdInput = z.object({
  subject: subjectInput,
  reason: note.pipe(z.string().regex(/^[^\0]+$/, "Say why it must be kept")),
});

/** It also covers proposals that are made later. */
export function placeHold(viewer: Viewer, hold: z.output<typeof holdInput>): Promise<void> {
  requireRole(viewer, "admin");
  return audited(viewer, async (tx, record) => {
    // Erasure reads the holds under this lock, so none begins without this one once it is placed.
    await lockSummaries(tx);
    if ((await tx.hold.count()) >= mostHolds)
      throw new Fault("conflict", "There are 1,000 holds. Release one first.");
    const { subject } = hold;
    if (subject.about === "proposal" && !(await tx.proposal.count({ where: { id: subject.id } })))
      throw new Fault("not_found", "There is no such proposal. Check the id.");
    const { id } = await tx.hold.create({ data: { ...hold, personId: viewer.id } });
    await record("hold.placed", { holdId: id, about: subject.about });
  });
}

export function releaseHold(viewer: Viewer, { id }: { id: string }): Promise<void> {
  requireRole(viewer, "admin");
  return audited(viewer, async (tx, record) => {
    await lockSummaries(tx);
    const hold = await tx.hold.findUnique({ where: { id } });
    if (!hold) throw new Fault("not_found", "That hold has been released. Reload the page.");
    await tx.hold.delete({ where: { id } });
    await record("hold.released", { holdId: id, about: subjectOf(hold).about });
  });
}

const subjectOf = (hold: { subject: unknown }): Subject => subjectInput.parse(hold.subject);

/** A condition on `summaries s`. */
export async function isHeld(db: Transaction): Promise<Prisma.Sql> {
  const covers = (await db.hold.findMany()).map((hold) => isAbout(subjectOf(hold)));
  return Prisma.sql`(${Prisma.join([Prisma.sql`false`, ...covers], " OR ")})`;
}

export interface PlacedHold {
  id: string;
  subject: Subject;
  reason: string;
  by: string;
  at: string;
}

export async function listHolds(viewer: Viewer): Promise<PlacedHold[]> {
  requireRole(viewer, "admin", "auditor");
  const holds = await runtime().db.hold.findMany({ orderBy: { id: "desc" } });
  const names = await namesOf(holds.map(({ personId }) => personId));
  return holds.map((hold) => ({
    ...{ id: hold.id, subject: subjectOf(hold), reason: hold.reason },
    ...{ by: names.get(hold.personId) ?? "", at: hold.placedAt.toISOString() },
  }));
}
