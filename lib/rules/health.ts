import type { AgentStanding } from "@/lib/gate/authority";
import { day, later, secondsIn } from "@/lib/gate/clocks";
import {
  answersFor,
  defaultReview,
  lapseOf,
  noStrikes,
  reviewDateOf,
  type Lapse,
  type Rule,
  type Strikes,
} from "@/lib/gate/rule";
import { databaseTime } from "@/lib/platform/audit";
import type { Rule as Head } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { reaches } from "./catalogue";

type Regressed = Partial<Pick<Head, "regression" | "regressedBy">>;

/** A rule that is `due` still allows, but not for long unless it is reviewed. */
export type State = Lapse | "due" | "live";

export interface Health extends Regressed {
  rule: Rule;
  strikes: Strikes;
  state: State;
  /** Agents for which it allows nothing, because its owner does not own them any more. */
  lostAgents: string[];
  group: "attention" | "inForce" | "retired";
}

const warningSeconds = 3 * day;
const justExpiredSeconds = 7 * day;

/** The most pressing first. */
const urgency: State[] = ["stopped", "overdue", "ownerless", "due", "expired", "live", "disabled"];

const expiryOf = ({ expires }: Rule): number => (expires ? Date.parse(expires) : Infinity);

function isDue(rule: Rule, now: Date): boolean {
  const review = reviewDateOf(rule);
  // A rule that is reviewed daily would otherwise be due for ever.
  const warning = Math.min(warningSeconds, (secondsIn(rule.reviewEvery ?? defaultReview) ?? 0) / 2);
  return (
    rule.effect === "allow" && review <= later(now, warning) && review.getTime() < expiryOf(rule)
  );
}

type Owned = Pick<AgentStanding, "name" | "owner">;

export function lostAgentsOf(rule: Rule, agents: Owned[]): string[] {
  if (rule.effect !== "allow") return [];
  return agents
    .filter((agent) => reaches(rule, agent.name) && !answersFor(rule, agent))
    .map(({ name }) => name);
}

function healthAt(now: Date, rule: Rule, head: Strikes & Regressed, agents: Owned[]): Health {
  const { regression, regressedBy, ...strikes } = head;
  const regressed: Regressed = rule.pin && regression ? { regression, regressedBy } : {};
  const lapse = lapseOf(rule, strikes, now);
  const state = lapse ?? (isDue(rule, now) ? "due" : "live");
  const lostAgents = lapse ? [] : lostAgentsOf(rule, agents);
  // A rule that was only ever meant for an hour is no news an hour after its end.
  const term = (expiryOf(rule) - rule.reviewedAt.getTime()) / 1000;
  const newsSeconds = Math.max(0, Math.min(justExpiredSeconds, term));
  const isRetired = state === "disabled" || expiryOf(rule) < later(now, -newsSeconds).getTime();
  const isWell = state === "live" && lostAgents.length === 0 && !regressed.regression;
  const group = isRetired ? "retired" : isWell ? "inForce" : "attention";
  return { rule, strikes, state, lostAgents, group, ...regressed };
}

/** How each of these rules stands by the database's clock, the most pressing first. */
export async function healthOf(rules: Rule[]): Promise<Health[]> {
  if (rules.length === 0) return [];
  const some = { gt: 0 };
  const [now, struck, rows] = await Promise.all([
    databaseTime(),
    runtime().db.rule.findMany({
      where: {
        OR: [
          { failures: some },
          { unknown: some },
          { incidents: some },
          { regression: { not: null } },
        ],
      },
      select: {
        id: true,
        failures: true,
        unknown: true,
        incidents: true,
        regression: true,
        regressedBy: true,
      },
    }),
    runtime().db.agent.findMany({
      select: { name: true, ownerPersonId: true, ownerTeamId: true },
      orderBy: { name: "asc" },
    }),
  ]);
  const agents = rows.map((row) => ({ ...row, owner: row.ownerPersonId ?? row.ownerTeamId ?? "" }));
  const heads = new Map(struck.map(({ id, ...head }) => [id, head]));
  return rules
    .map((rule) => healthAt(now, rule, heads.get(rule.id) ?? noStrikes, agents))
    .sort((a, b) => urgency.indexOf(a.state) - urgency.indexOf(b.state));
}
