import { readingRoles } from "@/lib/action-types/owners";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import type { Rulebook } from "@/lib/gate/rulebook";
import { requireRole, type Manager } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { readableBy } from "@/lib/proposals/rows";
import { currentRulebook } from "@/lib/rules/rulebook";

export interface GuardOnly {
  type: string;
  environments: string[];
}

export type Use = Record<"type" | "environment", string>;

/** Each type in order, with where it is used. One that is only known counts as in production. */
export function environmentsOf(known: string[], uses: Use[]): Map<string, string[]> {
  const used = new Map<string, string[]>();
  for (const { type, environment } of uses)
    used.set(type, [...(used.get(type) ?? []), environment]);
  const types = [...new Set([...known, ...used.keys()])].sort();
  return new Map(types.map((type) => [type, used.get(type) ?? ["production"]]));
}

/** No destination demands an action token for it, and no connector runs it. */
export function reliesOnGuard(
  { type, audience }: Definition,
  environment: string,
  { connectorFor }: Rulebook,
): boolean {
  return !audience && !connectorFor(type, environment);
}

export async function guardOnlyTypes(viewer: Manager): Promise<GuardOnly[]> {
  requireRole(viewer, ...readingRoles);
  // Types and environments are no content, and admins answer for every connector.
  const seesAll = viewer.kind !== "person" || viewer.roles.includes("admin");
  const [described, rulebook, seen] = await Promise.all([
    latestVersions(),
    currentRulebook(),
    runtime().db.proposal.groupBy({
      by: ["type", "environment"],
      where: seesAll ? {} : readableBy(viewer),
      orderBy: { environment: "asc" },
    }),
  ]);
  return [...environmentsOf([...described.keys()], seen)].flatMap(([type, used]) => {
    const stored = described.get(type);
    const definition = stored ? definitionOf(stored) : { type };
    const environments = used.filter((one) => reliesOnGuard(definition, one, rulebook));
    return environments.length > 0 ? { type, environments } : [];
  });
}
