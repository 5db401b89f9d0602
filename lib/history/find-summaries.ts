import { NIL } from "uuid";
import type { Standing } from "@/lib/gate/authority";
import { day } from "@/lib/gate/clocks";
import { runtime } from "@/lib/platform/runtime";
import { termsWanted, type Filter } from "./filter";
import { readerTerms } from "./readers";

/** A proposal's place in the order of history. */
export interface Place {
  createdAt: Date;
  id: string;
}

export interface Stretch {
  toward: "older" | "newer";
  /** It begins just beyond this, or else at the end. */
  beyond?: Place;
  most: number;
}

/** Reading this many in order takes about as long as asking the index about one week. */
const nearby = 2000;

// These two make SQL of SQL. Every summary has the term of the week in which it was made.
export const weekOf = (time: string): string =>
  `floor(extract(epoch FROM ${time}) / ${7 * day})::int`;
export const weekTerm = (week: string): string => `('week:' || ${week})`;

/**
 * Left to itself, the planner takes terms for independent and evenly spread, and reads the whole
 * table in order for an agent that stopped in spring. So each query leaves it only one way.
 */
function queriesToward(
  toward: Stretch["toward"],
  wanted: string[],
  readers?: string[],
): [string, string] {
  const [order, past, weeks] =
    toward === "older"
      ? ['"createdAt" DESC, id DESC', "<", "last, first, -1"]
      : ['"createdAt", id', ">", "first, last"];
  const inRange = `("createdAt", id) ${past} ($3::timestamptz, $4::uuid)
    AND "createdAt" >= $5::timestamptz AND "createdAt" < $6::timestamptz`;
  const readable = readers ? "terms && $2::text[]" : "$2::text[] IS NULL";
  // As separate conditions, terms leap over each other's gaps. As one, they go through the whole week.
  const eachTerm = wanted
    .map((_, at) => `AND terms @> ($1::text[])[${at + 1}:${at + 1}]`)
    .join(" ");
  const endWeek = (direction: string): string =>
    `(SELECT ${weekOf('"createdAt"')} FROM summaries WHERE ${inRange}
      ORDER BY "createdAt" ${direction}, id ${direction} LIMIT 1)`;
  const inOrder = `
    SELECT "createdAt", id
    FROM (SELECT "createdAt", id, terms FROM summaries WHERE ${inRange} ORDER BY ${order} LIMIT ${nearby}) s
    WHERE terms @> $1::text[] AND ${readable} ORDER BY ${order} LIMIT $7`;
  // A lateral join takes the weeks in turn, and the limit stops it. OFFSET hides the other index.
  const weekByWeek = `
    SELECT * FROM (
      SELECT found.*
      FROM (SELECT generate_series(${weeks}) AS week
          FROM (SELECT ${endWeek("ASC")} AS first, ${endWeek("DESC")} AS last) ends) weeks,
        LATERAL (
          SELECT * FROM (
            SELECT "createdAt", id FROM summaries
            WHERE terms @> ARRAY[${weekTerm("week")}] ${eachTerm} AND ${readable}
              AND $1::text[] IS NOT NULL OFFSET 0) s
          WHERE ${inRange} ORDER BY ${order} LIMIT $7) found
      LIMIT $7) s ORDER BY ${order}`;
  return [inOrder, weekByWeek];
}

/** The next proposals that match, of those that this person may read. */
export async function findSummaries(
  person: Standing,
  filter: Filter,
  { toward, beyond, most }: Stretch,
): Promise<Place[]> {
  const readers = await readerTerms(person, filter.agent);
  if (readers?.length === 0) return [];
  const { from = "-infinity", to = "infinity" } = filter;
  const at = beyond?.createdAt ?? (toward === "older" ? to : from);
  const wanted = termsWanted(filter);
  const values = [wanted, readers, at, beyond?.id ?? NIL, from, to, most];
  const [inOrder, weekByWeek] = queriesToward(toward, wanted, readers);
  const { pool } = runtime();
  const { rows } = await pool.query<Place>(inOrder, values);
  return rows.length === most ? rows : (await pool.query<Place>(weekByWeek, values)).rows;
}
