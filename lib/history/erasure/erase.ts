import type { Actor, Transaction } from "@/lib/platform/audit";
import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { lockSummaries, summarise } from "../summaries";
import { storedAs, term, type Part } from "../terms";
import { isHeld } from "./holds";

const atOnce = 500;

/** What the conditions here are on. */
export const candidates = Prisma.sql`summaries s JOIN proposals p USING (id)`;

/** Somebody still has work to do on it, for which they need its content. */
export const isUnfinished = Prisma.sql`(p."endedAt" IS NULL OR p.incident IS NOT NULL AND p.recovery IS NULL)`;

export interface Erasure {
  actor: Actor;
  /** `feedback` is what a blocked proposal was told, which quotes the rejection. */
  part: Part | "feedback";
  code: "retention" | "request";
}

/** The stored name that an erasure of each part removes. Null is all of them. */
export const nameOfPart = { ...storedAs, feedback: "feedback", content: null };

async function erasable(db: Transaction, where: Prisma.Sql): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM ${candidates} WHERE ${where} AND NOT ${isUnfinished} AND NOT ${await isHeld(db)}`;
  return rows.map(({ id }) => id);
}

/** A mail server's refusal may quote the message, and is kept for all that the message was about. */
async function forgetRefusals(tx: Transaction, ids: string[]): Promise<void> {
  const erased = "The mail server's reply was erased with a proposal's content.";
  await tx.$executeRaw`
    WITH said AS (SELECT DISTINCT d."channelId", d.recipient, d.problem
      FROM deliveries d JOIN channels c ON c.id = d."channelId"
      WHERE d."proposalId" = ANY (${ids}::uuid[]) AND c.kind = 'email' AND d.problem IS NOT NULL),
    latest AS (UPDATE channels SET problem = ${erased}
      WHERE (id, problem) IN (SELECT "channelId", problem FROM said))
    UPDATE deliveries SET problem = ${erased} WHERE ("channelId", recipient, problem) IN (TABLE said)`;
}

/** The content, each copy of it and the record of its erasure go in one commit. */
async function eraseIn(tx: Transaction, erasure: Erasure, where: Prisma.Sql): Promise<number> {
  const { actor, part, code } = erasure;
  const name = nameOfPart[part];
  const rows = await tx.$queryRaw<{ id: string }[]>`
    WITH gone AS (
      DELETE FROM contents WHERE "proposalId" = ANY (${await erasable(tx, where)}::uuid[])
        AND name = COALESCE(${name}, name) RETURNING "proposalId")
    INSERT INTO events ("proposalId", at, type, "actorKind", "actorId", data)
    SELECT id, clock_timestamp(), 'content.erased', ${actor.kind}, ${actor.id}::uuid,
      ${JSON.stringify({ part, code })}::jsonb
    FROM (SELECT DISTINCT "proposalId" AS id FROM gone) erased RETURNING "proposalId" AS id`;
  const ids = rows.map(({ id }) => id);
  if (part === "content") {
    const theirs = { where: { proposalId: { in: ids } } };
    await tx.approvedValue.deleteMany(theirs);
    await tx.dispatch.deleteMany(theirs);
    await forgetRefusals(tx, ids);
    const quoting = Prisma.sql`s.terms && ${ids.map(term.blockedBy)}::text[]`;
    await eraseIn(tx, { ...erasure, part: "feedback" }, quoting);
  }
  await summarise(tx, ids);
  return ids.length;
}

/** Erases a part of each finished proposal that a condition picks and no hold covers, and counts them. */
export async function erase(erasure: Erasure, where: Prisma.Sql): Promise<number> {
  const { db } = runtime();
  const ids = await erasable(db, where);
  let erased = 0;
  for (let start = 0; start < ids.length && !runtime().draining; start += atOnce) {
    // Asked again under the lock, since a hold or a longer period may have come meanwhile.
    const still = Prisma.sql`s.id = ANY (${ids.slice(start, start + atOnce)}::uuid[]) AND ${where}`;
    erased += await db.$transaction(
      async (tx) => {
        await lockSummaries(tx);
        return eraseIn(tx, erasure, still);
      },
      { maxWait: 10_000, timeout: 120_000 },
    );
  }
  return erased;
}
