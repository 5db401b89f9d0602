import type { Standing } from "@/lib/gate/authority";
import { counted } from "@/lib/history/counts";
import { readerTerms } from "@/lib/history/readers";
import { runtime } from "@/lib/platform/runtime";
import type { RungKey } from "./ladder/past";

/** An agent can make up types without end. Those that ask people most are kept. */
const mostWork = 500;

/** How many proposals count as each term of lib/history/counts.ts. */
export type Sums = Partial<Record<string, number>>;

export interface Tallies {
  all: Sums;
  /** Only how they were handled, under the first day of each day or month. */
  byStart: Partial<Record<string, Sums>>;
  /** Without reviewers and waits. */
  byWork: (RungKey & { sums: Sums })[];
}

const sumsBy = (keys: string, where: string): string =>
  `(SELECT ${keys}, sum(count) AS n FROM seen WHERE ${where} GROUP BY ${keys}) summed`;
const work = `"agentId", type, environment`;

const talliesQuery = `
  WITH seen AS MATERIALIZED (
    SELECT CASE WHEN term LIKE 'handled:%' THEN start END AS start, ${work}, term, sum(count) AS count
    FROM tallies
    WHERE span = $1 AND start >= $2 AND count > 0 AND ($3::uuid IS NULL OR "agentId" = $3)
      AND ($4::uuid[] IS NULL OR "agentId" = ANY ($4) OR audience && $4)
    GROUP BY 1, 2, 3, 4, 5)
  SELECT (SELECT COALESCE(json_object_agg(term, n), '{}') FROM ${sumsBy("term", "true")}) AS "all",
    (SELECT COALESCE(json_object_agg(start, sums), '{}') FROM (
      SELECT start, json_object_agg(term, n) AS sums
      FROM ${sumsBy("start, term", "start IS NOT NULL")} GROUP BY start) s) AS "byStart",
    (SELECT COALESCE(json_agg(w), '[]') FROM (
      SELECT ${work}, json_object_agg(term, n) AS sums
      FROM ${sumsBy(`${work}, term`, "term NOT LIKE 'reviewer:%' AND term NOT LIKE 'wait:%'")}
      GROUP BY ${work}
      ORDER BY sum(n) FILTER (WHERE term = '${counted.handled("asked")}') DESC NULLS LAST, 2, 3, 1
      LIMIT ${mostWork}) w) AS "byWork"`;

/** Of the proposals that this person may read. */
export async function sumTallies(
  person: Standing,
  { span, from, agentId }: { span: "day" | "month"; from: string; agentId?: string },
): Promise<Tallies> {
  const readers = (await readerTerms(person))?.map((term) => term.split(":")[1]);
  const { rows } = await runtime().pool.query<Tallies>(talliesQuery, [
    span,
    from,
    agentId,
    readers,
  ]);
  return rows[0] ?? { all: {}, byStart: {}, byWork: [] };
}
