import { readingRoles } from "@/lib/action-types/owners";
import type { RouteDefinition } from "@/lib/gate/route";
import { describeRoute } from "@/lib/gate/route-words";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { typeForWords } from "@/lib/rules/catalogue";
import { loadSetting } from "@/lib/rules/plan";
import { whyUnsatisfiable } from "@/lib/rules/route-plan";
import { loadRoutebook, storedRoute } from "@/lib/rules/routebook";
import { changesBetween, mostVersions, type RuleVersion } from "./rule-versions";

export interface RouteSummary {
  name: string;
  version: number;
  enabled: boolean;
  sentence: string;
  /** Why nobody can satisfy it. */
  flaw?: string;
  /** The latest ones, newest first. */
  versions: RuleVersion[];
}

/** Those that nobody can satisfy come first, and the disabled last. */
export async function listRoutes(viewer: Viewer): Promise<RouteSummary[]> {
  requireRole(viewer, ...readingRoles);
  const { db } = runtime();
  const [{ types, agents }, routebook, rows] = await Promise.all([
    loadSetting(db),
    loadRoutebook(),
    db.routeVersion.findMany({ orderBy: { version: "desc" } }),
  ]);
  const authors = await namesOf(rows.map(({ authorId }) => authorId));
  const inWords = (route: RouteDefinition): Record<"State" | "Route", string> => ({
    State: route.enabled === false ? "disabled" : "enabled",
    Route: describeRoute(route, typeForWords(route, types)),
  });

  function versionsOf(name: string): RuleVersion[] {
    const own = rows.filter((row) => row.name === name).slice(0, mostVersions + 1);
    const texts = own.map((row) => inWords(storedRoute(row)));
    return own.slice(0, mostVersions).map(({ version, authorId, createdAt }, index) => ({
      version,
      author: authors.get(authorId ?? ""),
      at: createdAt.toISOString(),
      changes: changesBetween(texts[index + 1] ?? {}, texts[index] ?? {}, "Route"),
    }));
  }

  const rank = ({ flaw, enabled }: RouteSummary): number => (flaw ? 0 : enabled ? 1 : 2);
  return routebook.routes
    .map((route) => ({
      name: route.name,
      version: route.version,
      enabled: route.enabled !== false,
      sentence: inWords(route).Route,
      flaw: whyUnsatisfiable(route, routebook, agents),
      versions: versionsOf(route.name),
    }))
    .sort((a, b) => rank(a) - rank(b));
}
