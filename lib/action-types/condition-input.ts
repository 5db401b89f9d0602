import { z } from "zod";
import { patternOf } from "@/lib/gate/condition";
import { operatorWords, type Comparison, type Operator } from "@/lib/gate/condition-words";
import { decimalOf } from "@/lib/gate/decimal";

const step = String.raw`\.[^\s.{}*\[\]\p{C}]+`;

/** A path under one of these roots, as in `params.customer.id`. */
export function pathUnder(...roots: string[]): z.ZodString {
  const example = `${roots[0] ?? ""}.amount`;
  return z
    .string()
    .max(200)
    .regex(
      new RegExp(`^(${roots.join("|")})(${step})+$`, "u"),
      `Give a path such as ${example}, starting with ${roots.join(" or ")}`,
    );
}

export const anyPath = z
  .string()
  .max(200)
  .regex(
    new RegExp(
      String.raw`^((params|facts)(${step})+|params|target\.(type|id)|type|environment|onBehalfOf|notBefore)$`,
      "u",
    ),
    "Give a path such as params.amount, facts.version, target.id, environment or onBehalfOf",
  );

const scalar = z.union([z.string().max(2000), z.number(), z.boolean(), z.null()]);

const comparisonFields = {
  op: z.enum(Object.keys(operatorWords) as Operator[]),
  value: z
    .union(
      [scalar, z.array(scalar).max(1000)],
      "Give text, a number, true, false, null or a list of these",
    )
    .optional(),
  other: anyPath.optional(),
};

function problemWith({ op, value, other }: Comparison): string | undefined {
  if (op === "exists") {
    return other === undefined && typeof (value ?? true) === "boolean"
      ? undefined
      : "exists takes true, false or no value";
  }
  if ((value === undefined) === (other === undefined))
    return "Give either a value or an other field";
  if (op === "matches" && other !== undefined)
    return "A pattern is a value, and cannot come from another field";
  if (value === undefined) return undefined;
  if (Array.isArray(value) !== (op === "in" || op === "notIn"))
    return "in and notIn take a list, and the others one value";
  if (["lt", "lte", "gt", "gte"].includes(op) && !decimalOf(value))
    return `${op} takes a plain number, such as 49.90`;
  if (["domain", "under", "matches", "fingerprint"].includes(op) && typeof value !== "string")
    return `${op} takes text`;
  if (op === "domain" && typeof value === "string" && !/^[a-z\d-]+(\.[a-z\d-]+)*$/i.test(value))
    return "Give one domain such as example.com, with no @ and no *";
  try {
    if (op === "matches" && typeof value === "string") patternOf(value);
  } catch (error) {
    return `This is not an RE2 pattern (${(error as Error).message})`;
  }
  return undefined;
}

function check(comparison: Comparison, context: z.RefinementCtx): void {
  const message = problemWith(comparison);
  if (message) context.addIssue({ code: "custom", path: ["value"], message });
}

export const comparisonInput = z.strictObject(comparisonFields).superRefine(check);

export const conditionInput = z
  .strictObject({
    field: anyPath,
    each: z.enum(["every", "any"]).optional(),
    item: z.string().min(1).max(200).optional(),
    ...comparisonFields,
  })
  .superRefine(check)
  .refine(({ each, item }) => each ?? !item, { path: ["item"], error: "item goes with each" });
