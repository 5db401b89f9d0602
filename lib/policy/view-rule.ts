import { defaultReview, listOf, stopConditionOf, type Rule, type Strikes } from "@/lib/gate/rule";
import {
  describeDuration,
  describePin,
  describeSpotChecks,
  describeStop,
} from "@/lib/gate/rule-words";
import type { Viewer } from "@/lib/people/standing";
import type { Prisma } from "@/lib/platform/generated/client";
import { findRows, type Row } from "@/lib/proposals/rows";
import { countSpotChecks, type SpotCheckCounts } from "@/lib/proposals/spot-checks";
import { catalogueFor } from "@/lib/rules/catalogue";
import { healthOf } from "@/lib/rules/health";
import { keyHintsFor } from "./pins";
import { summarise, type RuleSummary } from "./rule-summary";
import { versionsOf, type RuleVersion } from "./rule-versions";

const mostUses = 20;

export interface RuleView extends RuleSummary {
  reason?: string;
  /** For a rule that allows. The counts run from its last review. */
  upkeep?: {
    reviewedAt: string;
    reviewEvery: string;
    stopsAfter: string;
    counts: { kind: keyof Strikes; count: number; most: number }[];
  };
  pins: string[];
  spotChecks?: SpotCheckCounts & { terms: string };
  /** Newest first, and only those that the viewer may read. */
  latestUses: Row[];
  versions: RuleVersion[];
}

/** Undefined if there is no such rule, or it is not this person's to see. */
export async function viewRule(viewer: Viewer, name: string): Promise<RuleView | undefined> {
  const catalogue = await catalogueFor(viewer);
  const [health] = await healthOf(catalogue.rules.filter((rule) => rule.name === name));
  if (!health) return undefined;
  const { rule, strikes } = health;
  const [summary] = await summarise(catalogue, [health]);
  const [latestUses, versions, hints, checked] = await Promise.all([
    summary?.uses ? latestUsesOf(viewer, rule) : [],
    versionsOf(rule, catalogue),
    rule.pin && keyHintsFor(viewer),
    rule.effect === "allow" ? countSpotChecks(rule.id) : undefined,
  ]);
  const upkeep = rule.effect === "allow" ? upkeepOf(rule, strikes) : undefined;
  const pins = listOf(rule.pin).map((pin) => describePin(pin, hints));
  const spotChecks = checked && { ...checked, terms: describeSpotChecks(rule) };
  return (
    summary && { ...summary, reason: rule.reason, upkeep, pins, spotChecks, latestUses, versions }
  );
}

function upkeepOf(rule: Rule, strikes: Strikes): RuleView["upkeep"] {
  const { failures, unknown } = stopConditionOf(rule);
  const limits = [
    ["failures", failures],
    ["unknown", unknown],
    ["incidents", 1],
  ] as const;
  return {
    reviewedAt: rule.reviewedAt.toISOString(),
    reviewEvery: describeDuration(rule.reviewEvery ?? defaultReview),
    stopsAfter: describeStop(rule),
    counts: limits.map(([kind, most]) => ({ kind, most, count: strikes[kind] })),
  };
}

/** A denial is not in its proposal's row, but in an event. */
function latestUsesOf(viewer: Viewer, { id, effect }: Rule): Promise<Row[]> {
  const denied: Prisma.ProposalWhereInput = {
    status: { in: ["denied", "revoked"] },
    events: { some: { data: { path: ["ruleId"], equals: id } } },
  };
  return findRows(viewer, {
    where: effect === "deny" ? denied : { ruleId: id },
    orderBy: { id: "desc" },
    take: mostUses,
  });
}
