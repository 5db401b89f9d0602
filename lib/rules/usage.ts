import { windowsOf, type Spent } from "@/lib/gate/budget";
import type { Rule } from "@/lib/gate/rule";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";

export interface Usage {
  /** What it has granted or denied, in all its versions. Questions are not counted. */
  uses: number;
  /** For each of its budgets, over all targets. */
  spent: Spent[];
}

const usageQuery = `
  WITH denials AS MATERIALIZED (
    SELECT data->>'ruleId' AS id, count(*) FROM events
    WHERE $2 AND data->>'code' = 'denied_by_rule' GROUP BY 1)
  SELECT q.id,
    COALESCE(CASE WHEN q.denies THEN (SELECT count FROM denials d WHERE d.id = q.id::text)
      ELSE (SELECT count(*) FROM proposals p WHERE p."ruleId" = q.id) END, 0)::int AS uses,
    ARRAY(SELECT json_build_object('uses', s.uses, 'sum', s.sum::text)
      FROM unnest(q.windows) WITH ORDINALITY w(since), spent(q.id, NULL, w.since) s
      ORDER BY w.ordinality) AS spent
  FROM json_to_recordset($1) q(id uuid, denies boolean, windows timestamptz[])`;

/** By the rule's id. It is SQL in order to ask `spent`, by which the gate itself counts. */
export async function usageOf(rules: Rule[]): Promise<Map<string, Usage>> {
  const now = await databaseTime();
  const asked = rules.map((rule) => ({
    id: rule.id,
    denies: rule.effect === "deny",
    windows: windowsOf(rule, now, null).map(({ since }) => since),
  }));
  const { rows } = await runtime().pool.query<Usage & { id: string }>(usageQuery, [
    JSON.stringify(asked),
    asked.some(({ denies }) => denies),
  ]);
  return new Map(rows.map(({ id, ...usage }) => [id, usage]));
}
