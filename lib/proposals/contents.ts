import type { Content } from "@/lib/gate/content";
import type { Transaction } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";

/** The latest content of one kind for each of these proposals. The caller has checked access. */
export async function contentOf<Name extends keyof Content>(
  name: Name,
  ids: string[],
  db: Transaction = runtime().db,
): Promise<Map<string, Content[Name]>> {
  const rows = await db.content.findMany({
    where: { proposalId: { in: ids }, name },
    select: { proposalId: true, body: true },
    orderBy: { version: "asc" },
  });
  return new Map(
    rows.map(({ proposalId, body }) => [proposalId, JSON.parse(body) as Content[Name]]),
  );
}
