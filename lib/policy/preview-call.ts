import { compileSchema } from "@/lib/action-types/params-schema";
import { actionTypeOf, definitionOf, latestVersion } from "@/lib/action-types/versions";
import type { Definition } from "@/lib/gate/action-type";
import type { Standing } from "@/lib/gate/authority";
import { isObject, type Json } from "@/lib/gate/json";
import { scopeOf } from "@/lib/gate/scope";
import { secretsIn, withoutSecrets } from "@/lib/gate/secrets";
import { callsSeen, type Call, type SeenCall } from "./calls-seen";
import { sampleCall } from "./sample-call";

export interface PreviewCall {
  call: Call;
  /** Absent for a made-up call. */
  source?: Pick<SeenCall, "id" | "agent" | "at">;
  /** Versions whose secrets stay secret, whatever the draft says. */
  alsoSecret: Definition[];
  /** Why the draft's schema would refuse the real call. */
  violation?: string;
  /** The call's fields, for the form to suggest. */
  paths: string[];
}

/** What to show a draft on: the latest call that this person may read, or else a sample. */
export async function previewCall(person: Standing, draft: Definition): Promise<PreviewCall> {
  const [seen] = await callsSeen(person, draft.type, 1);
  if (!seen) {
    const call = sampleCall(draft);
    return { call, alsoSecret: [], paths: pathsOf(call) };
  }
  const { id, agent, at, typeId } = seen;
  const [own, latest] = await Promise.all([
    actionTypeOf({ type: draft.type, typeId }),
    latestVersion(draft.type),
  ]);
  const alsoSecret = latest ? [own, definitionOf(latest)] : [own];
  // Masked before the draft meets it, since a condition or a pattern could spell a secret out.
  const scope = scopeOf(seen);
  const { facts, ...action } = alsoSecret.reduce((rest, type) => withoutSecrets(type, rest), scope);
  const isWhole = alsoSecret.every((type) => secretsIn(type, scope).length === 0);
  return {
    call: { action, facts },
    source: { id, agent, at },
    alsoSecret,
    violation: isWhole ? compileSchema(draft.schema)(action.params) : undefined,
    paths: pathsOf({ action, facts }),
  };
}

function pathsOf({ action, facts }: Call): string[] {
  const below = (path: string, value: Json, depth: number): string[] =>
    isObject(value) && depth > 0
      ? Object.entries(value)
          .slice(0, 50)
          .flatMap(([key, inner]) => [
            `${path}.${key}`,
            ...below(`${path}.${key}`, inner, depth - 1),
          ])
      : [];
  return [...below("params", action.params, 2), ...below("facts", facts, 2)];
}
