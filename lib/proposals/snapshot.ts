import { actionTypeOf } from "@/lib/action-types/versions";
import { isLive, keyIsLive } from "@/lib/agents/keys";
import type { Standing } from "@/lib/gate/authority";
import { orErased } from "@/lib/gate/erased";
import type { Draft, Proposal } from "@/lib/gate/proposal";
import { rulebookOf, type Rulebook } from "@/lib/gate/rulebook";
import type { Arrival, Snapshot } from "@/lib/gate/snapshot";
import type { Actor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { rulebookAt } from "@/lib/rules/rulebook";

/** Who is asking, read in the same instant as the rest. */
export interface Caller {
  /** Null unless the actor is a person who is not disabled. */
  person: Standing | null;
  keyIsLive: boolean;
}

const standing = `json_build_object('id', u.id, 'name', u.name, 'roles', u.roles,
  'teams', ARRAY(SELECT m."teamId" FROM memberships m WHERE m."personId" = u.id))`;

export const strikes = (ruleId: string): string => `(SELECT json_build_object(
  'failures', k.failures, 'unknown', k.unknown, 'incidents', k.incidents)
  FROM rules k WHERE k.id = ${ruleId})`;

const mayYetBeSent = `p."endedAt" IS NULL AND (p.turn IS NULL OR p.status = 'unknown')`;

/** Over `p`, a stored proposal or a draft. $2 is the asking agent's key. */
const surroundings = `
  'authorityVersion', (SELECT version FROM authority),
  'restore', (SELECT CASE WHEN "finishedAt" IS NULL THEN 'unfinished' ELSE 'finished' END
    FROM restores WHERE "acknowledgedAt" IS NULL ORDER BY "finishedAt" NULLS FIRST LIMIT 1),
  'keyIsLive', ${keyIsLive("$2")},
  'agent', (SELECT json_build_object('name', a.name, 'paused', a."pausedAt" IS NOT NULL,
      'drill', a.drill, 'owner', COALESCE(a."ownerPersonId", a."ownerTeamId"),
      'formerOwners', ARRAY(SELECT unnest("formerOwners") FROM agent_keys
        WHERE "agentId" = a.id AND ${isLive} ORDER BY 1))
    FROM agents a WHERE a.id = p."agentId"),
  'blocker', CASE WHEN ${mayYetBeSent} THEN (
    SELECT json_build_object('id', b.id, 'feedback', (SELECT c.body::json FROM contents c
      WHERE c."proposalId" = b.id AND c.name = 'feedback' ORDER BY c.version DESC LIMIT 1))
    FROM proposals b
    WHERE b."agentId" = p."agentId" AND b."blockUntil" > now() AND b."blockMarks" <@ p.marks
    ORDER BY b."blockUntil" DESC LIMIT 1) END,
  'typeId', CASE WHEN ${mayYetBeSent} THEN (SELECT t.id FROM action_types t
    WHERE t.type = p.type ORDER BY t.version DESC LIMIT 1) END,
  'lastTurn', (SELECT json_build_object('turn', e.turn, 'status', e.status,
      'lapsed', e.deadline <= now(), 'firstUnknown', (SELECT min(u.turn) FROM proposals u
        WHERE u."effectKey" = p."effectKey" AND u.status = 'unknown'))
    FROM proposals e WHERE e."effectKey" = p."effectKey" AND e.turn IS NOT NULL
    ORDER BY e.turn DESC LIMIT 1),
  'after', (SELECT json_build_object('status', a.status,
      'asProposed', a.mode = 'live' AND NOT a.narrowed)
    FROM proposals a WHERE a.id = p."afterId" AND a."agentId" = p."agentId")`;

const snapshotQuery = `
  SELECT p.*, now(),
    (SELECT json_object_agg(c.name, c.body::json ORDER BY c.version) FROM contents c
      WHERE c."proposalId" = p.id
        AND c.name IN ('request', 'sentence', 'offer', 'executed', 'state', 'feedback', 'outcome',
          'contradiction')
    ) AS content,
    json_build_object(${surroundings},
      'person', (SELECT ${standing} FROM people u WHERE u.id = $3 AND u."disabledAt" IS NULL),
      'approvers', ARRAY(SELECT ${standing} FROM people u
        WHERE u.id = ANY (p.approvals) AND u."disabledAt" IS NULL
          AND (COALESCE(p.proofs->>u.id::text, 'sign_in') = 'sign_in' OR EXISTS (SELECT FROM passkeys k
            WHERE k."personId" = u.id AND k.id::text = p.proofs->>u.id::text))),
      'strikes', ${strikes('p."ruleId"')},
      'decidedBy', (SELECT u.name FROM decisions d JOIN people u ON u.id = d."personId"
        WHERE $3 IS NOT NULL AND d."proposalId" = p.id ORDER BY d.version DESC LIMIT 1),
      'overtaken', p."endedAt" IS NULL AND EXISTS (SELECT FROM proposals e
        WHERE e."effectKey" = p."effectKey" AND e.turn > p."turnsBefore"
          AND e.status IN ('succeeded', 'partial') AND e.mode = 'live'
          AND (p."hasFacts" OR e."actionKey" = p."actionKey")),
      'revision', (SELECT json_build_object('id', r.id, 'status', r.status) FROM proposals r
        WHERE r."revisesId" = p.id ORDER BY r."createdAt" DESC LIMIT 1)) AS around
  FROM proposals p WHERE p.id = $1`;

const arrivalQuery = `
  SELECT now(), json_build_object(${surroundings},
    'latest', (SELECT json_build_object('id', l.id, 'generation', l.generation) FROM proposals l
      WHERE l."joinKey" = p."joinKey" ORDER BY l.generation DESC LIMIT 1),
    'twinId', (SELECT t.id FROM proposals t
      WHERE t."effectKey" = p."effectKey" AND t."actionKey" = p."actionKey"
        AND t."endedAt" IS NULL AND t."agentId" = p."agentId"
      AND t.id IS DISTINCT FROM p."revisesId" AND (p."afterId" IS NULL OR t."afterId" = p."afterId")
      ORDER BY t.deadline DESC LIMIT 1),
    'revisable', EXISTS (SELECT FROM proposals r
      WHERE r.id = p."revisesId" AND r."agentId" = p."agentId"),
    'inherits', CASE WHEN EXISTS (SELECT FROM route_versions) THEN ARRAY(
      SELECT DISTINCT unnest(r.inherits || ARRAY(SELECT q->>'route'
        FROM jsonb_array_elements(r.requirements) q, decisions d
        WHERE d."proposalId" = r.id AND d.kind = 'edit' AND q->>'route' IS NOT NULL))
      FROM (SELECT * FROM proposals WHERE "heldKey" = p."effectKey" AND "heldUntil" > now()
        UNION ALL SELECT * FROM proposals WHERE id = COALESCE(p."revisesId", (
          SELECT l.id FROM proposals l
          WHERE l."joinKey" = p."joinKey" AND l.status IN ('expired', 'stale', 'withdrawn')
          ORDER BY l.generation DESC LIMIT 1))) r
      WHERE r.type = p.type AND r.environment = p.environment) END,
    'openCount', (SELECT count(*) FROM proposals o
      WHERE o."agentId" = p."agentId" AND o."endedAt" IS NULL)) AS around
  FROM json_populate_record(NULL::proposals, $1) p`;

/** A drill must go the same way on every installation, and spend and strike no real rule. */
const rulebookFor = async (s: Pick<Arrival, "agent" | "authorityVersion">): Promise<Rulebook> =>
  s.agent.drill ? rulebookOf([]) : rulebookAt(s.authorityVersion);

const keyIdOf = (actor: Actor): string | null => (actor.kind === "agent" ? actor.keyId : null);

/** One statement, so everything in it was true at one instant. */
export async function loadSnapshot(
  actor: Actor,
  id: string,
): Promise<(Snapshot & Caller) | undefined> {
  type Own = { now: Date; content: Partial<Snapshot["content"]> | null };
  type Row = Proposal &
    Own & {
      around: Omit<Snapshot, keyof Own | "proposal" | "actionType" | "todaysType" | "rulebook"> &
        Caller &
        Pick<Draft, "typeId">;
    };
  const { rows } = await runtime().pool.query<Row>({
    name: "snapshot",
    text: snapshotQuery,
    values: [id, keyIdOf(actor), actor.kind === "person" ? actor.id : null],
  });
  if (!rows[0]) return undefined;
  const { now, content, around, ...proposal } = rows[0];
  const actionType = await actionTypeOf(proposal);
  const rulebook = await rulebookFor(around);
  const todaysType = around.typeId
    ? await actionTypeOf({ ...proposal, typeId: around.typeId })
    : actionType;
  const kept = orErased(proposal, content, around.revision);
  return { ...around, ...kept, now, proposal, actionType, todaysType, rulebook };
}

export async function loadArrival(
  actor: Actor,
  draft: Draft,
): Promise<Arrival & Pick<Caller, "keyIsLive">> {
  type Row = {
    now: Date;
    around: Omit<Arrival, "now" | "actionType" | "rulebook"> &
      Pick<Caller, "keyIsLive"> &
      Pick<Draft, "typeId">;
  };
  const { rows } = await runtime().pool.query<Row>({
    name: "arrival",
    text: arrivalQuery,
    values: [JSON.stringify(draft), keyIdOf(actor)],
  });
  const [{ now, around }] = rows as [Row]; // The query selects from exactly one record.
  const actionType = await actionTypeOf({ ...draft, typeId: around.typeId });
  return { ...around, now, actionType, rulebook: await rulebookFor(around) };
}
