import { hash } from "node:crypto";
import type { Action, Facts, Mode } from "./action";
import { without, type ActionType, type Definition } from "./action-type";
import { spelling } from "./identifiers";
import { canonical } from "./json";
import { keyOf, paramsKeyOf } from "./key";
import { valueAt } from "./path";

/** What a reviewer decides on. It detects change and proves nobody's identity. */
export function digestOf(
  agent: string,
  type: ActionType,
  offer: { action: Action; facts: Facts; mode: Mode },
): string {
  const { facts } = without(type, { facts: offer.facts }, "recheck", "label");
  const { action, mode } = offer;
  return hash("sha256", canonical({ agent, action, facts, mode, actionTypeVersion: type.version }));
}

/** What makes two proposals "the same thing", whichever agents made them. */
export function effectKeyOf(action: Action, { identity = [] }: Definition): string {
  const { type, environment, target, params } = action;
  const named = identity.toSorted().map((path) => [path, spelling(valueAt(action, path) ?? null)]);
  return keyOf(
    type,
    environment,
    target
      ? [target.type, spelling(target.id)]
      : named.length > 0
        ? { named }
        : paramsKeyOf(params),
  );
}

/** What a person's "less" holds back from rules: the effect, for reads too, whatever its labels. */
export function heldKeyOf(action: Action, type: Definition): string {
  return effectKeyOf(without(type, action, "label"), type);
}

export function targetKeyOf({ environment, target }: Action): string | null {
  return target ? keyOf(environment, target.type, spelling(target.id)) : null;
}

export function runKeyOf(agentId: string, runId: string): string {
  return keyOf(agentId, runId);
}
