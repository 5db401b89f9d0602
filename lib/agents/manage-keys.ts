import { z } from "zod";
import { day, later } from "@/lib/gate/clocks";
import { audited, databaseTime, takeTurn, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { AgentKey } from "@/lib/platform/generated/client";
import { parse } from "@/lib/platform/parse";
import { issueKey, liveAt, type KeyScope } from "./keys";
import { findOwnAgent, type Manager } from "./manage-agents";

export interface NewKey {
  key: string;
  scope: KeyScope;
}

export const replacement = z.object({
  /** With none, all of the agent's keys are replaced by one. */
  keyId: z.string().optional(),
  overlapSeconds: z
    .int()
    .min(0)
    .max(30 * day, "Choose an overlap of at most 30 days")
    .default(0),
});

/** The agent's live keys, or only the one with this id, as they stand once it is this change's turn. */
async function findKeys(
  tx: Transaction,
  actor: Manager,
  name: string,
  keyId?: string,
): Promise<{ agentId: string; keys: AgentKey[]; now: Date }> {
  await takeTurn(tx);
  const agentId = await findOwnAgent(tx, actor, name);
  const now = await databaseTime(tx);
  const live = await tx.agentKey.findMany({ where: { agentId, ...liveAt(now) } });
  const keys = live.filter(({ id }) => keyId === undefined || id === keyId);
  if (keyId !== undefined && keys.length === 0) {
    throw new Fault("not_found", `${name} has no such key in use. Look at its keys again.`);
  }
  return { agentId, keys, now };
}

export function addAgentKey(actor: Manager, name: string, scope: KeyScope): Promise<NewKey> {
  return audited(actor, async (tx, record) => {
    const { agentId } = await findKeys(tx, actor, name);
    const { key, keyId } = await issueKey(tx, agentId, scope);
    await record("agent.key_added", { agentId, keyId, scope });
    return { key, scope };
  });
}

/** The new key may do what the old one may. An overlap never lengthens an old key's life. */
export function replaceAgentKey(
  actor: Manager,
  name: string,
  options: z.input<typeof replacement> = {},
): Promise<NewKey> {
  return audited(actor, async (tx, record) => {
    const { keyId: oldId, overlapSeconds } = parse(replacement, options);
    const { agentId, keys, now } = await findKeys(tx, actor, name, oldId);
    const [scope = "both", otherScope] = new Set(keys.map((old) => old.scope));
    if (otherScope) {
      throw new Fault("conflict", `The keys of ${name} differ in scope. Say which to replace.`);
    }
    const replaced = keys.map(({ id }) => id);
    const expiresAt = later(now, overlapSeconds);
    await tx.agentKey.updateMany({
      where: { id: { in: replaced }, ...liveAt(expiresAt) },
      data: overlapSeconds > 0 ? { expiresAt } : { revokedAt: now },
    });
    const { key, keyId } = await issueKey(tx, agentId, scope);
    await record("agent.key_replaced", { agentId, keyId, scope, replaced, overlapSeconds });
    return { key, scope };
  });
}

export function revokeAgentKey(actor: Manager, name: string, keyId: string): Promise<void> {
  return audited(actor, async (tx, record) => {
    const { agentId, now } = await findKeys(tx, actor, name, keyId);
    await tx.agentKey.update({ where: { id: keyId }, data: { revokedAt: now } });
    await record("agent.key_revoked", { agentId, keyId });
  });
}
