import { editingRoles } from "@/lib/action-types/owners";
import { addressesOf, type Standing } from "@/lib/gate/authority";
import type { Rule, RuleDefinition } from "@/lib/gate/rule";
import { rulebookOf, type Rulebook } from "@/lib/gate/rulebook";
import { activePeople } from "@/lib/people/standing";
import type { Transaction } from "@/lib/platform/audit";
import type { RuleVersion } from "@/lib/platform/generated/client";
import { runtime, type Runtime } from "@/lib/platform/runtime";
import { loadConnectors } from "./connectors";
import { loadRoutebook } from "./routebook";

export function ruleDefinitionOf({ definition }: Pick<RuleVersion, "definition">): RuleDefinition {
  return JSON.parse(definition) as RuleDefinition; // It was checked before it was stored.
}

/** Everyone who could answer for a rule today. */
export const loadKeepers = (db?: Transaction): Promise<Standing[]> =>
  activePeople(editingRoles, db);

export function keepersAmong(people: Standing[], ownerId: string | null): Standing[] {
  return people.filter((person) => addressesOf(person).includes(ownerId ?? ""));
}

/** Each rule's latest version or, with `asOf`, the one that was the latest then. */
export async function loadRules(db: Transaction = runtime().db, asOf?: Date): Promise<Rule[]> {
  const rows = await db.rule.findMany({
    include: {
      versions: { where: { createdAt: { lte: asOf } }, orderBy: { version: "desc" }, take: 1 },
    },
    orderBy: { name: "asc" },
  });
  const people = rows.length > 0 ? await loadKeepers(db) : [];
  return rows.flatMap(({ id, reviewedAt, versions }) =>
    versions.map(({ version, ownerId, vouched, definition }) => ({
      ...ruleDefinitionOf({ definition }),
      ...{ id, version, ownerId, vouched, reviewedAt, keepers: keepersAmong(people, ownerId) },
    })),
  );
}

const cached = new WeakMap<Runtime, { version: number; rulebook: Promise<Rulebook> }>();

/**
 * The rules, routes and connectors under one authority version. If they have changed again by the time that they are read,
 * so has that version, and nothing decided under it can commit.
 */
export function rulebookAt(version: number): Promise<Rulebook> {
  const here = runtime();
  const known = cached.get(here);
  if (known?.version === version) return known.rulebook;
  const rulebook = Promise.all([loadRules(), loadRoutebook(), loadConnectors()]).then((all) =>
    rulebookOf(...all),
  );
  cached.set(here, { version, rulebook });
  rulebook.catch(() => cached.delete(here));
  return rulebook;
}

export async function currentRulebook(): Promise<Rulebook> {
  return rulebookAt((await runtime().db.authority.findFirstOrThrow()).version);
}
