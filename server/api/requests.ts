import { z } from "zod";
import { actionName, actionNameAdvice, modes } from "@/lib/gate/action";
import { day } from "@/lib/gate/clocks";
import { statusOfItems, type Report } from "@/lib/gate/execution";
import { isObject, type Json, type JsonObject } from "@/lib/gate/json";
import type { Submission } from "@/lib/gate/propose";
import { presetName } from "@/lib/policy/offer-preset";

// Values come from JSON text and are passed on untouched: z.record would drop a `__proto__` key.
export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject = z
  .custom<JsonObject>(isObject, "Send a JSON object")
  .meta({ override: { type: "object" } });

const name = z.string().regex(actionName, actionNameAdvice);
const label = z.string().min(1).max(2000);
const proposalId = z.uuid("Send a proposal's id").toLowerCase();
const attempt = z.string().min(8).max(200).meta({
  description: "A random id that the executor never stores. Repeating it is harmless.",
});

const leaseSeconds = z.int().min(1).max(day).default(60);

export const action = z
  .strictObject({
    type: name.meta({ examples: ["billing.refund"] }),
    environment: name.default("production"),
    target: z.strictObject({ type: name, id: label }).optional(),
    params: jsonObject,
    onBehalfOf: label.optional(),
    notBefore: z.iso
      .datetime({ offset: true })
      .regex(/^[12]/, "Give a year from 1000 to 2999")
      .optional(),
  })
  .meta({ id: "Action" });

const evidence = z.strictObject({
  title: label,
  text: z.string().optional(),
  url: z.string().max(8000).optional(),
  restricted: z.boolean().optional(),
});

export const run = z.strictObject({
  id: label.regex(/[^.]/, "Use more than dots, which an address cannot hold"),
  next: z.array(label).max(100).optional(),
  state: json.optional().meta({ description: "Opaque, and returned to this agent only." }),
});

export const proposalRequest = z
  .strictObject({
    key: label.optional().meta({ description: "Names one action, so that a retry finds it." }),
    action,
    facts: jsonObject.default({}),
    note: z.string().optional(),
    uncertainty: z.string().optional(),
    evidence: z.array(evidence).max(100).optional(),
    modes: z.array(z.enum(modes)).max(modes.length).default(["live"]),
    profile: jsonObject.optional(),
    run: run.optional(),
    revises: proposalId.optional(),
    after: proposalId.optional(),
    expiresInSeconds: z.int().min(1).optional(),
    attempt: attempt.optional().meta({
      description:
        "Redeems at once if a rule allows the action live. Run it only if the reply's `execution.attempt` is this.",
    }),
    retries: attempt.optional().meta({
      description:
        "The `attempt` of an earlier try whose reply was lost. It finds a connector's proposal that has ended.",
    }),
    leaseSeconds,
  })
  .transform(({ note, uncertainty, evidence, run, attempt, leaseSeconds, ...rest }): Submission => {
    const claimed = note !== undefined || uncertainty !== undefined || evidence !== undefined;
    return {
      ...rest,
      claims: claimed ? { note, uncertainty, evidence } : undefined,
      run: run && { id: run.id, next: run.next },
      state: run?.state,
      redemption: attempt === undefined ? undefined : { attempt, leaseSeconds },
    };
  });

export const redemptionRequest = z.strictObject({
  attempt,
  action,
  facts: jsonObject.default({}),
  profile: jsonObject.optional(),
  mode: z.enum(modes).default("live"),
  leaseSeconds,
});

export const resendRequest = z.strictObject({
  keptSeconds: z
    .int()
    .min(1)
    .max(365 * day)
    .meta({ description: "How long the destination remembers an idempotency key." }),
  facts: jsonObject
    .default({})
    .meta({ description: "Read again. They must be as they were at redemption." }),
  leaseSeconds,
});

const reportedStatus = z.enum(["succeeded", "failed", "unknown"]);

export const outcome = z.strictObject({
  items: z
    .array(
      z.strictObject({ id: label.optional(), status: reportedStatus, result: json.optional() }),
    )
    .min(1)
    .optional(),
  result: json.optional(),
  resultOmitted: z.string().max(2000).optional().meta({ description: "Why there is no result." }),
});

export const outcomeRequest = outcome
  .extend({ status: z.enum([...reportedStatus.options, "partial"]).optional() })
  .refine(({ status, items }) => !status !== !items, {
    path: ["status"],
    error: "Send either status or items",
  })
  .transform(({ status, ...rest }): Report => ({
    ...rest,
    status: status ?? statusOfItems(rest.items ?? []),
  }));

export const waitQuery = z.object({
  wait: z.coerce
    .number("Give a number of seconds")
    .min(0)
    .default(0)
    .transform((seconds) => Math.min(seconds, 30))
    .meta({ description: "Seconds to wait while the proposal is pending. At most 30 are used." }),
});

export const stateRequest = z.strictObject({
  state: json.refine((given: unknown) => given !== undefined, "Send the state"),
});

export const measuresRequest = z
  .strictObject({
    cost: z.number().min(0).max(1e12).optional().meta({ description: "In any one unit." }),
    score: z.number().min(0).max(1).optional().meta({ description: "An evaluation. 1 is best." }),
  })
  .refine(({ cost, score }) => (cost ?? score) !== undefined, "Send a cost, a score or both");

export const presetRequest = z.strictObject({
  name: presetName,
  actionTypes: z.array(jsonObject).max(1000).default([]),
  rules: z.array(jsonObject).max(100).default([]),
});

export const tokenUse = z.strictObject({ token: z.string() });
