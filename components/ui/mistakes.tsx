import type { ReactNode } from "react";
import type { Mistake } from "@/lib/action-types/mistakes";
import type { Steps } from "@/lib/gate/path";

/** One part of a form: its value, the mistakes within it, and where a change goes. */
export interface Editing<Value> {
  value: Value;
  mistakes: Mistake[];
  onChange: (value: Value) => void;
}

/** The mistakes at or below a place, with their paths starting from there. */
export function within(mistakes: Mistake[], ...place: Steps): Mistake[] {
  return mistakes
    .filter(({ path }) => place.every((step, depth) => path[depth] === step))
    .map(({ path, message }) => ({ path: path.slice(place.length), message }));
}

/** The mistakes in a thing as a whole, and in this one key of it. */
export function wholeOr(mistakes: Mistake[], key: string): Mistake[] {
  return mistakes.filter(({ path }) => path.length === 0 || path[0] === key);
}

/** Props for a control, which put its first mistake in the place of its hint. */
export function noted(
  [mistake]: Mistake[],
  hint?: ReactNode,
): { hint: ReactNode; "aria-invalid"?: true } {
  if (!mistake) return { hint };
  return {
    hint: <span className="font-medium wrap-anywhere text-bad">{mistake.message}</span>,
    "aria-invalid": true,
  };
}
