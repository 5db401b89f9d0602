import type { Definition } from "@/lib/gate/action-type";
import { canonical } from "@/lib/gate/json";
import { audited, takeTurn, type Recorder, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { DefinitionInput } from "./definition-input";
import { requireOthersRulesKept } from "./others-rules";
import { allOwners, mayEdit, nameAmong, ownerNamed, type Author, type Owner } from "./owners";
import { definitionOf, latestVersions, withOwner, type StoredVersion } from "./versions";

export interface Saved {
  type: string;
  version: number;
  change: "added" | "updated" | "unchanged";
}

/** What saving one revision does. */
export interface Plan extends Saved {
  before?: DefinitionInput;
  after: DefinitionInput;
  ownerId: string | null;
}

/** `basedOn` is the version that the author had before them, if a newer one should stop them. */
export type Revision = DefinitionInput & { basedOn?: number };

/**
 * Stores a new version of each type that differs from its latest: all of them, or none.
 * A refusal's `extra` has the `type`, and the `key` at fault if there is one.
 */
export async function reviseActionTypes(
  tx: Transaction,
  record: Recorder,
  author: Author,
  revisions: Revision[],
): Promise<Plan[]> {
  await takeTurn(tx);
  const owners = await allOwners(tx);
  const stored = await latestVersions(
    revisions.map(({ type }) => type),
    tx,
  );
  const plans = revisions.map((revision) =>
    planOf(author, revision, stored.get(revision.type), owners),
  );
  const changes = plans.filter(({ change }) => change !== "unchanged");
  for (const plan of changes) {
    await requireOwnCalls(tx, author, plan);
    await requireSameEffects(tx, plan);
  }
  await requireOthersRulesKept(tx, author, changes);
  await tx.actionType.createMany({
    data: changes.map(({ type, version, ownerId, after: { owner, ...definition } }) => ({
      ...{ type, version, ownerId, authorId: author.id },
      definition: JSON.stringify(definition),
    })),
  });
  for (const { type, version, change } of changes) {
    await record("action_type.saved", { type, version, change });
  }
  return plans;
}

export function saveActionTypes(author: Author, revisions: Revision[]): Promise<Plan[]> {
  return audited(author, (tx, record) => reviseActionTypes(tx, record, author, revisions));
}

function planOf(
  author: Author,
  { owner, basedOn, ...definition }: Revision,
  latest: StoredVersion | undefined,
  owners: Owner[],
): Plan {
  const { type } = definition;
  const named = ownerNamed(owners, owner);
  const ownerId = named?.id ?? (latest ? latest.ownerId : author.id);
  if (!mayEdit(author, latest ? latest.ownerId : ownerId)) {
    throw new Fault("forbidden", `Only its owner or an admin can describe ${type}.`, { type });
  }
  // Someone who has been disabled keeps what they own, so that an export still applies.
  if (owner && !(named && (named.active || named.id === latest?.ownerId))) {
    throw new Fault(
      "not_found",
      `The owner ${owner} is neither an active person nor a team. Add them first with \`countersign user add\`.`,
      { type, key: "owner" },
    );
  }
  const version = latest?.version ?? 0;
  if (basedOn !== undefined && basedOn !== version) {
    throw new Fault(
      "conflict",
      basedOn === 0
        ? `${type} is already described. Edit that description, or choose another name.`
        : `Someone has saved version ${version} of ${type} meanwhile. Look at it before you replace it.`,
      { type },
    );
  }
  const same = latest?.definition === JSON.stringify(definition) && latest.ownerId === ownerId;
  return {
    type,
    version: same ? version : version + 1,
    change: same ? "unchanged" : latest ? "updated" : "added",
    before: latest && withOwner(definitionOf(latest), nameAmong(owners, latest.ownerId)),
    after: withOwner(definition, nameAmong(owners, ownerId)),
    ownerId,
  };
}

/** A description governs every agent's packets, so one owner cannot claim what others' agents use. */
async function requireOwnCalls(
  tx: Transaction,
  author: Author,
  { type, change }: Plan,
): Promise<void> {
  if (change !== "added" || author.kind !== "person" || mayEdit(author, null)) return;
  const callers = await tx.agent.findMany({ where: { proposals: { some: { type } } } });
  if (callers.every((agent) => mayEdit(author, agent.ownerPersonId ?? agent.ownerTeamId))) return;
  throw new Fault(
    "forbidden",
    `Other people's agents also use ${type}, so ask an admin to describe it first and make you its owner.`,
    { type },
  );
}

/** Open proposals keep their effect keys, so with new ones an unknown outcome would block nothing. */
async function requireSameEffects(tx: Transaction, { type, before, after }: Plan): Promise<void> {
  if (after.impact === "read" && before?.impact !== "read") {
    const running = await tx.proposal.count({
      where: { type, endedAt: null, redeemedAt: { not: null } },
    });
    if (running > 0)
      throw new Fault(
        "conflict",
        `${type} cannot become a read while it has executions that are running or unknown (${running} now). Let them end, settle any unknown outcome, and save again.`,
        { type, key: "impact" },
      );
  }
  const identity = (definition?: Definition): string =>
    canonical((definition?.identity ?? []).toSorted());
  if (identity(before) === identity(after)) return;
  const open = await tx.proposal.count({ where: { type, targetKey: null, endedAt: null } });
  if (open === 0) return;
  throw new Fault(
    "conflict",
    `The identity of ${type} cannot change while it has open proposals without a target (${open} now). Let them end, settle any unknown outcome, and save again.`,
    { type, key: "identity" },
  );
}
