import type { Mode } from "./action";
import type { Impact } from "./action-type";
import { owns, type Standing } from "./authority";
import { later, secondsIn } from "./clocks";
import type { Condition } from "./condition-words";
import type { Severity } from "./incident-words";
import type { JsonObject } from "./json";

/** The strongest first. */
export const effects = ["deny", "ask", "allow"] as const;
export type Effect = (typeof effects)[number];

export type OneOrMore<Item> = Item | Item[];

export function listOf<Item>(given: OneOrMore<Item> | undefined): Item[] {
  return given === undefined ? [] : Array.isArray(given) ? given : [given];
}

/** Which proposals something is about. A key that is absent does not restrict. */
export interface Match {
  agent?: OneOrMore<string>;
  /** In these three, `*` stands for any run of characters. */
  type?: OneOrMore<string>;
  environment?: OneOrMore<string>;
  onBehalfOf?: OneOrMore<string>;
  impact?: OneOrMore<Impact>;
  tag?: OneOrMore<string>;
  /** All must hold. */
  when?: Condition[];
  /** None may hold. */
  unless?: Condition[];
}

/** At most so many `uses`, or a sum of `field` up to `limit`, or both. */
export interface Budget {
  field?: string;
  limit?: string | number;
  uses?: number;
  /** The rolling window. Without it, the rule's whole life. */
  per?: string;
  /** Each target has a budget of its own. */
  each?: "target";
}

/** Counted since the rule's last review. `incident` is the least severity that stops it. */
export interface StopCondition {
  failures?: number;
  unknown?: number;
  incident?: Severity;
}

/** An agent as it was when a rule was given to it: its `profile`, and the id of its key. */
export interface Pin {
  profile?: JsonObject;
  key?: string;
}

export interface RuleDefinition extends Match {
  name: string;
  effect: Effect;
  /** For whoever the rule refuses or asks: the agent, or the reviewer. */
  reason?: string;
  mode?: Mode;
  /** It does not allow an action that has any other parameter. */
  onlyParams?: string[];
  budget?: OneOrMore<Budget>;
  /** A person is asked above this many times the most that one has approved. */
  unusual?: { field: string; times: number };
  /** It allows only a caller that is one of these, and any severe incident in that work stops it. */
  pin?: OneOrMore<Pin>;
  /** One in so many of its uses is queued for a spot check. 0 is none. */
  spotCheckEvery?: number;
  reviewEvery?: string;
  /** A time with its zone, or a date, which means the start of that day in UTC. */
  expires?: string;
  stopAfter?: StopCondition;
  enabled?: boolean;
}

/** One version of a rule, and who answers for it now. */
export interface Rule extends RuleDefinition {
  id: string;
  version: number;
  ownerId: string | null;
  /** Its owner, or the members of its team, who are not disabled and may own a rule. */
  keepers: Standing[];
  /** An admin or the operator gave it to its owner, who then need not own its agents. */
  vouched: boolean;
  reviewedAt: Date;
}

/** What has gone wrong under a rule since its last review. */
export type Strikes = Record<"failures" | "unknown" | "incidents", number>;

export const noStrikes: Strikes = { failures: 0, unknown: 0, incidents: 0 };

export type Lapse = "disabled" | "expired" | "ownerless" | "stopped" | "overdue";

/** What one rule made of one proposal. `held` is an allow rule that matched and did not allow. */
export interface Finding {
  ruleId: string;
  name: string;
  version: number;
  says: Effect | "doubt" | "held";
  message: string;
  /** A figure that goes with it, such as what a budget has left. */
  detail?: string;
  /** Nothing but a budget held it. */
  overBudget?: boolean;
  /** The agent is not the one that it is pinned to. */
  unpinned?: boolean;
}

export const defaultSpotCheck = 20;
export const defaultReview = "30d";
export const defaultStop = { failures: 5, unknown: 3, incident: "minor" } satisfies StopCondition;

export function stopConditionOf({ stopAfter = {} }: RuleDefinition): Required<StopCondition> {
  const {
    failures = defaultStop.failures,
    unknown = defaultStop.unknown,
    incident = defaultStop.incident,
  } = stopAfter;
  return { failures, unknown, incident };
}

/** Whether the rule's owner still has a say over this agent. */
export function answersFor({ vouched, keepers }: Rule, agent: { owner: string }): boolean {
  return vouched || keepers.some((one) => one.roles.includes("admin") || owns(one, agent));
}

export function reviewDateOf({ reviewedAt, reviewEvery = defaultReview }: Rule): Date {
  return later(reviewedAt, secondsIn(reviewEvery) ?? 0);
}

export function stoppedBy(rule: RuleDefinition, strikes: Strikes): keyof Strikes | undefined {
  const { failures, unknown } = stopConditionOf(rule);
  if (strikes.incidents > 0) return "incidents";
  if (strikes.unknown >= unknown) return "unknown";
  return strikes.failures >= failures ? "failures" : undefined;
}

/** Why a rule is not in force. One that asks or denies needs no owner and no review to stay so. */
export function lapseOf(rule: Rule, strikes: Strikes, now: Date): Lapse | undefined {
  if (rule.enabled === false) return "disabled";
  if (rule.expires && Date.parse(rule.expires) <= now.getTime()) return "expired";
  if (rule.effect !== "allow") return undefined;
  if (rule.keepers.length === 0) return "ownerless";
  if (stoppedBy(rule, strikes)) return "stopped";
  return reviewDateOf(rule) <= now ? "overdue" : undefined;
}
