import type { Action } from "./action";
import type { Content } from "./content";
import { scopeOf, type Scope } from "./scope";

interface Offered {
  content: Pick<Content, "request"> & Partial<Pick<Content, "offer">>;
}

/** The action as it now stands: as proposed, or as a reviewer narrowed it. */
export function offeredAction({ content: { request, offer } }: Offered): Action {
  return offer ? { ...request.action, params: offer.params } : request.action;
}

/** What was presented at redemption. */
export function executedScope(s: Offered & { content: Partial<Pick<Content, "executed">> }): Scope {
  return s.content.executed ? scopeOf(s.content.executed) : offeredScope(s);
}

export function offeredScope(s: Offered): Scope {
  return scopeOf({ action: offeredAction(s), facts: s.content.request.facts });
}

/** Every form of the action and its facts that an executor may have had. */
export function scopesOf(s: Parameters<typeof executedScope>[0]): Scope[] {
  return [offeredScope(s), executedScope(s)];
}
