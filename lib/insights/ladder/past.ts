import { day, later } from "@/lib/gate/clocks";
import { term } from "@/lib/history/terms";
import { runtime } from "@/lib/platform/runtime";
import type { Past, Run } from "./evidence";
import { evidenceDays, mostRuns } from "./thresholds";

/** One agent's work of one action type in one environment. */
export interface RungKey {
  agentId: string;
  type: string;
  environment: string;
}

/** An agent can make up types without end. */
const mostForAgent = 500;

const ofRung = `(s."agentId", s.type, s.environment) = (r."agentId", r.type, r.environment)`;

/** It hops from each rung to the next in the index, and so reads none of their runs. */
const rungsQuery = `
  WITH RECURSIVE found AS (
    SELECT id AS "agentId", '' AS type, '' AS environment, 0 AS nth FROM unnest($1::uuid[]) id
    UNION ALL SELECT f."agentId", n.type, n.environment, f.nth + 1 FROM found f, LATERAL (
      SELECT type, environment FROM summaries s
      WHERE s."agentId" = f."agentId" AND (s.type, s.environment) > (f.type, f.environment)
      ORDER BY s.type, s.environment LIMIT 1) n WHERE f.nth < ${mostForAgent})
  SELECT "agentId", type, environment, (SELECT count(*)::int FROM (SELECT FROM summaries s
    WHERE ${ofRung} AND s.reviewed AND s."createdAt" > $2 LIMIT ${mostRuns}) s) AS reviewed
  FROM found r WHERE nth > 0
    AND (SELECT max(s."createdAt") FROM summaries s WHERE ${ofRung}) > $2`;

const oldest = (now: Date): Date => later(now, -evidenceDays * day);

/** The work that these agents have lately done, with how much of it people reviewed. */
export async function rungsOf(
  agentIds: string[],
  now: Date,
): Promise<(RungKey & { reviewed: number })[]> {
  const { pool } = runtime();
  return (await pool.query<RungKey & { reviewed: number }>(rungsQuery, [agentIds, oldest(now)]))
    .rows;
}

/**
 * The planner takes a rung for smaller than its limit, and so would fetch all of a busy one and sort
 * it. With a limit that it cannot see, it reads the index in order.
 */
const runs = (from: string, where: string): string => `(
  SELECT COALESCE(json_agg(json_build_array(id, date_part('epoch', "createdAt") * 1000, figures)
    ORDER BY "createdAt" DESC), '[]')
  FROM (SELECT id, "createdAt", figures FROM ${from} s WHERE ${ofRung} AND ${where}
    ORDER BY "createdAt" DESC LIMIT (SELECT ${mostRuns})) s)`;

const pastQuery = `
  WITH troubled AS MATERIALIZED (SELECT id, "agentId", type, environment, "createdAt", figures
    FROM summaries WHERE terms @> $3)
  SELECT ${runs("summaries", `s.reviewed AND s."createdAt" > $2`)} AS reviewed,
    ${runs("summaries", `s."createdAt" > $2`)} AS latest, ${runs("troubled", "true")} AS incidents
  FROM ROWS FROM (json_to_recordset($1) AS ("agentId" uuid, type text, environment text))
    WITH ORDINALITY r ORDER BY r.ordinality`;

/** In the order of the rungs. The caller has checked access. */
export async function pastsOf(rungs: RungKey[], now: Date): Promise<Past[]> {
  type Stored = [id: string, at: number, figures: object][];
  const values = [JSON.stringify(rungs), oldest(now), [term.had("incident")]];
  const { rows } = await runtime().pool.query<Record<Exclude<keyof Past, "from">, Stored>>(
    pastQuery,
    values,
  );
  const read = (stored: Stored): Run[] =>
    stored.map(([id, at, figures]) => ({ ...figures, id, at: new Date(Math.round(at)) }));
  return rows.map(({ reviewed, latest, incidents }) => ({
    from: oldest(now),
    ...{ reviewed: read(reviewed), latest: read(latest), incidents: read(incidents) },
  }));
}
