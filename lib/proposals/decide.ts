import { z } from "zod";
import * as block from "@/lib/gate/block";
import { longestGrantSeconds, minute } from "@/lib/gate/clocks";
import { reasons, type Reason } from "@/lib/gate/content";
import * as gate from "@/lib/gate/decide";
import * as execution from "@/lib/gate/execution";
import { settledStatuses, type Status } from "@/lib/gate/proposal";
import type { PersonActor } from "@/lib/platform/audit";
import { changeAsPerson } from "./change";

const note = z
  .string()
  .trim()
  .max(4000, "Keep it under 4,000 characters")
  .transform((text) => text.toWellFormed());

const answer = z.object({
  id: z.string(),
  digest: z.string(),
  note: note.transform((text) => text || undefined).optional(),
  reasons: z
    .array(z.enum(Object.keys(reasons) as Reason[]))
    .max(20)
    .optional(),
});

export const decisionInput = z.discriminatedUnion("kind", [
  answer.extend({
    kind: z.literal("approve"),
    grantSeconds: z.int().min(minute).max(longestGrantSeconds).optional(),
  }),
  answer.extend({ kind: z.literal("reject"), block: z.enum(["subject", "exact"]).optional() }),
  answer.extend({ kind: z.literal("revoke") }),
]);

export async function decide(
  actor: PersonActor,
  { id, ...decision }: z.output<typeof decisionInput>,
): Promise<Status> {
  const decided = await changeAsPerson(actor, id, (s, person) => gate.decide(s, person, decision));
  return decided.proposal.status;
}

export const reconcileInput = z.object({
  id: z.string(),
  status: z.enum(settledStatuses),
  note: note.refine((text) => text !== "", "Say what you checked"),
});

export async function reconcile(
  actor: PersonActor,
  { id, ...finding }: z.output<typeof reconcileInput>,
): Promise<void> {
  await changeAsPerson(actor, id, (s, person) => execution.reconcile(s, person, finding));
}

export async function liftBlock(actor: PersonActor, { id }: { id: string }): Promise<void> {
  await changeAsPerson(actor, id, block.liftBlock);
}
