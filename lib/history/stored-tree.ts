import type { Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { Prisma } from "@/lib/platform/generated/client";
import { peaksOf, rootOf, type Range } from "./merkle";

const hashBytes = 32;

/** The row `e` of `events`, as its leaf holds it. Sealed leaves depend on this never changing. */
export const loggedEvent = Prisma.sql`json_build_object(
  'id', e.id::text, 'at', to_char(e.at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
  'type', e.type, 'actorKind', e."actorKind", 'actorId', e."actorId",
  'proposalId', e."proposalId", 'data', e.data)`;

async function missingLeaf(db: Transaction, upTo: number): Promise<Fault> {
  const [{ first }] = await db.$queryRaw<[{ first: bigint | null }]>`
    SELECT min(p) AS first FROM generate_series(0, ${upTo}::bigint) p
    WHERE NOT EXISTS (SELECT FROM leaves WHERE position = p)`;
  return new Fault("unsound", `Entry ${first ?? upTo} has been removed from the database.`);
}

/** Reads what these subtrees need in one query, and returns the function that gives their hashes. */
export async function loadSubtrees(
  db: Transaction,
  ranges: Range[],
): Promise<(range: Range) => Buffer> {
  const wanted = [...new Set(ranges.flatMap(peaksOf).map(([, end]) => end - 1))];
  const rows = await db.$queryRaw<{ position: bigint; hashes: Uint8Array }[]>`
    SELECT position, hashes FROM leaves WHERE position = ANY(${wanted}::bigint[])`;
  const stored = new Map(rows.map(({ position, hashes }) => [Number(position), hashes]));
  const missing = wanted.find((position) => !stored.has(position));
  if (missing !== undefined) throw await missingLeaf(db, missing);
  function peak([start, end]: Range): Buffer {
    const offset = Math.round(Math.log2(end - start)) * hashBytes;
    return Buffer.from(stored.get(end - 1)?.subarray(offset, offset + hashBytes) ?? []);
  }
  return (range) => rootOf(peaksOf(range).map(peak));
}
