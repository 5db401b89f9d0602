import type { Role } from "@/lib/gate/authority";
import type { Viewer } from "@/lib/people/standing";

/** Both already see every person, rule, route and connector, and nothing here is content. */
export const overseeingRoles: Role[] = ["auditor", "admin"];

export const oversees = ({ roles }: Viewer): boolean =>
  roles.some((role) => overseeingRoles.includes(role));
