import { selects, type Occasion } from "@/lib/gate/match";
import { whyUnpinned } from "@/lib/gate/profile";
import { answersFor, lapseOf, noStrikes, type Pin, type Strikes } from "@/lib/gate/rule";
import { describeLapse } from "@/lib/gate/rule-words";
import type { Rulebook } from "@/lib/gate/rulebook";

/** From the least to the most. */
export const levels = ["denied", "draft", "dry_run", "ask", "allowed"] as const;
export type Level = (typeof levels)[number];

export interface Place {
  level: Level;
  /** The rules that put it there. */
  rules: string[];
  /** What sends all of it to people, or denies it, whatever rule might allow it. */
  barrier?: { kind: "rule" | "route"; name: string };
  /** Allow rules that would put it higher, were they in force. */
  regressions: Regression[];
}

export interface Regression {
  rule: string;
  why: string;
  /** The proposal that showed it, where one did. */
  shownBy?: string;
}

type Head = Strikes & Record<"regression" | "regressedBy", string | null>;

/** A level is no setting: it is what the rules and routes say of this work, by this caller. */
export function placeOf(
  rulebook: Rulebook,
  occasion: Occasion,
  environment: string,
  caller: Pin | undefined,
  heads: Map<string, Head>,
): Place {
  const { now, agent, actionType: type } = occasion;
  const candidates = rulebook.candidates(occasion, environment);
  const objection = candidates.find(
    ({ rule, tests }) =>
      rule.effect !== "allow" &&
      tests.length === 0 &&
      !rule.unusual &&
      !lapseOf(rule, noStrikes, now),
  )?.rule;
  if (objection) {
    const { name, effect } = objection;
    const level = effect === "deny" ? "denied" : "ask";
    return { level, rules: [name], barrier: { kind: "rule", name }, regressions: [] };
  }
  const route = rulebook.routebook.routes.find(
    (one) =>
      one.enabled !== false &&
      !(one.allowRules ?? false) &&
      !(one.when?.length || one.unless?.length || one.onBehalfOf) &&
      selects(one, { agent: agent.name, type, environment }, true),
  );
  if (route)
    return {
      level: "ask",
      rules: [],
      barrier: { kind: "route", name: route.name },
      regressions: [],
    };

  const allowing = candidates.flatMap(({ rule }) => {
    const head = heads.get(rule.id);
    const struck = head ?? noStrikes;
    const lapse = lapseOf(rule, struck, now);
    const isRetired = lapse === "disabled" || lapse === "expired";
    if (rule.effect !== "allow" || isRetired || !answersFor(rule, agent)) return [];
    const isShown = lapse === (head?.regression === "incident" ? "stopped" : undefined);
    return {
      rule,
      shownBy: (isShown && head?.regressedBy) || undefined,
      why: lapse ? describeLapse(lapse, rule, struck) : caller && whyUnpinned(rule, caller),
    };
  });
  const inForce = allowing.filter(({ why }) => !why).map(({ rule }) => rule);
  const mode = inForce[0] && (inForce[0].mode ?? "live");
  return {
    level: mode === "live" ? "allowed" : (mode ?? "ask"),
    rules: inForce.filter((rule) => (rule.mode ?? "live") === mode).map(({ name }) => name),
    regressions: allowing.flatMap(({ rule, why, shownBy }) =>
      why ? { rule: rule.name, why, shownBy } : [],
    ),
  };
}
