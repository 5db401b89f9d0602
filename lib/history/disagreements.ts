import { nameOfPart } from "./erasure/erase";

/** The status in which an event leaves its proposal, if it sets one. */
const statusReached = `CASE
  WHEN type = 'proposal.created' THEN COALESCE(data ->> 'status', CASE
    WHEN data ->> 'code' = 'after_unmet' THEN 'stale' WHEN data ? 'code' THEN 'denied' ELSE 'pending' END)
  WHEN type = 'execution.reconciled' THEN data ->> 'status'
  WHEN type LIKE 'proposal.%' THEN NULLIF(split_part(type, '.', 2), 'rerouted') END`;

/** Each finds the first record that the log does not bear out, and says so. */
export const disagreements = [
  `SELECT format('Event %s was slipped in among sealed events.', id) AS problem FROM events
   WHERE id <= (SELECT "settledId" FROM log_head)
     AND NOT EXISTS (SELECT FROM leaves WHERE "eventId" = id) ORDER BY id LIMIT 1`,
  `WITH recorded AS (SELECT "proposalId", at, "personId", kind, "contentHash", to_jsonb(reasons)
     FROM decisions),
   logged AS (SELECT "proposalId", at, "actorId", data ->> 'decision', data #>> '{content,decision}',
       COALESCE(data -> 'reasons', '[]')
     FROM events WHERE "proposalId" IS NOT NULL AND data ? 'decision')
   SELECT format('The decision records of proposal %s disagree with the log.', "proposalId") AS problem
   FROM ((TABLE recorded EXCEPT ALL TABLE logged) UNION ALL (TABLE logged EXCEPT ALL TABLE recorded)) odd
   ORDER BY at LIMIT 1`,
  `SELECT format('The record of proposal %s disagrees with the log.', COALESCE(p.id, e.id)) AS problem
   FROM proposals p FULL JOIN (
     SELECT "proposalId" AS id,
       (array_agg("actorId" ORDER BY id))[1] AS agent, (array_agg(at ORDER BY id))[1] AS at,
       max(data ->> 'ruleId') FILTER (WHERE type = 'proposal.created' AND data ? 'status') AS rule,
       (array_agg(status ORDER BY id DESC) FILTER (WHERE status IS NOT NULL))[1] AS status,
       bool_or(data ? 'severity' OR data ? 'reported' OR data ->> 'verdict' = 'wrong') AS incident
     FROM (SELECT *, ${statusReached} AS status FROM events WHERE "proposalId" IS NOT NULL) e
     GROUP BY 1) e USING (id)
   WHERE (p."agentId", p."createdAt", p."ruleId"::text, p.status::text, p.incident IS NOT NULL)
     IS DISTINCT FROM (e.agent, e.at, e.rule, e.status, e.incident IS TRUE) LIMIT 1`,
  `SELECT format('Proposal %s has content that no event vouches for.', "proposalId") AS problem
   FROM contents c WHERE NOT EXISTS (SELECT FROM events e
     WHERE e."proposalId" = c."proposalId" AND e.data -> 'content' ->> c.name = c.hash) LIMIT 1`,
  `SELECT format('Content of proposal %s is gone, and no erasure is on record.', e."proposalId") AS problem
   FROM events e, jsonb_each_text(e.data -> 'content') named
   WHERE NOT EXISTS (SELECT FROM contents c WHERE c."proposalId" = e."proposalId" AND c.hash = named.value)
     AND NOT EXISTS (SELECT FROM events x
       WHERE x."proposalId" = e."proposalId" AND x.type = 'content.erased' AND x.id > e.id
         AND COALESCE('${JSON.stringify(nameOfPart)}'::jsonb ->> (x.data ->> 'part'), named.key) = named.key)
   LIMIT 1`,
];
