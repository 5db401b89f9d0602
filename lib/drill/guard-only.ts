import { readingRoles } from "@/lib/action-types/owners";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import { requireRole, type Manager } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { readableBy } from "@/lib/proposals/rows";
import { currentRulebook } from "@/lib/rules/rulebook";

export interface GuardOnly {
  type: string;
  environments: string[];
}

/**
 * The types with no audience, in the environments where they have been proposed and no connector
 * runs them. One that is described and was never proposed counts as in production.
 */
export async function guardOnlyTypes(viewer: Manager): Promise<GuardOnly[]> {
  requireRole(viewer, ...readingRoles);
  // Types and environments are no content, and admins answer for every connector.
  const seesAll = viewer.kind !== "person" || viewer.roles.includes("admin");
  const [described, { connectorFor }, seen] = await Promise.all([
    latestVersions(),
    currentRulebook(),
    runtime().db.proposal.groupBy({
      by: ["type", "environment"],
      where: seesAll ? {} : readableBy(viewer),
      orderBy: { environment: "asc" },
    }),
  ]);
  const used = new Map<string, string[]>();
  for (const { type, environment } of seen)
    used.set(type, [...(used.get(type) ?? []), environment]);
  return [...new Set([...described.keys(), ...used.keys()])].sort().flatMap((type) => {
    const stored = described.get(type);
    if (stored && definitionOf(stored).audience) return [];
    const environments = (used.get(type) ?? ["production"]).filter(
      (one) => !connectorFor(type, one),
    );
    return environments.length > 0 ? { type, environments } : [];
  });
}
