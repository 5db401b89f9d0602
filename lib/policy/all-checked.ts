import type { Checked } from "@/lib/action-types/mistakes";

/** Every value, or else every mistake with its item's index at the start of its path. */
export function allChecked<Value>(items: Checked<Value>[]): Checked<Value[]> {
  const mistakes = items.flatMap((one, index) =>
    "mistakes" in one
      ? one.mistakes.map(({ path, message }) => ({ path: [index, ...path], message }))
      : [],
  );
  return mistakes.length > 0
    ? { mistakes }
    : { value: items.flatMap((one) => ("value" in one ? [one.value] : [])) };
}

/** The reverse, for a list of one. */
export function theOnly<Value>(checked: Checked<Value[]>): Checked<Value> {
  return "value" in checked
    ? { value: checked.value[0] as Value }
    : { mistakes: checked.mistakes.map(({ path, message }) => ({ path: path.slice(1), message })) };
}
