import { randomBytes, randomUUID } from "node:crypto";
import type { Countersign } from "@countersign/sdk";
import type { Definition } from "@/lib/gate/action-type";
import type { Request } from "@/lib/gate/content";
import type { RuleInput } from "@/lib/rules/rule-input";
import { account } from "./account";

/** The action that the benchmarks of rules are about. */
export const payoutType = {
  type: "bench.payout",
  impact: "irreversible",
  fields: {
    "params.amount": { show: "money", currency: "params.currency", narrow: "lower" },
    "params.to": { destination: true },
  },
} satisfies Definition;

const facts = { owed: "500.00" };

/** About 1 KB, for an invoice that no other names. */
export function payout({ amount = "25.00", payee = 1, region = "region-0" } = {}): Request {
  const invoice = randomUUID();
  const [to, memo] = [`payee-${payee}@example.com`, randomBytes(350).toString("hex")];
  return {
    action: {
      type: payoutType.type,
      environment: "production",
      target: { type: "invoice", id: invoice },
      params: { invoice, amount, currency: "USD", to, region, memo },
    },
    facts,
    modes: ["live"],
  };
}

/** A guarded no-op under a key, which a rule must allow. */
export function allowedCall(agent: Countersign): () => Promise<void> {
  const tool = agent.guard(payoutType.type, {
    target: ({ invoice }: { invoice?: string }) => ({ type: "invoice", id: invoice ?? "" }),
    facts: () => facts,
    run: () => null,
  });
  return async () => {
    const outcome = await tool(payout().action.params, { key: randomUUID(), waitSeconds: 0 });
    if (outcome.proposal.status !== "succeeded") throw new Error(outcome.message);
  };
}

export const smallPayouts = {
  name: "small-payouts",
  effect: "allow",
  owner: account.email,
  expires: "2099-01-01",
  type: payoutType.type,
  when: [
    { field: "params.amount", op: "lte", value: "50" },
    { field: "params.currency", op: "eq", value: "USD" },
    { field: "params.amount", op: "lte", other: "facts.owed" },
  ],
} satisfies RuleInput;

/** Five conditions. The region comes last, so a payout to another fails only after the rest hold. */
export function payoutsIn(region: number, more: Partial<RuleInput> = {}): RuleInput {
  return {
    ...smallPayouts,
    when: [
      ...smallPayouts.when,
      { field: "params.to", op: "domain", value: "example.com" },
      { field: "params.region", op: "eq", value: `region-${region}` },
    ],
    ...more,
  };
}
