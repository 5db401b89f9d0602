import { modes } from "./action";

import type { Truth } from "./condition";
import type { Connector } from "./connector";
import { outcomeOf, selects, testsOf, type Occasion, type Test } from "./match";
import { routebookOf, type Routebook } from "./route";
import { effects, lapseOf, noStrikes, type Rule } from "./rule";
import type { Scope } from "./scope";

/** A rule that is about this agent, type and environment. */
export interface Candidate {
  rule: Rule;
  tests: Test[];
}

/** A rule whose conditions hold or, with a `doubt`, might. */
export interface Matched {
  rule: Rule;
  doubt?: Test;
}

/** A set of rules, ready to be asked. Answers come as the rules rank: deny, ask, allow. */
export interface Rulebook {
  rules: Rule[];
  /** The routes that stand with them. */
  routebook: Routebook;
  connectorFor: (type: string, environment: string) => Connector | undefined;
  find: (id: string | null) => Rule | undefined;
  candidates: (occasion: Occasion, environment: string) => Candidate[];
  /** It leaves out rules that no longer ask or deny. Those that no longer allow are worth telling. */
  matches: (occasion: Occasion, scope: Scope) => Matched[];
}

const mostRemembered = 2000;

const byRank = (a: Rule, b: Rule): number =>
  effects.indexOf(a.effect) - effects.indexOf(b.effect) ||
  Number(a.enabled === false) - Number(b.enabled === false) ||
  modes.indexOf(a.mode ?? "live") - modes.indexOf(b.mode ?? "live") ||
  (a.name < b.name ? -1 : 1);

export function rulebookOf(
  unranked: Rule[],
  routebook = routebookOf([], []),
  connectors: Connector[] = [],
): Rulebook {
  const rules = unranked.toSorted(byRank);
  const byId = new Map<string | null, Rule>(rules.map((rule) => [rule.id, rule]));
  const remembered = new Map<string, Candidate[]>();

  function candidates({ agent, actionType: type }: Occasion, environment: string): Candidate[] {
    const key = `${agent.name} ${type.type} ${type.version} ${environment}`;
    const known = remembered.get(key);
    if (known) return known;
    const shared = new Map<string, Test>();
    const share = (test: Test): Test => shared.get(test.key) ?? (shared.set(test.key, test), test);
    const found = rules.flatMap((rule) => {
      const wary = rule.effect !== "allow";
      const selected = selects(rule, { agent: agent.name, type, environment }, wary);
      return selected ? { rule, tests: testsOf(rule, type, wary).map(share) } : [];
    });
    // Agents choose types and environments, so there may be no end to them.
    if (remembered.size >= mostRemembered) remembered.clear();
    remembered.set(key, found);
    return found;
  }

  function matches(occasion: Occasion, scope: Scope): Matched[] {
    const found: Matched[] = [];
    const known = new Map<Test, Truth>();
    for (const { rule, tests } of candidates(occasion, scope.environment)) {
      const outcome = outcomeOf(tests, scope, known);
      if (!outcome || (rule.effect !== "allow" && lapseOf(rule, noStrikes, occasion.now))) continue;
      found.push({ rule, doubt: outcome === true ? undefined : outcome });
    }
    return found;
  }

  const connectorFor = (type: string, environment: string): Connector | undefined =>
    connectors.find((one) => one.type === type && one.environment === environment);

  return { rules, routebook, connectorFor, find: (id) => byId.get(id), candidates, matches };
}
