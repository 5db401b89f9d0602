import { nameOf, type Definition } from "@/lib/gate/action-type";
import { hour, later } from "@/lib/gate/clocks";
import type { Condition } from "@/lib/gate/condition-words";
import { offeredScope } from "@/lib/gate/offer";
import { pinnedTo } from "@/lib/gate/pin";
import { pinOf } from "@/lib/gate/profile";
import type { Scope } from "@/lib/gate/scope";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { RuleInput } from "@/lib/rules/rule-input";

/** A way to widen a pinned draft: by leaving out these conditions. */
export interface Loosening {
  words: string;
  conditions: Condition[];
}

export interface Pinned {
  draft: RuleInput;
  loosenings: Loosening[];
}

const longestQuoted = 40;

/** "The next 10 like this, for an hour", where "this" is the action as a reviewer left it. */
export function pinnedDraft(s: Snapshot, type: Definition): Pinned {
  const { id, mode } = s.proposal;
  const scope = offeredScope(s);
  const match = pinnedTo(scope, type);
  const draft: RuleInput = {
    name: `like-${scope.type.slice(0, 60)}-${id.slice(-6)}`,
    effect: "allow",
    mode: mode === "live" ? undefined : mode,
    agent: s.agent.name,
    ...match,
    pin: pinOf(s.content.request),
    budget: { uses: 10 },
    expires: later(s.now, hour).toISOString(),
  };
  return { draft, loosenings: looseningsOf(match.when ?? [], scope, type) };
}

function looseningsOf(when: Condition[], { target }: Scope, type: Definition): Loosening[] {
  const currencies = Object.values(type.fields ?? {}).map(({ currency }) => currency);
  const exact = when.filter(
    ({ field, op }) =>
      (op === "eq" || op === "fingerprint") && !["target.type", ...currencies].includes(field),
  );
  // A parameter that repeats the target's id would hold the rule to that target.
  const isTarget = ({ field, value }: Condition): boolean =>
    field === "target.id" || (typeof value !== "object" && String(value) === target?.id);
  const names: Record<string, string | undefined> = {
    "target.id": target?.type,
    onBehalfOf: "person acted for",
  };
  return exact
    .filter((one) => one.field === "target.id" || !target || !isTarget(one))
    .map((one) => {
      const text = typeof one.value === "string" ? one.value : JSON.stringify(one.value);
      const only = one.op === "eq" && text && text.length <= longestQuoted ? text : "this one";
      return {
        words: `Any ${names[one.field] ?? nameOf(type, one.field)}, not only ${only}`,
        conditions: one.field === "target.id" ? exact.filter(isTarget) : [one],
      };
    });
}
