"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { editingRoles } from "@/lib/action-types/owners";
import { adviseOnRule } from "@/lib/policy/advise-rule";
import { saveRuleDraft, workInput } from "@/lib/policy/rule-draft";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { reviewRule } from "@/lib/rules/store";

const named = z.object({ name: z.string() });

export const adviseOnRuleAction = action({ role: editingRoles, input: workInput }, adviseOnRule);

export const saveRuleAction = action({ role: editingRoles, input: workInput }, saveRuleDraft);

export const setRuleEnabledAction = action(
  { role: editingRoles, input: named.extend({ enabled: z.boolean() }) },
  (viewer, { name, enabled }) => setRuleEnabled(viewer, name, enabled),
);

export const reviewRuleAction = action({ role: editingRoles, input: named }, (viewer, { name }) =>
  reviewRule(viewer, name),
);
