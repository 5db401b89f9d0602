import { isObject, type Json } from "./json";

export type Steps = readonly (string | number)[];

export function child(holder: unknown, step: string | number): Json | undefined {
  const holds = (isObject(holder) || Array.isArray(holder)) && Object.hasOwn(holder, step);
  return holds ? (holder as Record<string, Json>)[step] : undefined;
}

const splitPaths = new Map<string, Steps>();

/** Rules read the same few paths on every call, and splitting one costs more than following it. */
function stepsOf(path: string | Steps): Steps {
  if (typeof path !== "string") return path;
  const known = splitPaths.get(path);
  if (known) return known;
  if (splitPaths.size > 10_000) splitPaths.clear();
  const steps = path.split(".");
  splitPaths.set(path, steps);
  return steps;
}

/** The value at a dotted path such as `params.amount`. A list has `length`, and items from 0. */
export function valueAt(root: unknown, path: string | Steps): Json | undefined {
  return stepsOf(path).reduce<Json | undefined>(child, root as Json);
}

/** A copy with one existing value replaced or, for `undefined`, left out. */
export function withValueAt<Root>(root: Root, path: string | Steps, value: unknown): Root {
  const [step, ...rest] = stepsOf(path);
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

export const overlaps = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);
