/** Names go in the query, as they may hold slashes and dots. */
export const ruleUrl = (name: string): string => `/rules/view?name=${encodeURIComponent(name)}`;

export const editRuleUrl = (name: string): string => `/rules/edit?name=${encodeURIComponent(name)}`;

/** Opens a draft that is pinned to this proposal's action. */
export const ruleFromUrl = (proposalId: string): string => `/rules/edit?from=${proposalId}`;
