import type { Request } from "@/lib/gate/content";
import { drillType } from "@/lib/gate/drill";
import type { Transaction } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { maskedSentences } from "@/lib/proposals/sentences";
import { choicesIn } from "./choices";
import { countsOf } from "./counts";
import { figuresOf } from "./figures";
import { weekOf, weekTerm } from "./find-summaries";
import { newlyMasked } from "./new-secrets";
import { newestEventId, writersFinish } from "./settled";
import { termsOf, type Story } from "./terms";

const eventsAtOnce = 1000;
/** A larger request is read when its turn comes, so that a batch is never large. */
const smallBytes = 16_384;

type Row = Omit<Story, "request" | "sentence"> &
  Record<"request" | "sentence", string | null> & { id: string; typeId: string | null };

const storiesQuery = `
  SELECT p.id, p."agentId", p.type, p."typeId", p.environment, p.status::text, p.incident::text,
    p.mode::text, p.recovery::text,
    to_json(p.audience) AS audience, c.*,
    (SELECT COALESCE(json_agg(e ORDER BY id), '[]') FROM (
      SELECT type, "actorKind", "actorId", data - 'content' AS data, max(id) AS id, max(at) AS at
      FROM events WHERE "proposalId" = p.id GROUP BY 1, 2, 3, 4) e) AS happenings
  FROM proposals p, LATERAL (
    SELECT COALESCE(json_agg(name), '[]') AS kept,
      max(body) FILTER (WHERE name = 'request' AND octet_length(body) <= ${smallBytes}) AS request,
      (array_agg(body ORDER BY version DESC) FILTER (WHERE name = 'sentence'))[1] AS sentence
    FROM contents WHERE "proposalId" = p.id) c
  WHERE p.id = ANY ($1::uuid[]) AND p.type <> '${drillType.type}'`;

const tallied = `"createdAt", "agentId", type, environment, audience, counts`;

/** All of one statement sees the summaries as they were, so the tallies take the difference. */
const storeQuery = `
  WITH stored AS (
    INSERT INTO summaries (id, "agentId", type, environment, audience, "createdAt", "endedAt", terms,
      figures, reviewed, counts)
    SELECT id, "agentId", type, environment, audience, "createdAt", "endedAt",
      terms || ${weekTerm(weekOf('"createdAt"'))}, figures, figures ? 'answer', counts
    FROM json_to_recordset($1::json) AS made (id uuid, terms text[], figures jsonb, counts text[])
      JOIN proposals USING (id)
    ON CONFLICT (id) DO UPDATE
      SET (audience, "endedAt", terms, figures, reviewed, counts) = (excluded.audience,
        excluded."endedAt", excluded.terms, excluded.figures, excluded.reviewed, excluded.counts)
      WHERE (summaries."endedAt", summaries.terms, summaries.figures, summaries.counts)
        IS DISTINCT FROM (excluded."endedAt", excluded.terms, excluded.figures, excluded.counts)
    RETURNING id, ${tallied}),
  changes AS (
    SELECT ${tallied}, 1 AS change FROM stored
    UNION ALL SELECT ${tallied}, -1 FROM summaries WHERE id = ANY (ARRAY(SELECT id FROM stored))),
  added AS (
    INSERT INTO tallies (span, start, "agentId", type, environment, audience, term, "audienceKey", count)
    SELECT span, date_trunc(span, "createdAt" AT TIME ZONE 'UTC'), "agentId", type, environment,
      audience, term, left(encode(sha256(audience::text::bytea), 'hex'), 32)::uuid, sum(change)
    FROM changes, unnest(counts) term, (VALUES ('day'), ('month')) spans (span)
    GROUP BY 1, 2, 3, 4, 5, 6, 7 HAVING sum(change) <> 0
    ON CONFLICT (span, start, "agentId", type, environment, "audienceKey", term)
      DO UPDATE SET count = tallies.count + excluded.count)
  INSERT INTO summary_choices (reader, term)
  SELECT pair ->> 0, pair ->> 1 FROM json_array_elements($2::json) pair ON CONFLICT DO NOTHING`;

async function storyOf(tx: Transaction, row: Row): Promise<Story> {
  const where = { proposalId: row.id, name: "request" };
  const request =
    row.request ??
    (row.kept.includes("request") ? (await tx.content.findFirst({ where }))?.body : undefined);
  return {
    ...row,
    request: request === undefined ? undefined : (JSON.parse(request) as Request),
    sentence: row.sentence === null ? undefined : (JSON.parse(row.sentence) as string),
  };
}

/** Whoever writes summaries takes turns, so that none is written from what has since been erased. */
export async function lockSummaries(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('summaries', 0))`;
}

/** The caller holds the lock. */
export async function summarise(tx: Transaction, ids: string[]): Promise<void> {
  const made = [];
  const rows = await tx.$queryRawUnsafe<Row[]>(storiesQuery, ids);
  const masked = await maskedSentences(rows, tx);
  for (const row of rows) {
    const stored = await storyOf(tx, row);
    const story = { ...stored, sentence: masked.get(row.id) ?? stored.sentence };
    made.push({
      id: row.id,
      terms: termsOf(story),
      figures: figuresOf(story),
      counts: countsOf(story),
    });
  }
  const choices = new Set(
    made.flatMap(({ terms }) => choicesIn(terms)).map((pair) => JSON.stringify(pair)),
  );
  await tx.$executeRawUnsafe(storeQuery, JSON.stringify(made), `[${[...choices].join()}]`);
}

/** Takes in the events that have committed, and says whether it got through all of them. */
export async function updateSummaries(mostBatches = Infinity): Promise<boolean> {
  const { db } = runtime();
  const newest = await newestEventId();
  let reached = (await db.summarised.findFirstOrThrow()).eventId;
  if (reached >= newest) return true;
  const settles = await writersFinish();
  for await (const ids of newlyMasked(reached, newest))
    await db.$transaction((tx) => lockSummaries(tx).then(() => summarise(tx, ids)), {
      maxWait: 10_000,
      timeout: 120_000,
    });
  async function takeSome(tx: Transaction): Promise<void> {
    await lockSummaries(tx);
    const { eventId } = await tx.summarised.findFirstOrThrow();
    const after = eventId > reached ? eventId : reached;
    const events = await tx.event.findMany({
      where: { id: { gt: after, lte: newest } },
      select: { id: true, proposalId: true },
      orderBy: { id: "asc" },
      take: eventsAtOnce,
    });
    await summarise(tx, [...new Set(events.flatMap(({ proposalId }) => proposalId ?? []))]);
    reached = events[eventsAtOnce - 1]?.id ?? newest;
    if (settles && reached > eventId)
      await tx.summarised.updateMany({ data: { eventId: reached } });
  }
  for (let batch = 0; batch < mostBatches && reached < newest && !runtime().draining; batch++)
    await db.$transaction(takeSome, { maxWait: 10_000, timeout: 120_000 });
  return reached >= newest;
}
