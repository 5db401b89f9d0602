import { z } from "zod";
import { actionName } from "@/lib/gate/action";
import { plainAddress } from "@/lib/gate/condition";
import { spelling } from "@/lib/gate/identifiers";
import { Prisma } from "@/lib/platform/generated/client";
import { term } from "../terms";

const name = (advice: string): z.ZodString =>
  z
    .string()
    .trim()
    .regex(/^[^\p{Cc}\p{Cs}]{1,2000}$/u, advice);

/** What an erasure or a hold is about. */
export const subjectInput = z.discriminatedUnion("about", [
  z.object({
    about: z.literal("proposal"),
    id: z
      .string()
      .transform((text) => /[\da-f]{8}-[\da-f-]{27}/i.exec(text)?.[0].toLowerCase())
      .pipe(z.uuid("Give a proposal's id, or the address of its page")),
  }),
  z.object({
    about: z.literal("target"),
    type: z.string().trim().regex(actionName, "Give the target's type, such as order"),
    id: name("Give the target's id, such as 1234"),
  }),
  z.object({
    about: z.literal("person"),
    id: name("Give an email address, or the name that agents send as onBehalfOf"),
  }),
]);
export type Subject = z.output<typeof subjectInput>;

export const has = (one: string): Prisma.Sql => Prisma.sql`s.terms @> ARRAY[${one}]::text[]`;

/** The whole address and no longer one, in JSON text, where a line break reads `\n`. */
function mentions(address: string): Prisma.Sql {
  const literal = address.replace(/[^\p{L}\p{N}]/gu, "\\$&");
  const before = String.raw`(^|\\[nrt]|[^[:alnum:]._%+\\-](?<![[:alnum:]]'))`;
  const after = String.raw`(?![[:alnum:]-]|\.[[:alnum:]])`;
  return Prisma.sql`EXISTS (SELECT FROM contents c WHERE c."proposalId" = s.id
    AND strpos(lower(c.body), ${address}) > 0 AND lower(c.body) ~ ${before + literal + after})`;
}

/** A condition on `summaries s`. Only an address is looked for in content: 4821 could be anything. */
export function isAbout(subject: Subject): Prisma.Sql {
  if (subject.about === "proposal") return Prisma.sql`s.id = ${subject.id}::uuid`;
  if (subject.about === "target") return has(term.exactTarget(subject));
  const [actedFor, address] = [has(term.onBehalfOf(subject.id)), spelling(subject.id)];
  return plainAddress.test(address) ? Prisma.sql`(${actedFor} OR ${mentions(address)})` : actedFor;
}
