import { z } from "zod";
import { modes } from "@/lib/gate/action";
import { reasons, type Reason } from "@/lib/gate/content";
import { statuses } from "@/lib/gate/proposal";
import { presetStatuses } from "@/lib/policy/offer-preset";
import { action, jsonObject, outcome, run } from "./requests";

const time = z.iso.datetime();

export const executionReply = outcome
  .extend({
    id: z.string(),
    status: z.enum(statuses),
    mode: z.enum(modes),
    idempotencyKey: z.string().meta({ description: "Pass it on to the destination." }),
    attempt: z
      .string()
      .optional()
      .meta({ description: "Only for the caller whose proposal redeemed it with this `attempt`." }),
    token: z.string().optional().meta({
      description:
        "The action token, only in the reply that redeems live a type with an `audience`.",
    }),
    startedAt: time,
    leaseExpiresAt: time.optional(),
    finishedAt: time.optional(),
  })
  .meta({ id: "Execution" });

export const redemptionReply = executionReply.extend({ action });

export const resendReply = redemptionReply.extend({ facts: jsonObject });

export const proposalReply = z
  .strictObject({
    id: z.string(),
    status: z.enum(statuses),
    url: z.url().meta({ description: "The packet, for a person to open." }),
    digest: z.string(),
    executor: z
      .literal("connector")
      .optional()
      .meta({ description: "Countersign runs it. Do not redeem: wait for the result." }),
    erased: z
      .literal(true)
      .optional()
      .meta({ description: "Its content is gone: `action` has only its type and environment." }),
    action,
    expiresAt: time.meta({ description: "The review deadline." }),
    grant: z.strictObject({ action, mode: z.enum(modes), expiresAt: time }).optional(),
    feedback: z
      .strictObject({
        code: z.string(),
        reasons: z.array(z.enum(Object.keys(reasons) as Reason[])),
        note: z.string().optional(),
        params: jsonObject.optional().meta({ description: "The params that an edit asks for." }),
        message: z.string().meta({ description: "Fit to hand to a model." }),
      })
      .optional(),
    execution: executionReply.optional(),
    revisedBy: z.string().optional(),
    run: run.optional(),
  })
  .meta({ id: "Proposal" });

export const runEndReply = z.strictObject({ withdrawn: z.int() });

export const keptReply = z.strictObject({ kept: z.literal(true) });

export const presetReply = z.strictObject({
  status: z.enum(presetStatuses),
  url: z.url().meta({ description: "Where the agent's owner reads and accepts it." }),
  leftOut: z
    .array(z.string())
    .meta({ description: "The parts of a new offer that cannot be used, and why." }),
});
