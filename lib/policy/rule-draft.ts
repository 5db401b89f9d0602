import { z } from "zod";
import { check, type Checked } from "@/lib/action-types/mistakes";
import type { Rule } from "@/lib/gate/rule";
import type { Viewer } from "@/lib/people/standing";
import { planRule, type RulePlan, type Setting } from "@/lib/rules/plan";
import { ruleInput } from "@/lib/rules/rule-input";
import { withPins } from "./pins";
import { saveRule } from "./save-rules";

/** What the editor sends. The draft is checked later, so that each mistake keeps its place. */
export const workInput = z.object({ draft: z.unknown(), basedOn: z.int().min(0) });
export type Work = z.output<typeof workInput>;

/** The rule that saving would give. */
export function checkDraft(viewer: Viewer, work: Work, setting: Setting): Checked<Rule> {
  const read = check(ruleInput, work.draft);
  if ("mistakes" in read) return read;
  const plan = planRule(viewer, { ...read.value, basedOn: work.basedOn }, setting);
  return "mistakes" in plan ? plan : { value: plan.value.rule };
}

export async function saveRuleDraft(
  viewer: Viewer,
  { draft, basedOn }: Work,
): Promise<Checked<Pick<RulePlan, "change"> & Pick<Rule, "name" | "version">>> {
  const read = check(ruleInput, await withPins(viewer, draft));
  const saved = "mistakes" in read ? read : await saveRule(viewer, { ...read.value, basedOn });
  if ("mistakes" in saved) return saved;
  const { change, rule } = saved.value;
  return { value: { change, name: rule.name, version: rule.version } };
}
