import { z } from "zod";
import type { AgentActor, Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { hashToken, newToken } from "@/lib/platform/tokens";

export const keyScope = z.enum(["both", "propose", "execute"], "Choose propose, execute or both");
export type KeyScope = z.output<typeof keyScope>;
export type Ability = Exclude<KeyScope, "both">;

export type KeyHolder = AgentActor & { scope: KeyScope };

export const liveAt = (moment: Date): Prisma.AgentKeyWhereInput => ({
  revokedAt: null,
  OR: [{ expiresAt: null }, { expiresAt: { gt: moment } }],
});

/** The same in SQL, by the database's clock. */
export const isLive = `"revokedAt" IS NULL AND ("expiresAt" IS NULL OR "expiresAt" > now())`;

export const keyIsLive = (parameter: string): string =>
  `EXISTS (SELECT FROM agent_keys WHERE id = ${parameter} AND ${isLive})`;

export const unknownKey = (): Fault =>
  new Fault(
    "unauthorized",
    "This key is missing, unknown, replaced or revoked. Send `Authorization: Bearer KEY` with a key from the Agents page.",
  );

/** Returns the key itself. Only its hash is stored, so this is the one chance to show it. */
export async function issueKey(
  tx: Transaction,
  agentId: string,
  scope: KeyScope = "both",
): Promise<{ key: string; keyId: string }> {
  const { token: key, tokenHash } = newToken("cs_");
  const { id } = await tx.agentKey.create({
    data: { agentId, tokenHash, scope, hint: key.slice(-4) },
  });
  return { key, keyId: id };
}

// A key never changes hands or scope, so this cannot go out of date. Whether it is still live is read
// with each snapshot, which saves every call a round trip.
const holders = new Map<string, KeyHolder>();

export async function holderOfKey(key: string): Promise<KeyHolder> {
  const tokenHash = hashToken(key);
  const known = holders.get(tokenHash);
  if (known) return known;
  const found = await runtime().db.agentKey.findUnique({ where: { tokenHash, revokedAt: null } });
  if (!found) throw unknownKey();
  const holder: KeyHolder = {
    kind: "agent",
    id: found.agentId,
    keyId: found.id,
    scope: found.scope,
  };
  holders.set(tokenHash, holder);
  return holder;
}

/** For a call that may load no snapshot. */
export async function requireLiveKey({ keyId }: AgentActor): Promise<void> {
  const { rowCount } = await runtime().pool.query(`SELECT WHERE ${keyIsLive("$1")}`, [keyId]);
  if (rowCount === 0) throw unknownKey();
}

const outOfScope: Record<Ability, string> = {
  propose:
    "This key may only execute. Make this call with a key that may propose, from the Agents page.",
  execute:
    "This key may only propose, so it cannot redeem, renew, report or send `attempt`. " +
    "Do that with a key that may execute, from the Agents page.",
};

export async function requireAbility(holder: KeyHolder, ability: Ability): Promise<void> {
  if (holder.scope === "both" || holder.scope === ability) return;
  await requireLiveKey(holder);
  throw new Fault("out_of_scope", outOfScope[ability]);
}
