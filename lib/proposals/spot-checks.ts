import { z } from "zod";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import { day, later } from "@/lib/gate/clocks";
import { defaultSpotCheck } from "@/lib/gate/rule";
import * as gate from "@/lib/gate/spot-check";
import { databaseTime, system, type PersonActor } from "@/lib/platform/audit";
import type { Prisma, SpotCheck } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { currentRulebook } from "@/lib/rules/rulebook";
import { changeAsPerson, changeProposal } from "./change";
import { note } from "./decide";

/** However busy a rule is, it asks for no more attention than this. */
const [restSeconds, mostQueued] = [4 * 3600, 10];
const oldestSeconds = 30 * day;

const isKept = { contents: { some: { name: "request" } } };

/** Nobody can check what has been erased. */
export const awaitsSpotCheck = {
  spotCheck: "queued",
  ...isKept,
} satisfies Prisma.ProposalWhereInput;

/** A rule's first use, and then one at random whenever there have been `every` more. */
async function drawFor(ruleId: string, every: number, reads: string[], now: Date): Promise<void> {
  const { proposal } = runtime().db;
  const last = await proposal.findFirst({
    where: { ruleId, spotCheck: { not: null } },
    select: { events: { where: { type: "spot_check.drawn" }, select: { at: true } } },
    orderBy: { redeemedAt: "desc" },
  });
  const drawnAt = last?.events[0]?.at;
  if (drawnAt && later(drawnAt, restSeconds) > now) return;
  if ((await proposal.count({ where: { ruleId, ...awaitsSpotCheck } })) >= mostQueued) return;
  const where = {
    ...{ ruleId, mode: "live", type: { notIn: reads }, endedAt: { not: null }, ...isKept },
    redeemedAt: { gt: drawnAt, gte: later(now, -oldestSeconds) },
  } satisfies Prisma.ProposalWhereInput;
  const uses = await proposal.count({ where });
  if (uses < (drawnAt ? every : 1)) return;
  const skip = Math.floor(Math.random() * uses);
  const drawn = await proposal.findFirst({ where, select: { id: true }, skip });
  if (drawn) await changeProposal(system, drawn.id, gate.drawSpotCheck);
}

export async function drawSpotChecks(): Promise<void> {
  const [now, { rules }, types] = await Promise.all([
    databaseTime(),
    currentRulebook(),
    latestVersions(),
  ]);
  const reads = [...types].flatMap(([type, stored]) =>
    definitionOf(stored).impact === "read" ? type : [],
  );
  for (const { id, effect, enabled, spotCheckEvery = defaultSpotCheck } of rules) {
    if (effect === "allow" && enabled !== false && spotCheckEvery > 0)
      await drawFor(id, spotCheckEvery, reads, now);
  }
}

export type SpotCheckCounts = Record<SpotCheck, number>;

/** Over all of a rule's versions. */
export async function countSpotChecks(ruleId: string): Promise<SpotCheckCounts> {
  const count = (where: Prisma.ProposalWhereInput): Promise<number> =>
    runtime().db.proposal.count({ where: { ruleId, ...where } });
  const [queued, fine, wrong] = await Promise.all([
    count(awaitsSpotCheck),
    count({ spotCheck: "fine" }),
    count({ spotCheck: "wrong" }),
  ]);
  return { queued, fine, wrong };
}

export const spotCheckInput = z.object({
  id: z.string(),
  verdict: z.enum(["fine", "wrong"]),
  note: note.transform((text) => text || undefined).optional(),
  readSeconds: z.number().min(0),
});

export async function answerSpotCheck(
  actor: PersonActor,
  { id, ...check }: z.output<typeof spotCheckInput>,
): Promise<void> {
  await changeAsPerson(actor, id, (s, person) => gate.checkSpot(s, person, check));
}
