import type { Draft } from "@/lib/gate/proposal";
import type { Inquiry, Track } from "@/lib/gate/track";
import { runtime } from "@/lib/platform/runtime";
import { strikes } from "./snapshot";

const trackQuery = `
  SELECT
    EXISTS (SELECT FROM proposals e WHERE e."actionKey" = p."actionKey" AND e.turn IS NOT NULL
      AND e."endedAt" > now() - interval '1 day'
      AND e.mode = 'live' AND e.status IN ('succeeded', 'partial')) AS "alreadyDone",
    EXISTS (SELECT FROM proposals b WHERE b."targetKey" = p."targetKey" AND b."blockUntil" > now())
      OR EXISTS (SELECT FROM proposals b WHERE b."agentId" = p."agentId" AND b."blockUntil" > now()
        AND b."blockMarks" && p.marks) AS "nearRejection",
    EXISTS (SELECT FROM proposals h WHERE h."heldKey" = $2 AND h."heldUntil" > now())
      OR COALESCE(r."heldUntil" > now(), false) AS lessened,
    r.mode AS "revisedMode",
    (SELECT COALESCE(json_object_agg(k, a.amount::text), '{}') FROM unnest($3::text[]) k,
      LATERAL (SELECT v.amount FROM standing_approvals v WHERE v.key = k
        ORDER BY v.amount DESC LIMIT 1) a) AS approved,
    (SELECT json_object_agg(q.id, json_build_object('strikes', ${strikes("q.id")},
      'spent', ARRAY(SELECT json_build_object('uses', s.uses, 'sum', s.sum::text)
        FROM ROWS FROM (json_to_recordset(q.windows) AS (target text, since timestamptz))
          WITH ORDINALITY w, spent(q.id, w.target, w.since) s
        ORDER BY w.ordinality)))
      FROM json_to_recordset($4) q(id uuid, windows json)) AS rules,
    ARRAY(SELECT o.id FROM proposals o WHERE o.deadline <= now() AND o."ruleId" = ANY ($5)
      ORDER BY o.deadline LIMIT 1000) AS overdue
  FROM json_populate_record(NULL::proposals, $1) p LEFT JOIN proposals r ON r.id = p."revisesId"`;

/**
 * `overdue` are the rules' grants and executions whose time has run out unnoticed. Until that is
 * recorded, their shares are not returned and their lapses are not counted.
 */
export async function loadTrack(
  draft: Draft,
  { heldKey, keys, rules }: Inquiry,
): Promise<Track & { overdue: string[] }> {
  type Row = Track & { overdue: string[] };
  const { rows } = await runtime().pool.query<Row>({
    name: "track",
    text: trackQuery,
    values: [
      JSON.stringify(draft),
      heldKey(),
      keys,
      JSON.stringify(rules),
      rules.map(({ id }) => id),
    ],
  });
  return (rows as [Row])[0]; // The query selects from exactly one record.
}
