import { hash, randomUUID } from "node:crypto";
import type { Proposal } from "@/lib/gate/proposal";
import type { Surroundings } from "@/lib/gate/snapshot";
import type { Change } from "@/lib/gate/verdict";
import type { Actor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";

const changeable = (
  [
    ...["version", "status", "narrowed", "mode", "digest", "requirements", "audience", "approvals"],
    ...["awaiting", "excused", "stuck", "escalatesAt", "assignments", "proofs", "grantSeconds"],
    ...["deadline", "grantExpiresAt", "attemptKey", "turn", "leaseSeconds", "redeemedAt"],
    ...["endedAt", "blockMarks", "blockUntil", "heldKey", "heldUntil", "incident", "recovery"],
    "spotCheck",
  ] as const satisfies (keyof Proposal)[]
).map((column) => `"${column}"`);

/** What was true in the snapshot must still be: who may do what ($2), and the clock ($3). */
const stillTrue = `(SELECT version FROM authority) = $2
  AND ($3::timestamptz IS NULL OR clock_timestamp() < $3)`;

const proposalWrites = {
  create: `INSERT INTO proposals SELECT * FROM next WHERE ${stillTrue}
    AND (COALESCE(json_array_length($12), 0) = 0 OR fits_budgets("ruleId", share, $12)) RETURNING *`,
  update: `UPDATE proposals p
    SET (${changeable.join()}) = (${changeable.map((column) => `next.${column}`).join()})
    FROM next WHERE p.id = next.id AND p.version = next.version - 1 AND ${stillTrue}
    RETURNING p.*`,
  // An event that changes nothing races with nothing.
  record: `SELECT * FROM next WHERE ${stillTrue}`,
};

/** Most writes have neither, and are quicker for a statement that leaves them out. */
const forRules = `,
  approved AS (
    INSERT INTO approved_values (key, amount, "proposalId")
    SELECT v.*, w.id FROM w, json_to_recordset($12) AS v(key text, amount numeric)),
  struck AS (
    UPDATE rules r SET failures = failures + ($13 = 'failures')::int,
      unknown = unknown + ($13 = 'unknown')::int, incidents = incidents + ($13 = 'incidents')::int
    FROM w WHERE r.id = w."ruleId" AND $13::text IS NOT NULL AND r.id <> ALL ($14::uuid[])),
  stopped AS (
    UPDATE rules r SET incidents = incidents + 1, regression = 'incident', "regressedBy" = w.id
    FROM w WHERE r.id = ANY ($14::uuid[]))`;

const forPins = `,
  unpinned AS (
    UPDATE rules r SET regression = 'profile', "regressedBy" = w.id
    FROM w WHERE r.id = ANY ($13::uuid[]) AND r.regression IS NULL)`;

/** The open proposals that this write may have ended. The gate judges each of them afterwards. */
const neighbours = `
  SELECT o.id FROM proposals o WHERE w.status IN ('succeeded', 'partial') AND w.mode = 'live'
    AND o."effectKey" = w."effectKey"
    AND o."endedAt" IS NULL AND o.turn IS NULL AND (o."hasFacts" OR o."actionKey" = w."actionKey")
  UNION ALL SELECT o.id FROM proposals o WHERE w."blockUntil" IS NOT NULL
    AND o."agentId" = w."agentId" AND o."endedAt" IS NULL AND o.marks @> w."blockMarks"
  UNION ALL SELECT o.id FROM proposals o WHERE (w."endedAt" IS NOT NULL OR w.narrowed OR w.mode <> 'live')
    AND o."afterId" = w.id AND o."endedAt" IS NULL
  UNION ALL SELECT o.id FROM proposals o
    WHERE (w.status IN ('failed', 'partial', 'unknown') OR w.incident IS NOT NULL)
    AND o."ruleId" = w."ruleId" AND o."redeemedAt" IS NULL AND o."endedAt" IS NULL
  UNION ALL SELECT w."revisesId" WHERE w.version = 1 AND w."revisesId" IS NOT NULL`;

const statement = (write: string, more = ""): string => `
  WITH next AS (SELECT * FROM json_populate_record(NULL::proposals, $1)),
  w AS (${write}),
  event AS (
    INSERT INTO events ("proposalId", at, type, "actorKind", "actorId", data)
    SELECT w.id, $4, $5, $6, $7, $8 FROM w),
  decision AS (
    INSERT INTO decisions ("proposalId", version, at, "personId", kind, reasons, "contentHash")
    SELECT w.id, w.version, $4, $7, $9::text, $10, $8::jsonb #>> '{content,decision}' FROM w
    WHERE $9 IS NOT NULL),
  content AS (
    INSERT INTO contents ("proposalId", version, name, hash, salt, body)
    SELECT w.id, w.version, c.*
    FROM w, json_to_recordset($11) AS c(name text, hash text, salt text, body text))${more}
  SELECT ARRAY(${neighbours}) AS neighbours FROM w`;

const statements = {
  create: statement(proposalWrites.create),
  createUnpinned: statement(proposalWrites.create, forPins),
  update: statement(proposalWrites.update),
  updateForRules: statement(proposalWrites.update, forRules),
  record: statement(proposalWrites.record),
};

function salted(
  content: Change["content"] = {},
): Record<"name" | "hash" | "salt" | "body", string>[] {
  return Object.entries<unknown>(content)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => {
      const [salt, body] = [randomUUID(), JSON.stringify(value)];
      return { name, salt, body, hash: hash("sha256", salt + body, "base64url") };
    });
}

/** Which statement writes a change, and the values that it takes beyond those that all take. */
function statementFor(
  before: Proposal | undefined,
  { proposal, budgets, approvedValues = [], strike, regresses = [] }: Change,
): [keyof typeof statements, unknown[]] {
  if (!before) {
    const windows = JSON.stringify(budgets);
    return regresses.length > 0 ? ["createUnpinned", [windows, regresses]] : ["create", [windows]];
  }
  if (!proposal) return ["record", []];
  const bearsOnRules = approvedValues.length + regresses.length > 0 || (strike && proposal.ruleId);
  return bearsOnRules
    ? ["updateForRules", [JSON.stringify(approvedValues), strike, regresses]]
    : ["update", []];
}

/**
 * Writes a change with its event in one statement, unless the snapshot has been overtaken.
 * Returns the ids of proposals that the change may have ended, or undefined for a lost race.
 */
export async function commit(
  actor: Actor,
  { now, authorityVersion, agent }: Surroundings,
  before: Proposal | undefined,
  change: Change,
): Promise<string[] | undefined> {
  const [kind, more] = statementFor(before, change);
  const contents = salted(change.content);
  const hashes = Object.fromEntries(contents.map(({ name, hash }) => [name, hash]));
  const data = { ...change.data, content: hashes, drill: agent.drill || undefined };
  // A clock that was still running in the snapshot must still be running at the write.
  const deadline = change.proposal && before?.deadline && before.deadline > now && before.deadline;
  try {
    const { rows } = await runtime().pool.query<{ neighbours: string[] }>({
      name: `commit-${kind}`,
      text: statements[kind],
      values: [
        ...[JSON.stringify(change.proposal ?? before), authorityVersion, deadline || null],
        ...[now, change.event, actor.kind, actor.id, data],
        ...[change.decision?.kind, change.decision?.reasons, JSON.stringify(contents)],
        ...more,
      ],
    });
    return rows[0]?.neighbours.filter((id) => kind !== "record" && id !== before?.id);
  } catch (error) {
    // Someone else took this generation of the key, or this turn at the effect.
    if ((error as { code?: string }).code === "23505") return undefined;
    throw error;
  }
}
