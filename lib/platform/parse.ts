import type { z } from "zod";
import { Fault } from "./fault";

/** The input as the schema describes it, or a fault that names the first few bad fields. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 3).map(({ path, message }) => {
    const problem = path.length > 0 ? `${path.join(".")}: ${message}` : message;
    return problem.slice(0, 300).replace(/\.?$/, ".");
  });
  throw new Fault("invalid_input", problems.join(" "));
}
