import type { Claims, Evidence } from "@/lib/gate/content";
import { evidenceFingerprint } from "@/lib/gate/evidence";
import { runtime } from "@/lib/platform/runtime";

/** Restricted evidence has a fingerprint, the same whether or not it has been opened. */
export type ShownEvidence = Evidence & { fingerprint?: string };

export interface ShownClaims extends Claims {
  evidence?: ShownEvidence[];
}

/** All of them, restricted evidence included. The caller has checked access. */
export async function claimsOf(proposalId: string): Promise<ShownClaims> {
  const stored = await runtime().db.content.findFirst({ where: { proposalId, name: "claims" } });
  if (!stored) return {};
  const claims = JSON.parse(stored.body) as Claims;
  const evidence = claims.evidence?.map((item) =>
    item.restricted ? { ...item, fingerprint: evidenceFingerprint(item, stored.salt) } : item,
  );
  return { ...claims, evidence };
}

export function withoutRestricted(claims: ShownClaims): ShownClaims {
  const evidence = claims.evidence?.map((item) =>
    item.restricted ? { title: item.title, restricted: true, fingerprint: item.fingerprint } : item,
  );
  return { ...claims, evidence };
}
