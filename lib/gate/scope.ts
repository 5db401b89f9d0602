import type { Action, Facts } from "./action";

/** What paths in sentences and conditions start from: `params.amount`, `facts.paid`, `target.id`. */
export type Scope = Action & { facts: Facts };

export function scopeOf({ action, facts }: { action: Action; facts: Facts }): Scope {
  return { ...action, facts };
}
