import { allOwners, nameAmong, readingRoles } from "@/lib/action-types/owners";
import { definitionOf, latestVersions } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { readableBy } from "@/lib/proposals/rows";

export interface DescribedType extends Pick<
  Definition,
  "type" | "consequence" | "impact" | "tags"
> {
  owner?: string;
  version: number;
}

export interface UndescribedType {
  type: string;
  calls: number;
  lastSeenAt?: string;
}

export interface ActionTypeList {
  described: DescribedType[];
  /** The most used first, from proposals that the viewer may read. */
  undescribed: UndescribedType[];
}

export async function listActionTypes(viewer: Viewer): Promise<ActionTypeList> {
  requireRole(viewer, ...readingRoles);
  const [latest, owners] = await Promise.all([latestVersions(), allOwners()]);
  const seen = await runtime().db.proposal.groupBy({
    by: "type",
    where: { AND: [readableBy(viewer), { typeId: null, type: { notIn: [...latest.keys()] } }] },
    _count: true,
    _max: { createdAt: true },
    orderBy: [{ _count: { type: "desc" } }, { type: "asc" }],
  });
  return {
    described: [...latest.values()].map((stored) => {
      const { type, consequence, impact, tags } = definitionOf(stored);
      const owner = nameAmong(owners, stored.ownerId);
      return { type, consequence, impact, tags, owner, version: stored.version };
    }),
    undescribed: seen.map(({ type, _count, _max }) => ({
      type,
      calls: _count,
      lastSeenAt: _max.createdAt?.toISOString(),
    })),
  };
}
