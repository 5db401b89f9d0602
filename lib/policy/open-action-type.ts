import { draftOf, type Draft } from "@/lib/action-types/draft";
import { allOwners, mayEdit, nameAmong, readingRoles } from "@/lib/action-types/owners";
import { definitionOf, withOwner } from "@/lib/action-types/versions";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { callsSeen } from "./calls-seen";
import { guessDefinition } from "./guess-definition";

const callsToLearnFrom = 10;

export interface Version {
  version: number;
  /** Absent for the operator. */
  author?: string;
  at: string;
}

/** What the editor starts from. */
export interface OpenedType {
  draft: Draft;
  /** The version in the draft, or 0 if nobody has described the type. */
  version: number;
  /** Newest first. */
  versions: Version[];
  /** How many calls an undescribed type was filled in from. */
  guessedFrom: number;
  editable: boolean;
  /** Those whom the viewer may make its owner. */
  owners: string[];
}

/** The latest version of a type, or the one asked for if it exists. A new type's name is empty. */
export async function openActionType(
  viewer: Viewer,
  type: string,
  version?: number,
): Promise<OpenedType | undefined> {
  requireRole(viewer, ...readingRoles);
  const [history, owners] = await Promise.all([
    runtime().db.actionType.findMany({ where: { type }, orderBy: { version: "desc" } }),
    allOwners(),
  ]);
  const stored = history.find((one) => version === undefined || one.version === version);
  if (!stored && version !== undefined) return undefined;
  const calls = stored || !type ? [] : await callsSeen(viewer, type, callsToLearnFrom);
  const definition = stored ? definitionOf(stored) : guessDefinition(type, calls);
  const ownerId = stored ? stored.ownerId : viewer.id;
  const authors = await namesOf(history.map(({ authorId }) => authorId));
  return {
    draft: draftOf(withOwner(definition, nameAmong(owners, ownerId))),
    version: stored?.version ?? 0,
    versions: history.map(({ version, authorId, createdAt }) => ({
      version,
      author: authors.get(authorId ?? ""),
      at: createdAt.toISOString(),
    })),
    guessedFrom: calls.length,
    editable: stored === history[0] && mayEdit(viewer, ownerId),
    owners: owners
      .filter(({ id, active }) => id === ownerId || (active && mayEdit(viewer, id)))
      .map(({ name }) => name),
  };
}
