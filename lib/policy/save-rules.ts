import type { Checked } from "@/lib/action-types/mistakes";
import type { Author } from "@/lib/action-types/owners";
import { listOf, type Rule } from "@/lib/gate/rule";
import { audited, takeTurn, type Recorder, type Transaction } from "@/lib/platform/audit";
import { catchUpUnused } from "@/lib/proposals/catch-up-overdue";
import { loadSetting, planRule, type RulePlan, type RuleRevision } from "@/lib/rules/plan";
import { recountShares } from "@/lib/rules/recount";
import { storeEnabled, storeRules } from "@/lib/rules/store";
import { allChecked, theOnly } from "./all-checked";

/** Stores all that differ, or none. A mistake's path starts with its revision's index. */
export async function reviseRules(
  tx: Transaction,
  record: Recorder,
  author: Author,
  revisions: RuleRevision[],
): Promise<Checked<RulePlan[]>> {
  await takeTurn(tx);
  const setting = await loadSetting(tx);
  const checked = allChecked(revisions.map((revision) => planRule(author, revision, setting)));
  if ("mistakes" in checked) return checked;
  const plans = checked.value;
  await storeRules(tx, record, author, changedBy(plans));
  for (const { before, rule } of plans) await recountShares(tx, before, rule, setting.types);
  return { value: plans };
}

export const changedBy = (plans: RulePlan[]): Rule[] =>
  plans.filter(({ change }) => change !== "unchanged").map(({ rule }) => rule);

/** The rules hold already. This clears inboxes and wakes the agents that wait. */
export async function applyToUnused(changed: Rule[]): Promise<void> {
  if (changed.length === 0) return;
  const denials = changed.filter(({ effect, enabled }) => effect === "deny" && enabled !== false);
  const names = denials.flatMap(({ agent }) => listOf(agent));
  const denied = denials.every(({ agent }) => agent)
    ? { agent: { name: { in: names } } }
    : { status: { not: "executing" as const } };
  await catchUpUnused({ OR: [{ ruleId: { not: null } }, denied] });
}

export async function saveRule(author: Author, revision: RuleRevision): Promise<Checked<RulePlan>> {
  const saved = theOnly(
    await audited(author, (tx, record) => reviseRules(tx, record, author, [revision])),
  );
  if ("value" in saved) await applyToUnused(changedBy([saved.value]));
  return saved;
}

export async function setRuleEnabled(
  author: Author,
  name: string,
  enabled: boolean,
): Promise<void> {
  await applyToUnused([await storeEnabled(author, name, enabled)]);
}
