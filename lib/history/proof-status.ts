import type { Role } from "@/lib/gate/authority";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { isFault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { readCheckpoint } from "./checkpoint";
import type { Signed } from "./formats";
import { sealEvents } from "./seal";
import { verifyDatabase } from "./verify-database";

export const proofRoles: Role[] = ["auditor", "admin"];
export const maySeeProof = ({ roles }: Viewer): boolean =>
  roles.some((role) => proofRoles.includes(role));

export interface ProofStatus {
  /** Why new events are not being sealed. */
  stopped?: string;
  latest?: Signed & { size: number; signedAt: string };
  verification?: { at: string; entries: number; problem: string | null };
  /** When a checkpoint last left by webhook or email. */
  sentAt?: string;
}

function messageOf(error: unknown): string {
  if (isFault(error)) return error.message;
  throw error;
}

export async function proofStatus(viewer: Viewer): Promise<ProofStatus> {
  requireRole(viewer, ...proofRoles);
  const { db } = runtime();
  const stopped = await sealEvents().then(() => undefined, messageOf);
  const [head, sent] = await Promise.all([
    db.logHead.findFirst(),
    db.delivery.aggregate({
      where: { proposalId: null, key: { startsWith: "checkpoint:" } },
      _max: { sentAt: true },
    }),
  ]);
  if (!head) return { stopped };
  const { publicKey: key, checkpoint, signedAt, verifiedAt, verified, problem } = head;
  const { size } = readCheckpoint(checkpoint);
  return {
    stopped,
    latest: { key, checkpoint, size, signedAt: signedAt.toISOString() },
    verification: verifiedAt
      ? { at: verifiedAt.toISOString(), entries: Number(verified), problem }
      : undefined,
    sentAt: sent._max.sentAt?.toISOString(),
  };
}

let verifying: Promise<unknown> | undefined;

/** Those who ask while one is under way share it. The status then says what it found. */
export async function verifyNow(viewer: Viewer): Promise<void> {
  requireRole(viewer, ...proofRoles);
  await (verifying ??= verifyDatabase()
    .catch(messageOf)
    .finally(() => (verifying = undefined)));
}
