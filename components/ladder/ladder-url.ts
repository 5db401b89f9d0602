import type { RungName } from "@/lib/insights/ladder/rung";

export function ladderUrl(agent?: string, page = 1): string {
  const query = new URLSearchParams({
    ...(agent && { agent }),
    ...(page > 1 && { page: String(page) }),
  });
  return `/insights/ladder${query.size > 0 ? `?${query.toString()}` : ""}`;
}

export const rungUrl = ({ agent, type, environment }: RungName): string =>
  `/insights/ladder/rung?${new URLSearchParams({ agent, type, environment }).toString()}`;
