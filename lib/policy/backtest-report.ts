import type { z } from "zod";
import type { Mistake } from "@/lib/action-types/mistakes";
import { editingRoles } from "@/lib/action-types/owners";
import { listOf, type Effect } from "@/lib/gate/rule";
import type { DecisionKind } from "@/lib/gate/verdict";
import { namesOf } from "@/lib/people/names";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { findRows, type Row } from "@/lib/proposals/rows";
import { loadSetting } from "@/lib/rules/plan";
import { backtest, backtestDays, type Progress } from "./backtest";
import { emptyTally, type Cases, type Tally } from "./backtest-tally";
import { withPins } from "./pins";
import { checkDraft, workInput } from "./rule-draft";

export const backtestInput = workInput.extend({ days: backtestDays });

/** A past proposal, and what people made of it. */
export interface PastCase extends Row {
  decisions: { kind: DecisionKind; by: string }[];
}

export interface Report extends Pick<Tally, "considered" | "asked" | "unreadable" | "saved"> {
  effect: Effect;
  days: number;
  /** Whether a budget for the rule's whole life was left out of the replay. */
  ignoredBudget: boolean;
  /** Each has the latest of its cases, newest first. */
  conflicts: { count: number; cases: PastCase[] };
  nearConflicts: Report["conflicts"];
  decided: Report["conflicts"];
  /** Why a person would still have been asked, the commonest first. */
  held: [why: string, count: number][];
}

export type BacktestNews =
  { progress: Pick<Progress, "seen" | "total"> } | { report: Report } | { mistakes: Mistake[] };

/** Yields a draft's mistakes, or else its progress and then its report. */
export async function* backtestDraft(
  viewer: Viewer,
  { days, ...work }: z.output<typeof backtestInput>,
): AsyncGenerator<BacktestNews> {
  requireRole(viewer, ...editingRoles);
  const draft = await withPins(viewer, work.draft);
  const checked = checkDraft(viewer, { ...work, draft }, await loadSetting(runtime().db));
  if ("mistakes" in checked) {
    yield checked;
    return;
  }
  const { effect, budget: all } = checked.value;
  // The oldest proposals would spend a budget that never fills again, and hide all later ones.
  const budget = listOf(all).filter(({ per, each }) => per ?? each);
  const ignoredBudget = budget.length < listOf(all).length;
  // A pin would hide what people refused before the agent's last change of model or key.
  const replayed = { ...checked.value, budget, pin: undefined };
  let tally = emptyTally();
  for await (const { seen, total, ...soFar } of backtest(viewer, replayed, days)) {
    tally = soFar;
    yield { progress: { seen, total } };
  }
  const [conflicts, nearConflicts, decided] = await Promise.all([
    withCases(viewer, tally.conflicts),
    withCases(viewer, tally.nearConflicts),
    withCases(viewer, tally.decided),
  ]);
  const held = Object.entries(tally.held)
    .map(([message, count]): [string, number] => [message.replace(/^.*?, because /, ""), count])
    .sort(([, a], [, b]) => b - a);
  yield {
    report: { ...tally, effect, days, ignoredBudget, conflicts, nearConflicts, decided, held },
  };
}

async function withCases(viewer: Viewer, { count, ids }: Cases): Promise<Report["conflicts"]> {
  const [rows, decisions] = await Promise.all([
    findRows(viewer, { where: { id: { in: ids } }, orderBy: { id: "desc" } }),
    runtime().db.decision.findMany({
      where: { proposalId: { in: ids } },
      orderBy: { version: "asc" },
    }),
  ]);
  const names = await namesOf(decisions.map(({ personId }) => personId));
  const cases = rows.map((row) => ({
    ...row,
    decisions: decisions
      .filter(({ proposalId }) => proposalId === row.id)
      .map(({ kind, personId }) => ({ kind: kind as DecisionKind, by: names.get(personId) ?? "" })),
  }));
  return { count, cases };
}
