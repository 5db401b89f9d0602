import type { Definition } from "@/lib/gate/action-type";
import { without } from "@/lib/gate/action-type";
import { destinationsOf } from "@/lib/gate/approved-values";
import { isObject, type Json } from "@/lib/gate/json";
import { keyOf } from "@/lib/gate/key";
import { isPlain, plainKey } from "@/lib/gate/pin";
import { scopeOf } from "@/lib/gate/scope";
import { touchesSecret } from "@/lib/gate/secrets";
import { contentOf } from "@/lib/proposals/contents";
import type { Run } from "./evidence";

const atOnce = 25;
const [deepest, mostKeys] = [3, 30];

/** A field as far as a rule could name it: a plain value, a list's length, or nothing of it. */
export type Seen = { value: Json } | { length: number } | { opaque: string };

/** A past call, cut down to what bounds and drift are made from. */
export interface Call {
  at: Date;
  /** By path. */
  fields: Map<string, Seen>;
  /** Hashed. */
  destinations: string[];
}

function* fieldsIn(type: Definition, path: string, value: Json): Generator<[string, Seen]> {
  const keys = isObject(value) ? Object.keys(value) : [];
  const depth = path.split(".").length;
  const opens = depth === 1 || (depth <= deepest && keys.length > 0 && keys.length <= mostKeys);
  if (isObject(value) && opens && !type.fields?.[path]?.secret) {
    for (const [key, inner] of Object.entries(value).slice(0, mostKeys))
      if (plainKey.test(key)) yield* fieldsIn(type, `${path}.${key}`, inner);
  } else if (touchesSecret(type, path)) yield [path, { opaque: "secret" }];
  else if (Array.isArray(value)) yield [path, { length: value.length }];
  else yield [path, isPlain(value, type.fields?.[path]) ? { value } : { opaque: keyOf(value) }];
}

/** A few at a time, since each request may be large. The caller has checked access. */
export async function callsOf(runs: Run[], agentId: string, type: Definition): Promise<Call[]> {
  const calls: Call[] = [];
  for (let start = 0; start < runs.length; start += atOnce) {
    const some = runs.slice(start, start + atOnce);
    const requests = await contentOf(
      "request",
      some.map(({ id }) => id),
    );
    for (const { id, at } of some) {
      const request = requests.get(id);
      if (!request) continue;
      const scope = without(type, scopeOf(request), "label");
      const { params, facts, target = {} } = scope;
      const fields = Object.entries<Json>({ params, facts, target }).flatMap(([root, value]) => [
        ...fieldsIn(type, root, value),
      ]);
      const destinations = destinationsOf(agentId, type, scope).map(({ key }) => key);
      calls.push({ at, fields: new Map(fields), destinations });
    }
  }
  return calls;
}

export function valueIn({ fields }: Call, path: string): Json | undefined {
  const seen = fields.get(path);
  return seen && "value" in seen ? seen.value : undefined;
}

/** The calls in which this amount has the currency that it has most often. */
export function inUsualCurrency(calls: Call[], type: Definition, path: string): Call[] {
  const { currency = "" } = type.fields?.[path] ?? {};
  const groups = new Map<Json | undefined, Call[]>();
  for (const call of calls) {
    const code = valueIn(call, currency);
    groups.set(code, [...(groups.get(code) ?? []), call]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

/** The value that this share of them does not exceed. */
export function quantile<Value>(
  values: Value[],
  share: number,
  order: (a: Value, b: Value) => number,
): Value | undefined {
  return values.toSorted(order)[Math.ceil(values.length * share) - 1];
}
