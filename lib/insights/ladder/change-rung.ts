import { z } from "zod";
import { owns } from "@/lib/gate/authority";
import { canonical } from "@/lib/gate/json";
import { noStrikes } from "@/lib/gate/rule";
import { updateSummaries } from "@/lib/history/summaries";
import type { Viewer } from "@/lib/people/standing";
import { audited, databaseTime, type Transaction } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Prisma } from "@/lib/platform/generated/client";
import { parse } from "@/lib/platform/parse";
import { theOnly } from "@/lib/policy/all-checked";
import { workInput } from "@/lib/policy/rule-draft";
import { applyToUnused, reviseRules } from "@/lib/policy/save-rules";
import { note } from "@/lib/proposals/decide";
import { ruleInput, type RuleInput } from "@/lib/rules/rule-input";
import { unregressed } from "@/lib/rules/store";
import type { RungKey } from "./past";
import { openRung, rungInput, workNamed, type RungName } from "./rung";
import { thresholdsInput } from "./thresholds";

async function ownRung(viewer: Viewer, name: RungName): Promise<RungKey> {
  const { agent, ...key } = await workNamed(viewer, name);
  if (!owns(viewer, agent)) throw new Fault("forbidden", "Only the agent's owner can do this.");
  return key;
}

async function store(
  tx: Transaction,
  key: RungKey,
  data: Omit<Prisma.RungCreateManyInput, keyof RungKey>,
): Promise<void> {
  const where = { agentId_type_environment: key };
  await tx.rung.upsert({ where, create: { ...key, ...data }, update: data });
}

export const thresholdsChange = rungInput.extend({ thresholds: thresholdsInput });

export async function setThresholds(
  viewer: Viewer,
  { thresholds: after, ...name }: z.output<typeof thresholdsChange>,
): Promise<void> {
  const key = await ownRung(viewer, name);
  await audited(viewer, async (tx, record) => {
    const stored = await tx.rung.findFirst({ where: key });
    await store(tx, key, { thresholds: after });
    const before = thresholdsInput.parse(stored?.thresholds ?? {});
    await record("thresholds.set", { ...key, before, after });
  });
}

export const rollbackInput = rungInput.extend({
  note: note.pipe(z.string().regex(/^[^\0]+$/, "Say how you undid it")),
});

export async function recordRollback(
  viewer: Viewer,
  { note, ...name }: z.output<typeof rollbackInput>,
): Promise<void> {
  const key = await ownRung(viewer, name);
  await audited(viewer, async (tx, record) => {
    const rollbackTestedAt = await databaseTime(tx);
    await store(tx, key, { rollbackTestedAt, rollbackTestedBy: viewer.id, rollbackNote: note });
    await record("rollback.tested", { ...key });
  });
}

export const acceptanceInput = rungInput.extend(workInput.shape);

/**
 * Saves the suggestion that was on screen, whose limits later runs may since have moved. It must
 * still be earned, and by the same profile. Gives the rule's name.
 */
export async function acceptSuggestion(
  viewer: Viewer,
  { draft: given, basedOn, ...name }: z.output<typeof acceptanceInput>,
): Promise<string> {
  await ownRung(viewer, name);
  const draft = parse(ruleInput, given);
  await updateSummaries();
  const today = (await openRung(viewer, name)).suggestion?.draft;
  const subjectOf = ({ name, effect, agent, type, environment, pin }: RuleInput): string =>
    canonical({ name, effect, agent, type, environment, pin });
  if (!today || subjectOf(today) !== subjectOf(draft))
    throw new Fault("conflict", "This is not suggested any more. Reload the page to see why.");

  const rule = await audited(viewer, async (tx, record) => {
    const saved = theOnly(await reviseRules(tx, record, viewer, [{ ...draft, basedOn }]));
    if ("mistakes" in saved)
      throw new Fault("conflict", saved.mistakes.map(({ message }) => message).join(" "));
    const { id, version } = saved.value.rule;
    const now = await databaseTime(tx);
    await tx.rule.update({
      where: { id },
      data: { earnedAt: now, reviewedAt: now, ...unregressed, ...noStrikes },
    });
    await record("rule.earned", { ruleId: id, version });
    return saved.value.rule;
  });
  await applyToUnused([rule]);
  return rule.name;
}
