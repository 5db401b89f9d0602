import { z } from "zod";
import type { Definition } from "@/lib/gate/action-type";
import { evaluate } from "@/lib/gate/condition";
import { testsOf } from "@/lib/gate/match";
import { offeredScope } from "@/lib/gate/offer";
import { pinOf, whyUnpinned } from "@/lib/gate/profile";
import { describeRoute } from "@/lib/gate/route-words";
import {
  lapseOf,
  noStrikes,
  type Effect,
  type Finding,
  type Pin,
  type Rule,
} from "@/lib/gate/rule";
import { describePins } from "@/lib/gate/rule-words";
import { rulebookOf, type Candidate } from "@/lib/gate/rulebook";
import { scopeOf, type Scope } from "@/lib/gate/scope";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "@/lib/proposals/contents";
import { openProposal } from "@/lib/proposals/open";
import { findRows, type NamedRule, type Row } from "@/lib/proposals/rows";
import { storedRoute } from "@/lib/rules/routebook";
import { loadRules } from "@/lib/rules/rulebook";
import { checkerOf, type Check, type Checker } from "./checks";
import { erasuresOf, type Erasures } from "./erasures";
import { keeperOfSecrets } from "./packet";
import { timelineOf, type Moment } from "./timeline";

/** Of the rules that applied, and of the near misses, only so many each are told in full. */
const mostTold = 50;

/** One rule, held against one action. */
export interface Account extends NamedRule {
  effect: Effect;
  checks: Check[];
  finding?: Finding;
  /** Why it was not in force. */
  lapse?: "disabled" | "expired";
}

export interface Accounts {
  told: Account[];
  count: number;
}

/** What ended it, other than a person, the clock, or the rules that it met on arrival. */
export type Ending =
  | { cause: "later_rule"; rule: Account }
  | { cause: "withdrawal"; message: string }
  | { cause: "block"; rejected?: Row };

export interface RouteAccount extends NamedRule {
  sentence: string;
  checks: Check[];
}

export interface Why {
  erasures: Erasures;
  ending?: Ending;
  /** The action type's `requires`. */
  required: Check[];
  routes: RouteAccount[];
  /** The decisive one first. */
  applied: Accounts;
  /** The nearest first. */
  missed: Accounts;
}

export const whyInput = z.object({ id: z.string() });

/** The rules as they were when this was proposed, whatever has become of them since. */
export async function explain(
  viewer: Viewer,
  { id }: z.output<typeof whyInput>,
): Promise<Why | Pick<Why, "erasures">> {
  const s = await openProposal(viewer, id);
  const timeline = await timelineOf(s);
  const erasures = erasuresOf(s, timeline, ["state", "evidence"]);
  if (s.erased) return { erasures };
  const { proposal, content } = s;
  const type = await keeperOfSecrets(s);
  const [candidates, findings, ending] = await Promise.all([
    candidatesAt(s, proposal.createdAt),
    contentOf("findings", [proposal.id]).then((found) => found.get(proposal.id) ?? []),
    endingOf(viewer, s, type, timeline),
  ]);
  const check = checkerOf(type, scopeOf(content.request));
  const accounts = candidates.map((candidate) => {
    const account = accountOf(candidate, check, proposal.createdAt);
    return {
      ...account,
      checks: [...account.checks, ...pinChecks(candidate.rule, pinOf(content.request))],
      finding: findings.find(({ ruleId }) => ruleId === candidate.rule.id),
    };
  });

  const rank = ({ finding }: Account): number =>
    finding ? findings.indexOf(finding) : findings.length;
  const failures = ({ checks }: Account): number =>
    checks.filter(({ passed }) => passed === false).length;
  const distance = (one: Account): number => failures(one) + (one.lapse ? 1000 : 0);
  const applies = (one: Account): boolean => Boolean(one.finding) || distance(one) === 0;
  const requires = (type.requires ?? []).map((condition) => ({
    condition,
    excluded: false,
    truthIn: (scope: Scope) => evaluate(condition, scope),
  }));
  return {
    erasures,
    ending,
    required: check(requires),
    routes: await routesBehind(s, type, check),
    applied: firstBy(rank, accounts.filter(applies)),
    missed: firstBy(
      distance,
      accounts.filter((one) => !applies(one)),
    ),
  };
}

/** The routes that it was last under, as they read then. */
async function routesBehind(
  s: Snapshot,
  type: Definition,
  check: Checker,
): Promise<RouteAccount[]> {
  const { requirements, redeemedAt, endedAt } = s.proposal;
  const versions = await runtime().db.routeVersion.findMany({
    where: {
      name: { in: requirements.flatMap(({ route }) => route ?? []) },
      createdAt: { lte: redeemedAt ?? endedAt ?? undefined },
    },
    distinct: "name",
    orderBy: [{ name: "asc" }, { version: "desc" }],
  });
  return versions.map(({ name, version, definition }) => {
    const route = storedRoute({ definition });
    const checks = check(testsOf(route, s.actionType, true), route);
    return { name, version, checks, sentence: describeRoute(route, type) };
  });
}

function firstBy(order: (one: Account) => number, accounts: Account[]): Accounts {
  const told = accounts.toSorted((a, b) => order(a) - order(b)).slice(0, mostTold);
  return { told, count: accounts.length };
}

async function candidatesAt(s: Snapshot, time: Date): Promise<Candidate[]> {
  return rulebookOf(await loadRules(undefined, time)).candidates(s, s.proposal.environment);
}

function accountOf({ rule, tests }: Candidate, check: Checker, time: Date): Account {
  const { name, version, effect } = rule;
  // Its owners, reviews and strikes are known only as they are today. Findings tell of those.
  const lapse = lapseOf(rule, noStrikes, time);
  return {
    ...{ name, version, effect, checks: check(tests, rule) },
    lapse: lapse === "disabled" || lapse === "expired" ? lapse : undefined,
  };
}

function pinChecks(rule: Rule, caller: Pin): Check[] {
  if (!rule.pin) return [];
  const text = `the agent is as pinned: ${describePins(rule) ?? ""}`;
  const passed = whyUnpinned(rule, caller) === undefined;
  return [{ text, passed, excluded: false, readings: [{ json: JSON.stringify(caller) }] }];
}

async function endingOf(
  viewer: Viewer,
  s: Snapshot,
  type: Definition,
  timeline: Moment[],
): Promise<Ending | undefined> {
  const { endedAt, createdAt } = s.proposal;
  const { feedback } = s.content;
  if (!endedAt || !feedback) return undefined;
  if (feedback.code === "rule_withdrawn") return { cause: "withdrawal", message: feedback.message };
  const moment = timeline.find(({ code }) => code === feedback.code);
  if (moment?.blockedBy) {
    const [rejected] = await findRows(viewer, { where: { id: moment.blockedBy } });
    return { cause: "block", rejected };
  }
  if (!moment?.rule || endedAt <= createdAt) return undefined;
  const later = (await candidatesAt(s, endedAt)).find(
    ({ rule }) => rule.name === moment.rule?.name,
  );
  const check = checkerOf(type, offeredScope(s));
  return later && { cause: "later_rule", rule: accountOf(later, check, endedAt) };
}
