import { undescribed, type ActionType, type Definition } from "@/lib/gate/action-type";
import { drillType } from "@/lib/gate/drill";
import type { Transaction } from "@/lib/platform/audit";
import type { ActionType as Stored } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import type { DefinitionInput } from "./definition-input";
import { compileSchema } from "./params-schema";

export type StoredVersion = Stored;

export function definitionOf({ definition }: Pick<Stored, "definition">): Definition {
  return JSON.parse(definition) as Definition; // It was checked before it was stored.
}

/** A definition as a policy file has it. */
export function withOwner({ type, ...rest }: Definition, owner?: string): DefinitionInput {
  return { type, owner, ...rest };
}

// A version never changes, so it is compiled once.
const compiled = new Map<string, ActionType>();

export async function actionTypeOf({
  type,
  typeId: id,
}: {
  type: string;
  typeId: string | null;
}): Promise<ActionType> {
  if (id === null) return type === drillType.type ? drillType : undescribed(type);
  const known = compiled.get(id);
  if (known) return known;
  const stored = await runtime().db.actionType.findUniqueOrThrow({ where: { id } });
  const definition = definitionOf(stored);
  const actionType = {
    ...definition,
    id,
    version: stored.version,
    violation: compileSchema(definition.schema),
  };
  compiled.set(id, actionType);
  return actionType;
}

export function latestVersion(type: string): Promise<Stored | null> {
  return runtime().db.actionType.findFirst({ where: { type }, orderBy: { version: "desc" } });
}

/** The latest version of each of these types, or of every type, in the order of their names. */
export async function latestVersions(
  types?: string[],
  db: Transaction = runtime().db,
): Promise<Map<string, Stored>> {
  const latest = await db.actionType.findMany({
    where: types && { type: { in: types } },
    distinct: "type",
    orderBy: [{ type: "asc" }, { version: "desc" }],
  });
  return new Map(latest.map((stored) => [stored.type, stored]));
}
