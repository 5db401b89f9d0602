import { contentOf } from "@/lib/proposals/contents";

export const refundType = {
  type: "billing.refund",
  impact: "irreversible",
  tags: ["money"],
  fields: {
    "params.amount": { show: "money", currency: "params.currency", narrow: "lower" },
    "params.to": { destination: true },
  },
};

export const is = (field, op, value?) => ({ field, op, value });
export const inDollars = is("params.currency", "eq", "USD");

export const smallRefunds = {
  name: "small-refunds",
  agent: "support",
  type: "billing.refund",
  when: [is("params.amount", "lte", "50"), inDollars],
};

let orders = 0;

/** A request to refund an order that no other call has named, unless `order` says which. */
export function refundOf(amount: unknown, { order = `o${++orders}`, ...params } = {}) {
  const target = { type: "order", id: order };
  return {
    action: { type: "billing.refund", target, params: { amount, currency: "USD", ...params } },
  };
}

/** What the rules said of a proposal, as its packet tells it. */
export async function told({ id }) {
  const findings = (await contentOf("findings", [id])).get(id) ?? [];
  return findings.map(({ message, detail = "" }) => `${message} ${detail}`.trim()).join(" ");
}

/** Proposes with an `attempt`, and reports the outcome if a rule let it run. */
export async function run(agent, request, status = "succeeded") {
  const proposal = await agent.propose({ ...request, attempt: crypto.randomUUID() });
  if (proposal.execution?.attempt) await agent.report(proposal, { status });
  return proposal;
}
