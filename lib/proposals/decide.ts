import { z } from "zod";
import * as block from "@/lib/gate/block";
import { longestGrantSeconds } from "@/lib/gate/clocks";
import { reasons, type Reason } from "@/lib/gate/content";
import * as gate from "@/lib/gate/decide";
import { mostEdits } from "@/lib/gate/edit";
import * as execution from "@/lib/gate/execution";
import { settledStatuses, type Status } from "@/lib/gate/proposal";
import type { PersonActor } from "@/lib/platform/audit";
import { isFault } from "@/lib/platform/fault";
import { changeAsPerson, readProposal } from "./change";

export const note = z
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
  readSeconds: z.number().min(0).optional(),
  needless: z.boolean().optional(),
});

const consent = answer.extend({ grantSeconds: z.int().min(1).max(longestGrantSeconds).optional() });

export const assignment = z.object({
  route: z.string().nullable(),
  to: z.array(z.uuid()).max(50),
});

export const decisionInput = z.discriminatedUnion("kind", [
  consent.extend({ kind: z.enum(["approve", "draft_only", "dry_run"]) }),
  consent.extend({
    kind: z.literal("narrow"),
    lower: z.record(z.string(), z.string().max(200)).optional(),
    keep: z.record(z.string(), z.array(z.int())).optional(),
  }),
  answer.extend({ kind: z.enum(["request_revision", "revoke"]) }),
  answer.extend({
    kind: z.literal("edit"),
    edits: z
      .array(
        z.object({
          steps: z
            .array(z.union([z.string(), z.int()]))
            .min(1)
            .max(64),
          text: z.string().transform((text) => text.toWellFormed()),
        }),
      )
      .max(mostEdits),
  }),
  answer.extend({ kind: z.literal("reroute"), ...assignment.shape }),
  answer.extend({ kind: z.literal("reject"), block: z.enum(["subject", "exact"]).optional() }),
]);

export async function decide(
  actor: PersonActor,
  { id, ...decision }: z.output<typeof decisionInput>,
): Promise<Status> {
  const decided = await changeAsPerson(actor, id, (s, person) => gate.decide(s, person, decision));
  return decided.proposal.status;
}

export const rejectManyInput = answer.pick({ note: true, reasons: true }).extend({
  proposals: z
    .array(answer.pick({ id: true, digest: true }))
    .min(1)
    .max(1000),
});

/** Rejects exactly the proposals that were on screen, each as a decision of its own, with no packet read. */
export async function rejectMany(
  actor: PersonActor,
  { proposals, ...why }: z.output<typeof rejectManyInput>,
): Promise<{ rejected: number; passedOver: number }> {
  let rejected = 0;
  for (const seen of proposals) {
    try {
      // A wider block would also end proposals that the reviewer has not been shown.
      await decide(actor, { ...seen, ...why, kind: "reject", block: "exact", readSeconds: 0 });
      rejected++;
    } catch (error) {
      if (!isFault(error)) throw error;
      // The twin of one just rejected has been denied by its block, which is the same answer.
      if (
        error.code === "conflict" &&
        (await readProposal(actor, seen.id)).proposal.status === "denied"
      )
        rejected++;
    }
  }
  return { rejected, passedOver: proposals.length - rejected };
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
