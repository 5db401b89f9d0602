import { definitionOf, latestVersion } from "@/lib/action-types/versions";
import { fieldsOf, type Definition } from "@/lib/gate/action-type";
import type { Content } from "@/lib/gate/content";
import type { Snapshot } from "@/lib/gate/snapshot";
import { audited, type PersonActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "@/lib/proposals/contents";
import { openProposal } from "@/lib/proposals/open";
import { readCheckpoint } from "./checkpoint";
import { readEntries } from "./entries";
import type { Entry, Receipt } from "./formats";
import { consistencyPath } from "./merkle";
import { sealEvents } from "./seal";
import { loadSubtrees } from "./stored-tree";

const secretsOf = (type: Definition): string[] =>
  fieldsOf(type, ({ secret }) => secret).map(([path]) => path);

/** Content matches its hash only whole, so what the packet would mask any part of is left out. */
async function disclosed({
  proposal,
  actionType,
}: Snapshot): Promise<Record<keyof Content, boolean>> {
  const [latest, claims] = await Promise.all([
    latestVersion(actionType.type),
    contentOf("claims", [proposal.id]),
  ]);
  const [then, now] = [secretsOf(actionType), latest ? secretsOf(definitionOf(latest)) : []];
  const plain = then.length + now.length === 0;
  // A sentence masks only what was secret when it was written.
  const masked = now.every((path) => then.includes(path));
  return {
    ...{ request: plain, offer: plain, executed: plain, feedback: plain },
    ...{ outcome: plain, contradiction: plain, sentence: masked, decision: masked },
    claims: !claims.get(proposal.id)?.evidence?.some(({ restricted }) => restricted),
    ...{ remark: true, findings: false, state: false },
  };
}

/** The events that gave the deciders the passkeys with which they signed. */
async function enrolmentsFor(proposalId: string): Promise<bigint[]> {
  const { db } = runtime();
  const decisions = await db.content.findMany({ where: { proposalId, name: "decision" } });
  const used = decisions.flatMap(({ body }) => {
    const { proof } = JSON.parse(body) as Content["decision"];
    return proof?.kind === "passkey" ? [proof.passkeyId] : [];
  });
  if (used.length === 0) return [];
  const rows = await db.$queryRaw<{ id: bigint }[]>`
    SELECT id FROM events WHERE type = 'passkey.added' AND data ->> 'passkeyId' = ANY(${used})`;
  return rows.map(({ id }) => id);
}

/** One proposal's entries. `since` is the size of a checkpoint that the reader already holds. */
export async function receiptOf(actor: PersonActor, id: string, since?: number): Promise<Receipt> {
  const { db } = runtime();
  const s = await openProposal(actor, id);
  const proposalId = s.proposal.id;
  const { publicKey: key, checkpoint } = await sealEvents();
  const { size } = readCheckpoint(checkpoint);
  if (since !== undefined && !(Number.isInteger(since) && since >= 0 && since <= size)) {
    throw new Fault(
      "invalid_input",
      `\`since\` is the second line of an earlier checkpoint: a whole number up to ${size}, the size of the log.`,
    );
  }
  const gives: Partial<Record<string, boolean>> = await disclosed(s);
  const where = Prisma.sql`l.position < ${size}
    AND (e."proposalId" = ${proposalId}::uuid OR e.id = ANY(${await enrolmentsFor(proposalId)}::bigint[]))`;
  const entries: Entry[] = [];
  for await (const entry of readEntries(
    where,
    () => [0, size],
    (name) => gives[name] === true,
  ))
    entries.push(entry);
  const path = consistencyPath(since ?? 0, [0, size]);
  const proof = path.map(await loadSubtrees(db, path)).map((hash) => hash.toString("base64"));
  return {
    ...{ format: "countersign-receipt/1", proposalId, key, checkpoint, entries },
    since: since === undefined ? undefined : { size: since, proof },
  };
}

export async function exportReceipt(
  actor: PersonActor,
  id: string,
  since?: number,
): Promise<Receipt> {
  const receipt = await receiptOf(actor, id, since);
  await audited(actor, (_, record) =>
    record("receipt.exported", { proposalId: receipt.proposalId }),
  );
  return receipt;
}
