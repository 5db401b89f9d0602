import { createPrivateKey, generateKeyPairSync, randomBytes, type KeyObject } from "node:crypto";
import { audited, databaseTime, type Actor, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { LogHead } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { seal, unseal } from "@/lib/platform/secrets";
import { readCheckpoint, signCheckpoint, verifierKey } from "./checkpoint";
import { rootOf, type Tree } from "./merkle";

const purpose = "log key";

async function underNewKey(
  tx: Transaction,
  { origin, ...tree }: Tree & { origin: string },
): Promise<Pick<LogHead, "publicKey" | "privateKey" | "checkpoint" | "signedAt">> {
  const { privateKey } = generateKeyPairSync("ed25519");
  return {
    publicKey: verifierKey(origin, privateKey),
    privateKey: seal(purpose, privateKey.export({ format: "pem", type: "pkcs8" }).toString()),
    checkpoint: signCheckpoint(origin, tree, privateKey),
    signedAt: await databaseTime(tx),
  };
}

/** Waits for any other node that is changing the log. The first call makes its name and key. */
export async function lockHead(tx: Transaction): Promise<LogHead> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('log_head', 0))`;
  const head = await tx.logHead.findFirst();
  if (head) return head;
  if (await tx.leaf.findFirst())
    throw new Fault("unsound", "The log's checkpoint has been removed from the database.");
  const origin = `${new URL(runtime().config.url).hostname}/log/${randomBytes(4).toString("hex")}`;
  return tx.logHead.create({ data: await underNewKey(tx, { origin, size: 0, root: rootOf([]) }) });
}

export function privateKeyOf(head: Pick<LogHead, "privateKey">): KeyObject {
  try {
    return createPrivateKey(unseal(purpose, head.privateKey));
  } catch {
    throw new Fault(
      "unavailable",
      "The log's key cannot be read, because COUNTERSIGN_SECRET has changed. New events wait unsealed. Restore that secret, or run `countersign audit new-key`.",
    );
  }
}

/** Every installation that has run has this key, so it tells the right secret from another. */
export async function secretOpensLog(): Promise<boolean> {
  const head = await runtime().db.logHead.findFirst({ select: { privateKey: true } });
  try {
    if (head) privateKeyOf(head);
    return true;
  } catch {
    return false;
  }
}

/** For a key that is lost or has leaked. The tree stays, so earlier checkpoints still fit it. */
export function replaceLogKey(actor: Actor): Promise<string> {
  return audited(actor, async (tx, record) => {
    const former = await lockHead(tx);
    const data = await underNewKey(tx, readCheckpoint(former.checkpoint));
    await tx.logHead.updateMany({ data });
    await record("log_key.replaced", { former: former.publicKey, publicKey: data.publicKey });
    return data.publicKey;
  });
}
