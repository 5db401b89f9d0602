import { isObject, type Json } from "./json";

export type Steps = readonly (string | number)[];

export function child(holder: unknown, step: string | number): Json | undefined {
  const holds = (isObject(holder) || Array.isArray(holder)) && Object.hasOwn(holder, step);
  return holds ? (holder as Record<string, Json>)[step] : undefined;
}

/** The value at a dotted path such as `params.amount`. A list has `length`, and items from 0. */
export function valueAt(root: unknown, path: string | Steps): Json | undefined {
  const steps = typeof path === "string" ? path.split(".") : path;
  return steps.reduce<Json | undefined>(child, root as Json);
}

/** A copy with one existing value replaced or, for `undefined`, left out. */
export function withValueAt<Root>(root: Root, path: string | Steps, value: unknown): Root {
  const [step, ...rest] = typeof path === "string" ? path.split(".") : path;
  if (step === undefined) return value as Root;
  const old = child(root, step);
  if (old === undefined) return root;
  const next = withValueAt<unknown>(old, rest, value);
  if (Array.isArray(root))
    return (step === "length" ? root : root.with(Number(step), next)) as Root;
  const { [step]: _, ...others } = root as Record<string, unknown>;
  return (next === undefined ? others : { ...root, [step]: next }) as Root;
}

/** Whether a path is, or lies inside, another. */
export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}
