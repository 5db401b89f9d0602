import type { RuleInput } from "@/lib/rules/rule-input";

const refunds = { agent: "support", type: "billing.refund" };
const inDollars = { field: "params.currency", op: "eq", value: "USD" } as const;

const smallRefunds = (most: string, daily: string): RuleInput => ({
  name: "small-refunds",
  effect: "allow",
  ...refunds,
  when: [
    { field: "params.amount", op: "lte", value: most },
    inDollars,
    { field: "params.amount", op: "eq", other: "facts.paid" },
    { field: "params.to", op: "eq", value: "original_payment_method" },
  ],
  budget: { field: "params.amount", limit: daily, uses: 20, per: "24h" },
});

/** What the demo's reviewer wrote, by how many days ago. Each that allows is given an expiry. */
export const rulesWritten: [daysAgo: number, rule: RuleInput][] = [
  [
    25,
    {
      name: "large-refunds",
      effect: "ask",
      reason: "Check the carrier's record before refunding this much",
      ...refunds,
      when: [{ field: "params.amount", op: "gt", value: "200" }, inDollars],
    },
  ],
  [24, smallRefunds("15", "100")],
  [
    // An incident stops it.
    20,
    {
      name: "checked-releases",
      effect: "allow",
      agent: "release",
      type: "deploy.release",
      when: [{ field: "facts.checks", op: "eq", value: "passed" }],
      budget: { uses: 3, per: "24h" },
    },
  ],
  [
    18,
    {
      name: "no-long-access",
      effect: "deny",
      reason: "Access lasts 30 days at most",
      agent: "access",
      type: "access.grant",
      when: [{ field: "params.access.days", op: "gt", value: 30 }],
    },
  ],
  [11, smallRefunds("20", "200")],
];
