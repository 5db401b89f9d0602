import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { dataOf, type Entry, type LoggedEvent } from "./formats";
import { frugally } from "./frugally";
import { inclusionPath, subtreeFrom, type Range } from "./merkle";
import { loadSubtrees, loggedEvent } from "./stored-tree";

const atOnce = 500;
/** A larger body is read when its turn comes, so that a batch is never large. */
const smallBytes = 16_384;

/** Which content to give, by its name. */
export type Disclosure = (name: string) => boolean;

interface Row {
  position: bigint;
  event: LoggedEvent;
  contents: { hash: string; salt: string; body: string | null }[] | null;
}

async function contentOf({ event, contents }: Row, gives: Disclosure): Promise<Entry["content"]> {
  const given: Entry["content"] = {};
  for (const [name, hash] of Object.entries(dataOf(event).content ?? {})) {
    const stored = contents?.find((one) => one.hash === hash);
    if (!stored || !event.proposalId || !gives(name)) continue;
    const where = { proposalId: event.proposalId, hash };
    const body = stored.body ?? (await runtime().db.content.findFirst({ where }))?.body;
    if (body !== undefined) given[name] = { salt: stored.salt, body };
  }
  return Object.keys(given).length > 0 ? given : undefined;
}

/** The entries that a condition on `leaves l` and `events e` picks, each with its proof. */
export async function* readEntries(
  where: Prisma.Sql,
  within: (index: number) => Range,
  gives?: Disclosure,
): AsyncGenerator<Entry> {
  const { db } = runtime();
  const contents = Prisma.sql`(
    SELECT json_agg(json_build_object('hash', c.hash, 'salt', c.salt,
      'body', CASE WHEN octet_length(c.body) <= ${smallBytes} THEN c.body END))
    FROM jsonb_each_text(e.data -> 'content') named
      JOIN contents c ON c."proposalId" = e."proposalId" AND c.hash = named.value)`;
  const rows = await db.$queryRaw<Row[]>`
    SELECT l.position, ${loggedEvent} AS event, ${gives ? contents : Prisma.sql`NULL::json`} AS contents
    FROM leaves l JOIN events e ON e.id = l."eventId" WHERE ${where} ORDER BY l.position`;
  const found = rows.map((row) => {
    const index = Number(row.position);
    return { row, index, path: inclusionPath(index, within(index)) };
  });
  const ranges = found.flatMap(({ path }) => path);
  const hashAt = await loadSubtrees(db, ranges);
  for (const { row, index, path } of found) {
    const proof = path.map((range) => hashAt(range).toString("base64"));
    yield { index, event: row.event, proof, content: gives && (await contentOf(row, gives)) };
  }
}

async function* inBatches(size: number, gives?: Disclosure): AsyncGenerator<Entry> {
  for (let start = 0; start < size; start += atOnce) {
    if (runtime().draining) throw new Error("Countersign is stopping.");
    const where = Prisma.sql`l.position >= ${start} AND l.position < ${Math.min(start + atOnce, size)}`;
    yield* readEntries(where, (index) => subtreeFrom(index, size), gives);
  }
}

/** The whole log. A proof stops where earlier entries' proofs take over: one hash, on average. */
export function allEntries(size: number, gives?: Disclosure): AsyncGenerator<Entry> {
  return frugally(inBatches(size, gives));
}
