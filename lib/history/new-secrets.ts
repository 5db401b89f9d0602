import { definitionOf } from "@/lib/action-types/versions";
import { secretsAdded } from "@/lib/gate/secrets";
import { runtime } from "@/lib/platform/runtime";
import { outdatedVersions } from "@/lib/proposals/sentences";

const atOnce = 500;

/** The proposals whose sentences these events have made unfit to search, a few ids at a time. */
export async function* newlyMasked(afterId: bigint, lastId: bigint): AsyncGenerator<string[]> {
  const { db } = runtime();
  const saved = await db.$queryRaw<{ type: string; definition: string; before: string | null }[]>`
    SELECT t.type, t.definition, b.definition AS before FROM events e
      JOIN action_types t ON t.type = e.data->>'type' AND t.version::text = e.data->>'version'
      LEFT JOIN action_types b ON b.type = t.type AND b.version = t.version - 1
    WHERE e.id > ${afterId} AND e.id <= ${lastId}
      AND e."proposalId" IS NULL AND e.type = 'action_type.saved'`;
  const types = saved.flatMap(({ type, before, ...after }) => {
    const earlier = before === null ? { type } : definitionOf({ definition: before });
    return secretsAdded(earlier, definitionOf(after)) ? type : [];
  });
  if (types.length === 0) return;
  const OR = (await outdatedVersions(types)).map(({ version }) => version);
  for (let last: string | undefined; OR.length > 0 && !runtime().draining;) {
    const found = await db.proposal.findMany({
      where: { OR, id: { gt: last } },
      ...{ select: { id: true }, orderBy: { id: "asc" }, take: atOnce },
    });
    if (found.length === 0) return;
    last = found.at(-1)?.id;
    yield found.map(({ id }) => id);
  }
}
