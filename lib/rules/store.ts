import { mayEdit, type Author } from "@/lib/action-types/owners";
import { noStrikes, type Rule } from "@/lib/gate/rule";
import {
  audited,
  databaseTime,
  takeTurn,
  type Recorder,
  type Transaction,
} from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { definitionIn } from "./plan";
import { loadRules } from "./rulebook";

export const unregressed = { regression: null, regressedBy: null };

/** Stores each of these as its rule's next version. */
export async function storeRules(
  tx: Transaction,
  record: Recorder,
  author: Author,
  rules: Rule[],
): Promise<void> {
  const createdAt = await databaseTime(tx);
  const heads = rules.map(({ id, name, version, reviewedAt }) => ({
    id,
    name,
    version,
    reviewedAt,
  }));
  const added = heads.filter(({ version }) => version === 1);
  if (added.length > 0) await tx.rule.createMany({ data: added });
  for (const { id, ...data } of heads.filter(({ version }) => version > 1)) {
    await tx.rule.update({ where: { id }, data });
  }
  // If the new version is not pinned to the agent as it now is either, its next call says so again.
  await tx.rule.updateMany({
    where: { id: { in: rules.map(({ id }) => id) }, regression: "profile" },
    data: unregressed,
  });
  await tx.ruleVersion.createMany({
    data: rules.map((rule) => ({
      ...{ ruleId: rule.id, version: rule.version, ownerId: rule.ownerId, vouched: rule.vouched },
      ...{ definition: JSON.stringify(definitionIn(rule)), authorId: author.id, createdAt },
    })),
  });
  for (const { id, version, effect, enabled = true } of rules) {
    await record("rule.saved", { ruleId: id, version, effect, enabled });
  }
}

async function ownRule(tx: Transaction, author: Author, name: string): Promise<Rule> {
  await takeTurn(tx);
  const rule = (await loadRules(tx)).find((one) => one.name === name);
  if (!rule) throw new Fault("not_found", `No rule is named ${name}. Check the list of rules.`);
  if (mayEdit(author, rule.ownerId)) return rule;
  throw new Fault("forbidden", `Only its owner or an admin can change the rule ${name}.`);
}

/** This makes a version, so that no grant from before a disabling is usable after it. */
export function storeEnabled(author: Author, name: string, enabled: boolean): Promise<Rule> {
  return audited(author, async (tx, record) => {
    const latest = await ownRule(tx, author, name);
    if ((latest.enabled ?? true) === enabled) return latest;
    const rule = { ...latest, version: latest.version + 1, enabled: enabled ? undefined : false };
    await storeRules(tx, record, author, [rule]);
    return rule;
  });
}

/** Its owner has looked at it: the review date moves on, and a rule that had stopped starts again. */
export function reviewRule(author: Author, name: string): Promise<void> {
  return audited(author, async (tx, record) => {
    const { id, version, effect, pin } = await ownRule(tx, author, name);
    if (effect !== "allow") throw new Fault("conflict", "Only a rule that allows needs reviews.");
    const { earnedAt, regression } = await tx.rule.findUniqueOrThrow({ where: { id } });
    if (earnedAt && pin && regression === "incident") {
      throw new Fault(
        "conflict",
        "This rule was earned, and a severe incident has undone that. Insights suggests it again once there is fresh evidence.",
      );
    }
    const reviewedAt = await databaseTime(tx);
    await tx.rule.update({ where: { id }, data: { reviewedAt, ...noStrikes, ...unregressed } });
    await record("rule.reviewed", { ruleId: id, version });
  });
}
