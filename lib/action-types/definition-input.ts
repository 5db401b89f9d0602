import { z } from "zod";
import { actionName, actionNameAdvice } from "@/lib/gate/action";
import { displays, impacts, type Definition } from "@/lib/gate/action-type";
import { day, durationPattern, longestGrantSeconds, secondsIn } from "@/lib/gate/clocks";
import { drillType } from "@/lib/gate/drill";
import { isObject, type JsonObject } from "@/lib/gate/json";
import { anyPath, comparisonInput, conditionInput, pathUnder } from "./condition-input";
import { inconsistencies } from "./inconsistencies";
import { compileSchema } from "./params-schema";

const longestDefinition = 200_000;

export const words = (longest: number): z.ZodString => z.string().trim().min(1).max(longest);

const durationAdvice = "Give a whole number and its unit, such as 90s, 15m, 4h or 2d";

export const duration = (longest: number, inWords: string): z.ZodString =>
  z
    .string(durationAdvice)
    .regex(durationPattern, { error: durationAdvice, abort: true })
    .refine((text) => (secondsIn(text) ?? 0) <= longest, `Give at most ${inWords}`);

export const tagName = z
  .string()
  .regex(/^[\w.-]{1,40}$/, "Use up to 40 letters, digits, dots and dashes");

const field = z.strictObject({
  name: words(100).optional(),
  show: z.enum(displays).optional(),
  currency: z
    .union(
      [z.string().regex(/^[A-Z]{3}$/), pathUnder("params", "facts")],
      "Give a code such as USD, or a path such as params.currency",
    )
    .optional(),
  minorUnits: z.boolean().optional(),
  total: words(200).optional(),
  before: pathUnder("facts").optional(),
  size: pathUnder("facts").optional(),
  narrow: z.enum(["lower", "subset"]).optional(),
  destination: z.boolean().optional(),
  secret: z.boolean().optional(),
  change: z.enum(["material", "recheck", "label"]).optional(),
  within: duration(365 * day, "a year").optional(),
  while: comparisonInput.optional(),
});

const schema = z
  .custom<JsonObject>(isObject, "Give a JSON Schema as an object")
  .superRefine((value, context) => {
    try {
      compileSchema(value);
    } catch (error) {
      context.addIssue({
        code: "custom",
        message: `This JSON Schema cannot be used: ${(error as Error).message}`,
      });
    }
  });

const template = words(500).superRefine((text, context) => {
  for (const [whole, path = ""] of text.matchAll(/\{([^{}]*)\}|[{}]/g)) {
    const message = anyPath.safeParse(path.trim()).error?.issues[0]?.message;
    if (message)
      context.addIssue({
        code: "custom",
        message: `${whole} is not a placeholder. ${message}, in braces`,
      });
  }
});

/** An action type as an owner writes it, in a policy file or on the page. */
export const definitionInput = z
  .strictObject({
    type: z
      .string()
      .regex(actionName, actionNameAdvice)
      .refine((type) => type !== drillType.type, "This name is kept for drills. Choose another"),
    /** A person's email or a team's name. */
    owner: words(254).optional(),
    consequence: template.optional(),
    doesNot: template.optional(),
    impact: z.enum(impacts).optional(),
    tags: z.array(tagName).max(20).optional(),
    reviewWithin: duration(30 * day, "30 days").optional(),
    grantFor: duration(longestGrantSeconds, "a day").optional(),
    recovery: words(2000).optional(),
    audience: z
      .string()
      .regex(
        /^[!-~]{1,200}$/,
        "Name the destination in up to 200 ASCII characters with no spaces, such as https://billing.example.com",
      )
      .optional(),
    policy: z
      .strictObject({
        name: words(200),
        version: z
          .preprocess((given) => (typeof given === "number" ? String(given) : given), words(100))
          .optional(),
        url: z
          .url({ protocol: /^https?$/, error: "Give a link that starts with https://" })
          .optional(),
      })
      .optional(),
    schema: schema.optional(),
    requires: z.array(conditionInput).max(50).optional(),
    identity: z.array(pathUnder("params")).max(20).optional(),
    block: z.enum(["subject", "exact"]).optional(),
    fields: z
      .record(pathUnder("params", "facts"), field, {
        error: ({ code }) =>
          code === "invalid_key"
            ? "Name a field by a path such as params.amount or facts.version"
            : undefined,
      })
      .optional(),
  })
  .superRefine((definition: Definition, context) => {
    for (const issue of inconsistencies(definition)) context.addIssue({ code: "custom", ...issue });
  })
  .refine(
    (definition) => JSON.stringify(definition).length <= longestDefinition,
    "This action type has more than 200,000 characters. Shorten its schema or its lists",
  );

export type DefinitionInput = Definition & { owner?: string };
