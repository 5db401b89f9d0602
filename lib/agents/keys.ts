import type { AgentActor, Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, newToken } from "@/lib/platform/tokens";

export const unknownKey = (): Fault =>
  new Fault(
    "unauthorized",
    "This key is missing, unknown or revoked. Send `Authorization: Bearer KEY` with a key from the Agents page.",
  );

/** Returns the key itself. Only its hash is stored, so this is the one chance to show it. */
export async function issueKey(
  tx: Transaction,
  agentId: string,
): Promise<{ key: string; keyId: string }> {
  const { token: key, tokenHash } = newToken("cs_");
  const { id } = await tx.agentKey.create({ data: { agentId, tokenHash, hint: key.slice(-4) } });
  return { key, keyId: id };
}

// A key never changes hands, so this cannot go out of date. Whether it is still live is read
// with each snapshot, which saves every call a round trip.
const holders = new Map<string, AgentActor>();

export async function holderOfKey(key: string): Promise<AgentActor> {
  const tokenHash = hashToken(key);
  const known = holders.get(tokenHash);
  if (known) return known;
  const found = await runtime().db.agentKey.findUnique({ where: { tokenHash, revokedAt: null } });
  if (!found) throw unknownKey();
  const holder: AgentActor = { kind: "agent", id: found.agentId, keyId: found.id };
  holders.set(tokenHash, holder);
  return holder;
}

/** For a call that may load no snapshot. */
export async function requireLiveKey({ keyId }: AgentActor): Promise<void> {
  const live = await runtime().db.agentKey.count({ where: { id: keyId, revokedAt: null } });
  if (live === 0) throw unknownKey();
}
