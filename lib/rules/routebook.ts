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
  const routes = latest.map(({ definition, version, toId, escalateToId }) => ({
    ...storedRoute({ definition }),
    ...{ version, toId, escalateToId },
  }));
  return routebookOf(routes, await activePeople(["reviewer"], db));
}
