import { v7 as uuid } from "uuid";
import { chanceOf, type Chance } from "@/cli/demo-history/chance";
import { day } from "@/lib/gate/clocks";
import { updateSummaries } from "@/lib/history/summaries";
import { runtime } from "@/lib/platform/runtime";
import { addCast, loadCast, type Cast } from "./year-cast";
import { stories } from "./year-stories";

const span = 365 * day * 1000;
const rowsAtOnce = 5000;

const steps = stories.flatMap(([, , events], story) =>
  events.map(([event, actor, data = {}, ...names], at) => ({
    story,
    version: at + 1,
    event,
    actor,
    data: JSON.stringify(data),
    names,
  })),
);

const ways = stories.map(([, status, events], story) => {
  const has = (type: string): boolean => events.some(([one]) => one === type);
  const isRuled = "ruleId" in (events[0]?.[2] ?? {});
  const isAllowed = isRuled && status !== "denied";
  return {
    ...{ story, status, steps: events.length, isRuled, isAllowed },
    ranAt: isAllowed ? 1 : events.findIndex(([type]) => type === "proposal.executing") + 1 || null,
    narrowed: has("proposal.narrowed"),
    incident: has("incident.reported") ? "major" : null,
  };
});
const byShare = ways.flatMap((way) =>
  Array.from({ length: stories[way.story]?.[0] ?? 0 }, () => way),
);

/** A step comes `wait` seconds after the proposal, and a second after the step before it. */
const timeOf = (version: string): string =>
  `p.at + make_interval(secs => CASE WHEN ${version} = 1 THEN 0 ELSE p.wait + ${version} END)`;

const insertRows = `
  WITH p AS MATERIALIZED (
    SELECT *, encode(sha256(id::text::bytea), 'hex') AS key,
      format('%s %s credits on %s %s for customer-%s', verb, credits, noun, target, customer) AS sentence
    FROM json_to_recordset($1) p (id uuid, at timestamptz, wait int, read int, agent uuid, team uuid, person uuid,
      rule uuid, type text, "typeId" uuid, verb text, noun text, environment text, target int,
      customer int, credits int, story int, status "Status", steps int, "isAllowed" bool, "ranAt" int,
      narrowed bool, incident "Severity")),
  s AS MATERIALIZED (SELECT * FROM json_to_recordset($2)
    s (story int, version int, event text, actor text, data text, names text[])),
  written AS MATERIALIZED (
    SELECT *, rtrim(translate(encode(sha256((salt || body)::bytea), 'base64'), '+/', '-_'), '=') AS hash
    FROM (SELECT p.id, s.version, name, md5(p.key || s.version || name) AS noise, CASE name
        WHEN 'request' THEN format('{"action":{"type":"%s","environment":"%s","target":{"type":"%s","id":"%s"},"params":{"credits":%s,"customer":"customer-%s","token":"%s"}},"facts":{"version":1},"modes":["live"],"profile":{"model":"model-1","tools":["%s"]}}',
          type, environment, noun, target, credits, customer, left(key, 16), noun)
        WHEN 'sentence' THEN to_json(sentence)::text
        WHEN 'claims' THEN '{"note":"The customer asked for it."}'
        WHEN 'decision' THEN format('{"digest":"%s","sentence":"%s"}', key, sentence)
        WHEN 'offer' THEN format('{"params":{"credits":100,"customer":"customer-%s","token":"%s"}}', customer, left(key, 16))
        WHEN 'feedback' THEN format('{"code":"%s","reasons":[],"message":"Nothing ran."}', status)
        WHEN 'outcome' THEN format('{"result":{"reference":"%s"}}', right(key, 12))
        ELSE '"It went to the wrong customer."' END AS body
      FROM p JOIN s USING (story), unnest(names) name) bodies,
      LATERAL (SELECT overlay(overlay(noise PLACING '4' FROM 13) PLACING '8' FROM 17)::uuid::text AS salt OFFSET 0) salted),
  happened AS MATERIALIZED (
    SELECT p.id, version, ${timeOf("version")} AS at, event, actor,
      CASE actor WHEN 'agent' THEN agent WHEN 'person' THEN person END AS "actorId",
      replace(replace(data, '{rule}', rule::text), '"{read}"', read::text)::jsonb
        || jsonb_build_object('content', COALESCE(hashes, '{}')) AS data
    FROM p JOIN s USING (story) LEFT JOIN (
      SELECT id, version, jsonb_object_agg(name, hash) AS hashes FROM written GROUP BY id, version) h
      USING (id, version)),
  proposals AS (
    INSERT INTO proposals (id, "agentId", type, environment, "typeId", "createdAt", "expiresAt",
      "joinKey", generation, "actionKey", "effectKey", marks, "hasFacts", "turnsBefore", inherits,
      "ruleId", "ruleVersion", version, status, narrowed, mode, digest, requirements, audience,
      awaiting, excused, stuck, assignments, approvals, turn, "redeemedAt", "endedAt", "blockMarks", incident)
    SELECT id, agent, type, environment, "typeId", at, at + interval '1 day',
      left(key, 43), 1, left(key, 43), left(key, 43), '{}', true, 0, '{}',
      CASE WHEN "isAllowed" THEN rule END, CASE WHEN "isAllowed" THEN 1 END, steps, status, narrowed,
      'live', key, format('[{"route":null,"approvals":1,"from":["%1$s"],"asked":["%1$s"],"barred":[]}]', team)::jsonb,
      ARRAY[team],
      '{}', '{}', false, '[]', CASE WHEN "ranAt" > 1 THEN ARRAY[person] ELSE '{}' END, sign("ranAt"),
      ${timeOf('"ranAt"')}, CASE WHEN status <> 'unknown' THEN ${timeOf("steps")} END, '{}', incident
    FROM p),
  contents AS (
    INSERT INTO contents ("proposalId", version, name, hash, salt, body)
    SELECT id, version, name, hash, salt, body FROM written ORDER BY id),
  decisions AS (
    INSERT INTO decisions ("proposalId", version, at, "personId", kind, reasons, "contentHash")
    SELECT id, version, at, "actorId", data ->> 'decision',
      ARRAY(SELECT jsonb_array_elements_text(data -> 'reasons')), data #>> '{content,decision}'
    FROM happened WHERE data ? 'decision')
  INSERT INTO events ("proposalId", at, type, "actorKind", "actorId", data)
  SELECT id, at, event, actor, "actorId", data FROM happened ORDER BY at`;

/**
 * The first agents are the busiest. The second stops after five months, and the last begins in the
 * twelfth. Each keeps to five types. Only the third and the fourth work in staging.
 */
function draw({ between, skewed, pick }: Chance, cast: Cast, at: number, progress: number): object {
  let n = skewed(2, 21) - 2;
  if ((n === 1 && progress > 5 / 12) || (n === 19 && progress < 11 / 12)) n = 0;
  const [agent, kind] = [
    cast.agents[n],
    cast.types[(n * 5 + skewed(1, 5) - 1 + Math.floor(n / 3)) % 15],
  ];
  if (!agent || !kind) throw new Error("The cast is incomplete.");
  const { allow, deny, ...type } = kind;
  const way = pick(byShare);
  return {
    ...{ id: uuid({ msecs: at }), at: new Date(at), ...type, ...way },
    ...{ agent: agent.id, team: agent.team, person: agent.members[skewed(1, 6) - 1] },
    wait: way.isRuled ? 0 : way.status === "expired" ? day : skewed(5, 7200),
    read: skewed(1, 120),
    rule: way.isAllowed ? allow : deny,
    environment: n === 2 || n === 3 ? "staging" : "production",
    target: between(100_000, 499_999),
    customer: skewed(1, 20_000),
    credits: way.isAllowed ? skewed(1, 100) : way.isRuled ? skewed(5001, 9000) : skewed(101, 5000),
  };
}

/**
 * Fills an empty database with a year of proposals, up to two days ago. Its events, contents and
 * decisions agree as the gate's would, but its keys and digests only have the right size.
 */
export async function addYear(count: number): Promise<void> {
  await addCast();
  const [cast, chance] = [await loadCast(), chanceOf(20_240_611)];
  const start = Date.now() - span - 2 * day * 1000;
  const client = await runtime().pool.connect();
  try {
    // Indexes are far quicker built once than kept up, and no trigger has anything to do here.
    await client.query(`SET session_replication_role = replica; SET synchronous_commit = off;
      SET work_mem = '128MB'; SET maintenance_work_mem = '512MB'`);
    const { rows: indexes } = await client.query<Record<"indexname" | "indexdef", string>>(
      `SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'
         AND tablename IN ('proposals', 'summaries') AND indexname NOT LIKE '%pkey'`,
    );
    for (const { indexname } of indexes) await client.query(`DROP INDEX "${indexname}"`);
    for (let made = 0; made < count; made += rowsAtOnce) {
      const rows = Array.from({ length: Math.min(rowsAtOnce, count - made) }, (_, n) => {
        const progress = (made + n) / count;
        return draw(chance, cast, Math.floor(start + span * progress), progress);
      });
      await client.query(insertRows, [JSON.stringify(rows), JSON.stringify(steps)]);
    }
    await client.query("ANALYZE");
    await updateSummaries();
    for (const { indexdef } of indexes) await client.query(indexdef);
    // As autovacuum would have, over those months.
    await client.query("VACUUM ANALYZE");
  } finally {
    client.release(true);
  }
}
