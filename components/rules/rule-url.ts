/** Names go in the query, as they may hold slashes and dots. */
export const ruleUrl = (name: string) => `/rules/view?${new URLSearchParams({ name })}`;

export const editRuleUrl = (name: string) => `/rules/edit?${new URLSearchParams({ name })}`;

/** Opens a draft that is pinned to this proposal's action. */
export const ruleFromUrl = (proposalId: string) =>
  `/rules/edit?${new URLSearchParams({ from: proposalId })}`;
