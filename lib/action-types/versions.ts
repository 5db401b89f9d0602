import { undescribed, type ActionType, type Definition } from "@/lib/gate/action-type";
import type { ActionType as Stored } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { compileSchema } from "./params-schema";

export function definitionOf({ definition }: Pick<Stored, "definition">): Definition {
  return JSON.parse(definition) as Definition; // It was checked before it was stored.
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
  if (id === null) return undescribed(type);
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
