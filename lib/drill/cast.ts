import { v7 as uuid } from "uuid";
import { isLive, issueKey } from "@/lib/agents/keys";
import { later, minute } from "@/lib/gate/clocks";
import { drillType } from "@/lib/gate/drill";
import { audited, databaseTime, operator, system, type PersonActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { readProposal } from "@/lib/proposals/change";
import type { Finding } from "./findings";

/** Who plays in one drill. */
export interface Cast {
  agentId: string;
  agentName: string;
  key: string;
  reviewer: PersonActor;
}

const keySeconds = 5 * minute;

/**
 * A throwaway agent, and the reviewer who owns it. If the drill is killed, the key is lost with
 * its process and soon expires, and the reviewer has no way to sign in.
 */
export function beginDrill(): Promise<Cast> {
  return audited(operator, async (tx, record) => {
    const [personId, agentId] = [uuid(), uuid()];
    await tx.person.create({
      data: {
        id: personId,
        email: `${personId}@drill.invalid`,
        name: "Drill reviewer",
        roles: ["reviewer"],
        drill: true,
      },
    });
    // No real agent's name has a colon.
    const agentName = `drill:${agentId}`;
    await tx.agent.create({
      data: { id: agentId, name: agentName, ownerPersonId: personId, drill: true },
    });
    const { key, keyId } = await issueKey(tx, agentId);
    const expiresAt = later(await databaseTime(tx), keySeconds);
    await tx.agentKey.update({ where: { id: keyId }, data: { expiresAt } });
    await record("drill.started", { drill: true, agentId, personId });
    return { agentId, agentName, key, reviewer: { kind: "person", id: personId } };
  });
}

/** Records the findings, if it got that far, and retires its cast with that of any killed drill. */
export async function endDrill({ agentId }: Cast, findings?: Finding[]): Promise<void> {
  await audited(operator, async (tx, record) => {
    await tx.agentKey.updateMany({
      where: { agentId },
      data: { revokedAt: await databaseTime(tx) },
    });
    await tx.$executeRawUnsafe(`UPDATE people p SET "disabledAt" = now() FROM agents a
      WHERE p.drill AND p."disabledAt" IS NULL AND a."ownerPersonId" = p.id
        AND NOT EXISTS (SELECT FROM agent_keys WHERE "agentId" = a.id AND ${isLive})`);
    await record("drill.ended", { drill: true, agentId, findings });
  });
  const { rows } = await runtime().pool.query<{ id: string }>(
    `SELECT id FROM proposals WHERE type = $1 AND deadline IS NOT NULL`,
    [drillType.type],
  );
  for (const { id } of rows) await readProposal(system, id);
}
