import { addressesOf, type Standing } from "@/lib/gate/authority";
import type { Definition } from "@/lib/gate/action-type";
import { canonical } from "@/lib/gate/json";
import { audited, type Actor, type PersonActor, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { DefinitionInput } from "./definition-input";
import { definitionOf } from "./versions";

type Author = (PersonActor & Standing) | Exclude<Actor, PersonActor>;

/** Owners edit their own action types, and admins and the operator everyone's. */
export function mayEdit(author: Author, ownerId: string | null): boolean {
  if (author.kind !== "person") return author.kind === "operator";
  const own = author.roles.includes("owner") && addressesOf(author).includes(ownerId ?? "");
  return own || author.roles.includes("admin");
}

export interface Saved {
  type: string;
  version: number;
  change: "added" | "updated" | "unchanged";
}

/** `basedOn` is the version that the author had before them, if a newer one should stop them. */
export type Revision = DefinitionInput & { basedOn?: number };

/** Stores a new version of each type that differs from its latest: all of them, or none. */
export function saveActionTypes(author: Author, revisions: Revision[]): Promise<Saved[]> {
  return audited(author, async (tx, record) => {
    // Authors take turns, so each reads the true latest version.
    await tx.authority.updateMany({ data: { version: { increment: 1 } } });
    const results: Saved[] = [];
    for (const revision of revisions) {
      const saved = await save(tx, author, revision);
      if (saved.change !== "unchanged") await record("action_type.saved", { ...saved });
      results.push(saved);
    }
    return results;
  });
}

async function save(
  tx: Transaction,
  author: Author,
  { owner, basedOn, ...definition }: Revision,
): Promise<Saved> {
  const { type } = definition;
  const latest = await tx.actionType.findFirst({ where: { type }, orderBy: { version: "desc" } });
  const ownerId = owner ? await idOfOwner(tx, owner) : latest ? latest.ownerId : author.id;
  if (!mayEdit(author, latest ? latest.ownerId : ownerId)) {
    throw new Fault("forbidden", `Only its owner or an admin can describe ${type}.`);
  }
  const version = latest?.version ?? 0;
  if (basedOn !== undefined && basedOn !== version) {
    throw new Fault(
      "conflict",
      `Someone has saved version ${version} of ${type} meanwhile. Open it in another tab, and make your change there.`,
    );
  }
  const text = JSON.stringify(definition);
  if (latest?.definition === text && latest.ownerId === ownerId)
    return { type, version, change: "unchanged" };
  await requireSameEffects(tx, latest ? definitionOf(latest) : { type }, definition);
  await tx.actionType.create({
    data: { type, version: version + 1, definition: text, ownerId, authorId: author.id },
  });
  return { type, version: version + 1, change: latest ? "updated" : "added" };
}

async function idOfOwner(tx: Transaction, owner: string): Promise<string> {
  const found =
    (await tx.team.findUnique({ where: { name: owner } })) ??
    (await tx.person.findFirst({ where: { email: owner.toLowerCase(), disabledAt: null } }));
  if (found) return found.id;
  throw new Fault(
    "not_found",
    `The owner ${owner} is neither an active person nor a team. Add them first with \`countersign user add\`.`,
  );
}

/** Open proposals keep their effect keys, so with new ones an unknown outcome would block nothing. */
async function requireSameEffects(
  tx: Transaction,
  before: Definition,
  after: Definition,
): Promise<void> {
  const identity = (definition: Definition): string =>
    canonical((definition.identity ?? []).toSorted());
  if (identity(before) === identity(after)) return;
  const open = await tx.proposal.count({
    where: { type: after.type, targetKey: null, endedAt: null },
  });
  if (open === 0) return;
  throw new Fault(
    "conflict",
    `The identity of ${after.type} cannot change while it has open proposals without a target (${open} now). Let them end, settle any unknown outcome, and save again.`,
  );
}
