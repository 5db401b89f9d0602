import type { PrismaClient } from "./generated/client";

/** What is real, by model. The type is the one in lib/gate/drill.ts. */
const real: Partial<Record<string, object>> = {
  Person: { drill: false },
  Agent: { drill: false },
  Proposal: { type: { not: "countersign.drill" } },
};

const searches = /^(find|count|groupBy|aggregate|updateMany)/;

/**
 * A client whose searches never find a drill's reviewer, agent or proposals. So no list, count,
 * route or sign-in has to remember to leave them out. The gate's own SQL still sees them.
 */
export function withoutDrills(client: PrismaClient): PrismaClient {
  return client.$extends({
    query: {
      $allOperations({ model = "", operation, args, query }) {
        const only = real[model];
        if (!only || !searches.test(operation)) return query(args);
        const { where = {}, ...rest } = args as { where?: { AND?: object } };
        return query({ ...rest, where: { ...where, AND: [where.AND ?? [], only].flat() } });
      },
    },
  }) as unknown as PrismaClient; // It adds and removes nothing that Countersign calls.
}
