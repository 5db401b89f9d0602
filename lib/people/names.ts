import { runtime } from "@/lib/platform/runtime";

/** What to call each of these people, teams and agents. */
export async function namesOf(ids: (string | null)[]): Promise<Map<string, string>> {
  const { db } = runtime();
  const query = {
    where: { id: { in: [...new Set(ids.filter((id) => id !== null))] } },
    select: { id: true, name: true },
  };
  const found = await Promise.all([
    db.person.findMany(query),
    db.team.findMany(query),
    db.agent.findMany(query),
  ]);
  return new Map(found.flat().map(({ id, name }) => [id, name]));
}
