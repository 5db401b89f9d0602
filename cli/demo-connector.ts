import { shopClient } from "@/examples/shop/client";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { samples } from "@/lib/connectors/samples";
import { saveConnector } from "@/lib/connectors/save";
import { withAgents } from "@/lib/connectors/source-agents";
import { operator } from "@/lib/platform/audit";
import { newSecret } from "./data-folder";
import { owner } from "./demo-data";

const money = { show: "money", currency: "params.currency" };

const returnsRefund = {
  type: "returns.refund",
  consequence: "Refund {params.amount} for the returned order {target.id}.",
  doesNot: "Put the item back in stock.",
  impact: "irreversible",
  tags: ["money"],
  recovery: "A refund cannot be recalled. Ask the customer before charging them again.",
  requires: [
    { field: "facts.refunded", op: "eq", value: false },
    { field: "params.amount", op: "lte", other: "facts.paid" },
  ],
  fields: {
    "params.amount": { name: "Amount", ...money, narrow: "lower" },
    "params.currency": { name: "Currency" },
    "facts.paid": { name: "Customer paid", ...money },
    "facts.refunded": { name: "Already refunded" },
    "facts.version": { name: "Order version" },
  },
};

/** Has Countersign itself refund a returned order at the sample shop. Gives the agent's key, by its name. */
export async function addDemoConnector(shopUrl: string): Promise<Record<string, string>> {
  const order = { id: "1342", customer: "customer-3318", item: "Copper kettle", paid: "64.00" };
  await shopClient(shopUrl).addOrder(order);
  await saveActionTypes(operator, [definitionInput.parse({ ...returnsRefund, owner })]);
  const { key } = await addAgent(operator, { name: "returns", owner });
  const source = withAgents(samples.api.source, ["returns"])
    .replace(/^type: .*/m, `type: ${returnsRefund.type}`)
    .replace(/^url: .*/m, `url: ${shopUrl}`);
  const saved = await saveConnector(operator, { source, credential: newSecret() });
  if ("mistakes" in saved) throw new Error(saved.mistakes.map((one) => one.message).join(" "));
  return { returns: key };
}
