import { z } from "zod";
import type { Steps } from "@/lib/gate/path";

/** Something to correct: where it is, and what to do. */
export interface Mistake {
  path: Steps;
  message: string;
}

export type Checked<Value> = { value: Value } | { mistakes: Mistake[] };

const kinds: Record<string, string> = {
  string: "text, in quotes if it looks like anything else",
  boolean: "true or false",
  array: "a list",
  object: "keys with values",
  record: "keys with values",
};

const instead = (given: unknown): string =>
  typeof given === "string" ? `, in place of ${JSON.stringify(given.slice(0, 40))}` : "";

function advice(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return `${issue.input == null ? "This has no value. " : ""}Give ${kinds[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `Give one of ${issue.values.map(String).join(", ")}${instead(issue.input)}`;
    case "too_small":
      return "This is empty. Fill it in";
    case "too_big":
      return `Give at most ${String(issue.maximum)} ${issue.origin === "string" ? "characters" : "items"}`;
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return `This key is unknown. Remove it, or use one of ${known.join(", ")}`;
    }
    default:
      return undefined;
  }
}

/** The input as the schema describes it, or every mistake in it, in words for its author. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): Checked<z.output<Schema>> {
  const result = schema.safeParse(input, { error: advice });
  if (result.success) return { value: result.data };
  const mistakes = result.error.issues.flatMap((issue) => {
    const path = issue.path.filter((step) => typeof step !== "symbol");
    const paths =
      issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...path, key]) : [path];
    return paths.map((path) => ({ path, message: issue.message.replace(/\.?$/, ".") }));
  });
  return { mistakes };
}
