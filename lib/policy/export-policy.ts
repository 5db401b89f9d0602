import { stringify } from "yaml";
import type { DefinitionInput } from "@/lib/action-types/definition-input";
import { allOwners, nameAmong } from "@/lib/action-types/owners";
import { definitionOf, latestVersions, withOwner } from "@/lib/action-types/versions";
import type { RouteDefinition } from "@/lib/gate/route";
import { inputOf } from "@/lib/rules/plan";
import { definitionOfRoute, loadRoutebook } from "@/lib/rules/routebook";
import type { RuleInput } from "@/lib/rules/rule-input";
import { loadRules } from "@/lib/rules/rulebook";

/** The latest version of everything. Applying it changes nothing. */
export async function exportPolicy(): Promise<{
  actionTypes: DefinitionInput[];
  rules: RuleInput[];
  routes: RouteDefinition[];
}> {
  const [latest, rules, owners] = await Promise.all([latestVersions(), loadRules(), allOwners()]);
  const actionTypes = [...latest.values()].map((stored) =>
    withOwner(definitionOf(stored), nameAmong(owners, stored.ownerId)),
  );
  const routes = (await loadRoutebook()).routes.map(definitionOfRoute);
  return { actionTypes, rules: rules.map((rule) => inputOf(rule, owners)), routes };
}

export function asYaml(value: object): string {
  // Unfolded lines keep a change to one sentence on one line of a diff.
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });
}
