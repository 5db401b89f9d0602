import { z } from "zod";
import { hastySeconds } from "@/lib/gate/clocks";

/** Of one rung, only so many of the latest runs are evidence, and none older than this. */
export const [mostRuns, evidenceDays] = [500, 90];

const between = (least: number, most: number): z.ZodNumber => {
  const advice = `Give a number from ${least} to ${most.toLocaleString("en")}`;
  return z.number(advice).min(least, advice).max(most, advice);
};

/** What an owner wants to see before a rule is suggested. */
export const thresholdsInput = z.object({
  runs: between(1, mostRuns).int().default(30),
  /** The share of clean runs that the evidence must bear out. */
  cleanPercent: between(10, 99).default(95),
  /** A quicker approval is no evidence. */
  readSeconds: between(1, 600).default(hastySeconds),
  leastScore: between(0, 1).default(0.8),
  scoreDrop: between(0, 1).default(0.05),
  /** For one run, in the unit that the agent reports. */
  mostCost: between(0, 1e12).optional(),
  /** How long a test of the rollback counts. */
  rollbackDays: between(1, 3650).int().default(180),
});
export type Thresholds = z.output<typeof thresholdsInput>;
