import { erase } from "@/lib/history/erasure/erase";
import { summarise } from "@/lib/history/summaries";
import { system } from "@/lib/platform/audit";
import { Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";

/** Erases a part of one proposal: at a person's request or, with nobody, as retention does. */
export async function erasePart({ id }, part, person?) {
  await summarise(runtime().db, [id]);
  const cause = { actor: person ?? system, code: person ? "request" : "retention" };
  await erase({ ...cause, part }, Prisma.sql`p.id = ${id}::uuid`);
}
