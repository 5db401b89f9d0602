import type { Filter } from "./filter";

/** The address of a filter, as in `historyUrl({ rule: id, outcome: "failed" })`. */
export function historyUrl(
  filter: Partial<Record<keyof Filter | "before" | "after" | "format", string>>,
  path = "/history",
): string {
  const query = new URLSearchParams(Object.entries(filter).filter(([, value]) => value));
  return query.size > 0 ? `${path}?${query.toString()}` : path;
}
