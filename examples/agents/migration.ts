import {
  batch,
  failedRows,
  type Countersign,
  type GuardedTool,
  type Item,
  type Profile,
} from "@countersign/sdk";
import { ShopRefusal, type ShopClient } from "../shop/client";
import { pursue, type Agent } from "./pursue";

interface Row {
  id: string;
  points: number;
  credit: string;
}

export interface Migration {
  rows: Row[];
}

export const analyst = {
  model: "sample-analyst-1",
  tools: ["read_rows", "convert_rows"],
} satisfies Profile;

export function migrationTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Migration, unknown> {
  async function convert({ id, points, credit }: Row): Promise<Item> {
    const change = { id, before: { points, credit: "0.00" }, after: { points: 0, credit } };
    try {
      await shop.update("customers", [change]);
      return { id, status: "succeeded" };
    } catch (error) {
      if (!(error instanceof ShopRefusal)) return { id, status: "unknown" };
      return { id, status: "failed", result: { error: error.message } };
    }
  }

  return countersign.guard("data.migrate", {
    environment: "staging",
    target: () => ({ type: "table", id: "customers" }),
    profile: () => analyst,
    facts: async ({ rows }: Migration) => {
      const customers = await shop.records("customers");
      const outdated = rows.filter(({ id, points }) => customers.get(id)?.points !== points);
      return { outdatedRows: outdated.length };
    },
    run: async ({ rows }) => {
      const items: Item[] = [];
      for (const row of rows) items.push(await convert(row));
      return batch(items);
    },
    dryRun: ({ rows }) => {
      const points = rows.reduce((sum, row) => sum + row.points, 0);
      const text = `Would convert ${points} points in ${rows.length} rows.`;
      return shop.append("dryRuns", { about: "customers", text });
    },
  });
}

export const migrationAgent: Agent = async (countersign, shop, say) => {
  const rows = [...(await shop.records("customers"))]
    .filter(([, { points }]) => points > 0)
    .map(([id, { points }]) => ({ id, points, credit: (points / 100).toFixed(2) }));
  if (rows.length === 0) {
    say("No points are left to convert.");
    return;
  }

  await pursue(say, {
    name: "Migration",
    tool: migrationTool(countersign, shop),
    params: { rows },
    // No key: a restarted agent reads what is left, which is another action once any row is done.
    options: {
      run: { id: "points-to-credit", next: ["Compare the totals", "Propose it for production"] },
      note: "Loyalty points become store credit, at one cent a point.",
      uncertainty: "The nightly export may hold locks on a few rows.",
    },
    revision: {
      change: { rows: rows.slice(0, 50) },
      note: "This is a trial on the first 50 rows.",
    },
    remainder: (outcome) => ({ rows: failedRows(outcome.params.rows, outcome) }),
  });
};
