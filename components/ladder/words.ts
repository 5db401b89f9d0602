import type { Criterion } from "@/lib/insights/ladder/criteria";

export const criterionNames: Record<Criterion["name"], string> = {
  described: "A described action type",
  runs: "Enough clean runs",
  incidents: "No open severe incident",
  scores: "Steady scores",
  cost: "Bounded cost",
  rollback: "A tested rollback",
};
