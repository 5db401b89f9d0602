import { routebookOf, type Route, type Routebook, type RouteDefinition } from "@/lib/gate/route";
import { activePeople } from "@/lib/people/standing";
import type { Transaction } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";

export function definitionOfRoute({
  version,
  toId,
  escalateToId,
  ...definition
}: Route): RouteDefinition {
  return definition;
}

export function storedRoute({ definition }: { definition: string }): RouteDefinition {
  return JSON.parse(definition) as RouteDefinition; // It was checked before it was stored.
}

/** The latest version of each route, in the order of their names, and everyone who could fill one. */
export async function loadRoutebook(db: Transaction = runtime().db): Promise<Routebook> {
  const latest = await db.routeVersion.findMany({
    distinct: "name",
    orderBy: [{ name: "asc" }, { version: "desc" }],
  });
  const everyone = await db.person.findMany({
    select: { id: true, email: true, otherEmails: true, _count: { select: { passkeys: true } } },
  });
  const people = new Map(everyone.map((person) => [person.id, person]));
  const routes = latest.map(({ definition, version, toId, escalateToId }) => {
    // A route stays with its person when their email changes.
    const person = people.get(toId ?? "")?.email;
    return {
      ...storedRoute({ definition }),
      ...(person && { person }),
      version,
      toId,
      escalateToId,
    };
  });
  const reviewers = (await activePeople(["reviewer"], db)).map((one) => ({
    ...one,
    otherEmails: people.get(one.id)?.otherEmails,
  }));
  const keyHolders = everyone.filter(({ _count }) => _count.passkeys > 0).map(({ id }) => id);
  return routebookOf(routes, reviewers, keyHolders);
}
