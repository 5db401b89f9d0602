import { randomUUID } from "node:crypto";
import { v7 as uuid } from "uuid";
import { chanceOf } from "@/cli/demo-history/chance";
import { holderOfKey } from "@/lib/agents/keys";
import type { ActionType } from "@/lib/gate/action-type";
import { approvedValuesOf } from "@/lib/gate/approved-values";
import { day } from "@/lib/gate/clocks";
import type { Request } from "@/lib/gate/content";
import { report } from "@/lib/gate/execution";
import { heldKeyOf } from "@/lib/gate/identity";
import { offeredAction } from "@/lib/gate/offer";
import type { Proposal } from "@/lib/gate/proposal";
import { draftOf } from "@/lib/gate/propose";
import { redeem } from "@/lib/gate/redeem";
import { scopeOf } from "@/lib/gate/scope";
import type { Viewer } from "@/lib/people/standing";
import type { AgentActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { changeProposal, readProposal } from "@/lib/proposals/change";
import { decide } from "@/lib/proposals/decide";
import { propose } from "@/lib/proposals/propose";
import { storedPayoutType } from "./in-process";
import { payout } from "./payouts";

const span = 89 * day * 1000;
const rowsAtOnce = 1000;

/** Events are left out, since a backtest reads none. */
const insertCopies = `
  WITH c AS (SELECT * FROM json_to_recordset($1)
    c(id uuid, original uuid, shift float, proposal json, request text, approved json)),
  proposals AS (
    INSERT INTO proposals SELECT p.* FROM c, json_populate_record(NULL::proposals, c.proposal) p),
  contents AS (
    INSERT INTO contents ("proposalId", hash, name, version, salt, body)
    SELECT c.id, o.hash, o.name, o.version, o.salt,
      CASE o.name WHEN 'request' THEN c.request ELSE o.body END
    FROM c JOIN contents o ON o."proposalId" = c.original),
  decisions AS (
    INSERT INTO decisions ("proposalId", version, at, "personId", kind, reasons, "contentHash")
    SELECT c.id, o.version, o.at + c.shift * interval '1 ms', o."personId", o.kind, o.reasons,
      o."contentHash"
    FROM c JOIN decisions o ON o."proposalId" = c.original)
  INSERT INTO approved_values (key, amount, "proposalId")
  SELECT v.*, c.id FROM c, json_to_recordset(c.approved) v(key text, amount numeric)`;

/**
 * One agent's payouts to 20,000 payees over 89 days: 5% rejected, 3% narrowed, the rest approved.
 * The gate makes one of each kind. The others are copies, with their own request, keys and times.
 */
export async function addHistory(reviewer: Viewer, key: string, count: number): Promise<void> {
  const [agent, type] = [await holderOfKey(key), await storedPayoutType()];
  const rejected = await decided(agent, reviewer, "reject");
  const narrowed = await decided(agent, reviewer, "narrow");
  const approved = await decided(agent, reviewer, "approve");
  const { between, skewed } = chanceOf(20_240_611);
  const { pool } = runtime();
  const start = Date.now() - span;

  for (let made = 3; made < count; made += rowsAtOnce) {
    const copies = Array.from({ length: Math.min(rowsAtOnce, count - made) }, (_, n) => {
      const draw = between(1, 100);
      const original = draw <= 5 ? rejected : draw <= 8 ? narrowed : approved;
      const amount = (skewed(200, 20_000) / 100).toFixed(2);
      const request = payout({ amount, payee: between(1, 20_000) });
      return copyOf(original, request, type, Math.floor(start + (span * (made + n - 3)) / count));
    });
    await pool.query(insertCopies, [JSON.stringify(copies)]);
  }
  // As autovacuum would have, over those months.
  await pool.query("VACUUM ANALYZE");
}

async function decided(
  agent: AgentActor,
  reviewer: Viewer,
  kind: "approve" | "narrow" | "reject",
): Promise<Proposal> {
  const request = payout();
  const { id, digest } = (await propose(agent, request)).proposal;
  await decide(reviewer, { id, digest, kind, lower: { "params.amount": "1.00" } });
  if (kind !== "reject") {
    const terms = { ...request, attempt: randomUUID(), leaseSeconds: 60, mode: "live" } as const;
    await changeProposal(agent, id, (s) => redeem(s, { ...terms, action: offeredAction(s) }));
    await changeProposal(agent, id, (s) => report(s, { status: "succeeded" }));
  }
  return (await readProposal(agent, id)).proposal;
}

function copyOf(original: Proposal, request: Request, type: ActionType, at: number): object {
  const { agentId, marks, blockMarks, heldKey, redeemedAt } = original;
  const draft = draftOf(uuid({ msecs: at }), agentId, request, type);
  const shift = at - original.createdAt.getTime();
  const shifted = Object.entries<unknown>({ ...original }).map(([column, value]) => [
    column,
    value instanceof Date ? new Date(value.getTime() + shift) : value,
  ]);
  return {
    ...{ id: draft.id, original: original.id, shift, request: JSON.stringify(request) },
    approved: redeemedAt ? approvedValuesOf(agentId, type, scopeOf(request)) : [],
    proposal: {
      ...(Object.fromEntries(shifted) as Proposal),
      ...draft,
      blockMarks: blockMarks.map((mark) => draft.marks[marks.indexOf(mark)]),
      heldKey: heldKey && heldKeyOf(request.action, type),
    },
  };
}
