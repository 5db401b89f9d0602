import { drillType } from "@/lib/gate/drill";
import type { Proposal } from "@/lib/gate/proposal";
import type { Approval, Lessened, Past } from "@/lib/gate/replay";
import { listOf, type Match } from "@/lib/gate/rule";
import { runtime } from "@/lib/platform/runtime";

// These are SQL because a backtest reads a hundred thousand rows while someone waits.

export interface PastRow
  extends
    Past,
    Pick<Proposal, "type" | "environment" | "audience" | "ruleId" | "incident" | "narrowed"> {
  /** A person gave the grant. */
  approved: boolean;
  /** A person answered with less than a yes. */
  lessened: boolean;
  /** JSON, and absent for other agents' proposals. */
  request: string | null;
}

export interface Period {
  total: number;
  /** Oldest first, a few at a time. */
  batches: AsyncGenerator<PastRow[]>;
}

const rowsAtOnce = 128;
const bytesAtOnce = 4 * 1024 * 1024;

const inPeriod = `p."createdAt" >= $1 AND p.type ILIKE ANY ($2) AND p.type <> '${drillType.type}'`;

/** A number is much quicker to read than the text of a time. */
const milliseconds = (column: string): string =>
  `round(date_part('epoch', p."${column}") * 1000) AS "${column}"`;

function withDates(row: PastRow): PastRow {
  row.createdAt = new Date(row.createdAt);
  row.endedAt &&= new Date(row.endedAt);
  return row;
}

const batchQuery = `
  SELECT * FROM (
    SELECT p.id, p."agentId", p.type, p.environment, p.status, p.mode,
      ${milliseconds("createdAt")}, ${milliseconds("endedAt")},
      p."revisesId", p."actionKey", p."targetKey", to_json(p.marks) AS marks,
      to_json(p.audience) AS audience, p."ruleId", p.incident,
      p.narrowed, p.approvals <> '{}' AS approved, p."heldKey" IS NOT NULL AS lessened,
      c.body AS request,
      sum(octet_length(c.body)) OVER (ORDER BY p.id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS before
    FROM (SELECT * FROM proposals p WHERE ${inPeriod} AND p.id > $3 AND p.id <= $4
      ORDER BY p.id LIMIT ${rowsAtOnce}) p
    LEFT JOIN LATERAL (SELECT body FROM contents
      WHERE "proposalId" = p.id AND name = 'request' AND p."agentId" = ANY ($5) LIMIT 1) c ON true
  ) b WHERE COALESCE(before, 0) < ${bytesAtOnce} ORDER BY id`;

/** Every agent's proposals of the types that this could match, with the requests of these agents. */
export async function periodOf(
  { type = "*" }: Match,
  since: Date,
  agentIds: string[],
): Promise<Period> {
  const { pool } = runtime();
  const types = listOf(type).map((one) => one.replaceAll("_", "\\_").replaceAll("*", "%"));
  const { rows } = await pool.query<{ total: number; last: string | null }>(
    `SELECT count(*)::int AS total, max(p.id::text COLLATE "C") AS last FROM proposals p WHERE ${inPeriod}`,
    [since, types],
  );
  const { total = 0, last } = rows[0] ?? {};

  async function* batches(): AsyncGenerator<PastRow[]> {
    const after = async (id: string): Promise<PastRow[]> =>
      (await pool.query<PastRow>(batchQuery, [since, types, id, last, agentIds])).rows.map(
        withDates,
      );
    let batch = await after("00000000-0000-0000-0000-000000000000");
    for (let end; (end = batch.at(-1));) {
      // The database reads the next while this one is judged.
      const next = after(end.id);
      next.catch(() => undefined);
      yield batch;
      batch = await next;
    }
  }
  return { total, batches: batches() };
}

export async function lessenedSince(since: Date): Promise<Lessened[]> {
  const { rows } = await runtime().pool.query<Lessened>(
    `SELECT id, "agentId", "targetKey", "blockMarks", "blockUntil", "heldKey", "heldUntil"
    FROM proposals WHERE "heldKey" IS NOT NULL AND "heldUntil" > $1`,
    [since],
  );
  return rows;
}

/** For each key, latest first. */
export async function approvalsOf(keys: string[]): Promise<Map<string, Approval[]>> {
  const found = new Map(keys.map((key): [string, Approval[]] => [key, []]));
  if (keys.length === 0) return found;
  const { rows } = await runtime().pool.query<Approval & { key: string }>(
    `SELECT v.*, (SELECT max(d.at) FROM decisions d WHERE d."proposalId" = v."proposalId") AS at
    FROM standing_approvals v WHERE v.key = ANY ($1) ORDER BY at DESC`,
    [keys],
  );
  for (const row of rows) found.get(row.key)?.push(row);
  return found;
}
