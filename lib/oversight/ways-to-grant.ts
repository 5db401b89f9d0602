import { selects, testsOf, type Occasion } from "@/lib/gate/match";
import type { Reviewer, Route } from "@/lib/gate/route";
import { describeRoute } from "@/lib/gate/route-words";
import { requirementsOf } from "@/lib/gate/routing";
import { answersFor, reviewDateOf, type Rule } from "@/lib/gate/rule";
import { describePins, describeRule, describeStop } from "@/lib/gate/rule-words";
import type { Rulebook } from "@/lib/gate/rulebook";
import { denialAmong, objectionsAmong, whyRouted } from "@/lib/gate/ruling";
import { qualifies } from "@/lib/gate/seats";
import { leastProofUnder } from "@/lib/gate/step-up";

export interface Decider {
  name: string;
  email: string;
  /** What must happen before their approval counts. */
  provided: ("escalated" | "named" | "passkey")[];
}

/** `owner` is the agent's owner deciding, and `denial` a rule that leaves no way at all. */
export type Way =
  | { kind: "denial"; name: string; terms: string }
  | { kind: "owner"; name?: undefined; always: boolean; people: Decider[] }
  | {
      kind: "route";
      name: string;
      terms: string;
      always: boolean;
      approvals: number;
      people: Decider[];
    }
  | {
      kind: "rule";
      name: string;
      terms: string;
      owners: string[];
      stopsAfter: string;
      reviewBy: string;
      expires?: string;
    };

/** An agent's calls of one type in one environment, under the rules that are in force. */
export interface Calls extends Occasion {
  environment: string;
  rulebook: Rulebook;
}

/** Asks the gate what a proposal would need if this route alone, or none, matched it. */
function decidersUnder(calls: Calls, route?: Route, alongside: Route[] = []): Decider[] {
  const { now, actionType, environment, rulebook } = calls;
  const { reviewers, keyHolders } = rulebook.routebook;
  function counts(createdAt: Date, onBehalfOf?: string): (person: Reviewer) => boolean {
    const action = { type: actionType.type, environment, params: {}, onBehalfOf };
    const requirements = requirementsOf({
      ...{ ...calls, todaysType: actionType, approvers: [] },
      rulebook: { ...rulebook, routebook: { ...rulebook.routebook, matching: () => [] } },
      proposal: {
        createdAt,
        inherits: route ? [route.name] : [],
        assignments: [],
        audience: [],
        requirements: [],
      },
      content: { request: { action, facts: {}, modes: [] } },
    });
    return (person) => requirements.some((one) => qualifies(person, one));
  }
  const [atOnce, inTheEnd] = [counts(now), counts(new Date(0))];
  const takesPasskey = route && leastProofUnder([route, ...alongside]) === "passkey";
  return reviewers.flatMap((person): Decider | [] => {
    const { id, name, email } = person;
    const provided: Decider["provided"] = [];
    if (route?.actedFor && counts(now, email)(person)) provided.push("named");
    else if (!inTheEnd(person)) return [];
    else if (!atOnce(person)) provided.push("escalated");
    if (takesPasskey && !keyHolders.includes(id)) provided.push("passkey");
    return { name, email, provided };
  });
}

/**
 * Every way in which some such call could be granted. A condition depends on the call, so only a
 * rule or a route that has none closes another way.
 */
export function waysToGrant(calls: Calls): Way[] {
  const { agent, actionType: type, environment, rulebook } = calls;
  const candidates = rulebook.candidates(calls, environment);
  const certain = candidates.filter(({ tests }) => tests.length === 0);
  const inWords = (rule: Rule): Record<"name" | "terms", string> => ({
    name: rule.name,
    terms: describeRule(rule, type) + (rule.pin ? ` Pinned to: ${describePins(rule) ?? ""}.` : ""),
  });
  const denial = rulebook.find(denialAmong(certain)?.ruleId ?? null);
  if (denial) return [{ kind: "denial", ...inWords(denial) }];

  const routes = rulebook.routebook.routes.filter(
    (route) =>
      route.enabled !== false && selects(route, { agent: agent.name, type, environment }, true),
  );
  const always = routes.filter((route) => testsOf(route, type, true).length === 0);
  const ways = routes.map((route): Way => ({
    ...{ kind: "route", name: route.name, terms: describeRoute(route, type) },
    ...{ always: always.includes(route), approvals: route.approvals ?? 1 },
    people: decidersUnder(calls, route, always),
  }));
  if (always.length === 0)
    ways.push({ kind: "owner", always: routes.length === 0, people: decidersUnder(calls) });
  if (objectionsAmong(certain, calls).length > 0 || whyRouted(always)) return ways;

  const allowing = candidates.filter(
    ({ rule }) => rule.effect === "allow" && answersFor(rule, agent),
  );
  return ways.concat(
    allowing.map(({ rule }) => ({
      ...{ kind: "rule", ...inWords(rule), owners: rule.keepers.map(({ name }) => name) },
      ...{ stopsAfter: describeStop(rule), reviewBy: reviewDateOf(rule).toISOString() },
      expires: rule.expires && new Date(rule.expires).toISOString(),
    })),
  );
}
