import type { RungName } from "@/lib/insights/ladder/rung";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import { rungUrl } from "../ladder/ladder-url";

/** Names go in the query, as they may hold slashes and dots. */
export const ruleUrl = (name: string): string => `/rules/view?name=${encodeURIComponent(name)}`;

export const editRuleUrl = (name: string): string => `/rules/edit?name=${encodeURIComponent(name)}`;

/** Opens a draft that is pinned to this proposal's action. */
export const ruleFromUrl = (proposalId: string): string => `/rules/edit?from=${proposalId}`;

/** Opens a draft that denies this work. */
export const denyRuleUrl = ({ agent, type, environment }: RungName): string =>
  `/rules/edit?${new URLSearchParams({ agent, type, environment }).toString()}`;

/** Where a regressed rule is earned again, if it was earned and the viewer may look there. */
export function rungOf(regression: RuleSummary["regression"]): string | undefined {
  return regression?.mayOpenRung ? regression.proposal && rungUrl(regression.proposal) : undefined;
}
