import { readFile } from "node:fs/promises";
import * as z from "zod";
import { messageOf } from "../../error.js";
import filesystem from "./filesystem.json" with { type: "json" };

const placeholderAdvice = "Write a placeholder as {params.NAME}";
// A misspelt one would be sent as it stands, and might be answered "no such file".
const hasOnlyPlaceholders = (value: unknown): boolean =>
  !/\{(?!params\.\w)[\w. -]+\}/.test(JSON.stringify(value));

const pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  })
  .transform((source) => new RegExp(source, "g"));

const read = z.strictObject({
  tool: z.string().min(1),
  arguments: z
    .record(z.string(), z.json())
    .refine(hasOnlyPlaceholders, placeholderAdvice)
    .default({}),
  /** Matches the error that means "there is none". */
  absent: pattern.optional(),
  /** Matches the parts of the text to leave out. */
  ignore: pattern.optional(),
});

const binding = z.strictObject({
  target: z
    .strictObject({
      type: z.string().min(1),
      id: z.string().min(1).refine(hasOnlyPlaceholders, placeholderAdvice),
    })
    .optional(),
  facts: z.record(z.string(), read).optional(),
  /** Merged over the draft that the owner is offered. */
  actionType: z.record(z.string(), z.json()).optional(),
});

const config = z
  .strictObject({ tools: z.record(z.string(), binding) })
  .transform(({ tools }) => new Map(Object.entries(tools)));

export type Read = z.output<typeof read>;
export type Binding = z.output<typeof binding>;
/** What the calls of each tool are bound to, by its name. */
export type Config = Map<string, Binding>;

const shipped = new Map([["secure-filesystem-server", config.parse(filesystem)]]);

/** The user's entries, over any that ship for a server which calls itself this. */
export function configFor(server: string | undefined, own: Config): Config {
  return new Map([...(shipped.get(server ?? "") ?? []), ...own]);
}

export async function readConfig(file: string): Promise<Config> {
  try {
    return config.parse(JSON.parse(new TextDecoder().decode(await readFile(file))));
  } catch (cause) {
    const why =
      cause instanceof z.ZodError ? `\n${z.prettifyError(cause)}` : ` ${messageOf(cause)}`;
    throw new Error(`${file} cannot be used as a config, which is JSON in UTF-8:${why}`, { cause });
  }
}
