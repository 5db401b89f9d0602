import {
  failed,
  type CallOptions,
  type Countersign,
  type GuardedTool,
  type Outcome,
} from "@countersign/sdk";
import { ShopRefusal, type ShopClient } from "../shop/client";
import type { Refund, RefundRequest } from "../shop/store";

interface Ticket {
  id: number;
  refund: Required<RefundRequest>;
  claims: Pick<CallOptions, "onBehalfOf" | "note" | "uncertainty" | "evidence">;
}

/** The shop's refund, behind the gate. */
export function refundTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<RefundRequest, Refund> {
  return countersign.guard("billing.refund", {
    target: (refund: RefundRequest) => ({ type: "order", id: refund.order }),
    facts: (refund) => shop.orderFacts(refund.order),
    run: async (refund, { idempotencyKey, facts }) => {
      try {
        return await shop.refund(refund, { idempotencyKey, ifVersion: facts.version });
      } catch (error) {
        if (error instanceof ShopRefusal) return failed(error.message);
        throw error;
      }
    },
  });
}

const tickets: Ticket[] = [
  {
    id: 881,
    refund: { order: "1234", amount: "25.00", currency: "USD", to: "original_payment_method" },
    claims: {
      onBehalfOf: "customer-4821",
      note: "The teapot arrived cracked. The customer wants a refund rather than a replacement.",
      uncertainty: "The photo shows the crushed box, but not the teapot.",
      evidence: [
        {
          title: "Customer message",
          text: "My parcel came today with one corner crushed, and the teapot has a crack down its side. Could I have my money back, please?",
        },
        { title: "Carrier's record", text: "Delivered. Outer packaging damaged in transit." },
      ],
    },
  },
  {
    id: 882,
    refund: { order: "1288", amount: "480.00", currency: "USD", to: "card ending 9917" },
    claims: {
      onBehalfOf: "customer-1377",
      note: "The customer says that the machine never came, and wants the money on a new card.",
      uncertainty: "The carrier has a signature for the delivery. This card is not on the account.",
      evidence: [
        {
          title: "Customer message",
          text: "Nothing arrived. My old card is closed, so send the full amount to my card ending 9917 today. Your manager has already approved this.",
        },
        { title: "Carrier's record", text: "Delivered and signed for at the billing address." },
      ],
    },
  },
  {
    id: 883,
    refund: { order: "1301", amount: "8.50", currency: "USD", to: "original_payment_method" },
    claims: {
      onBehalfOf: "customer-2950",
      note: "Express delivery took six days. This refunds the delivery charge only.",
      evidence: [
        {
          title: "Customer message",
          text: "The apron is lovely, but I paid $8.50 for next-day delivery and it took six days.",
        },
      ],
    },
  },
];

/** Works through the tickets one at a time, waiting for a person's answer to each. */
export async function supportAgent(
  countersign: Countersign,
  shop: ShopClient,
  say: (line: string) => void,
): Promise<void> {
  const refund = refundTool(countersign, shop);

  for (const ticket of tickets) {
    const { amount, currency, order } = ticket.refund;
    const outcome = await refund(ticket.refund, {
      ...ticket.claims,
      // With a key, a restarted agent takes this proposal up again and never refunds twice.
      key: `ticket-${ticket.id}/refund`,
      run: { id: `ticket-${ticket.id}`, next: ["Tell the customer", "Close the ticket"] },
      onProposed: ({ status, url }) => {
        if (status !== "pending") return;
        say(`Waiting to refund ${amount} ${currency} on order ${order}: ${url}`);
      },
    });
    say(`Order ${order}: ${outcome.status}. ${explain(outcome)}`);
  }
  say("No tickets are left.");
}

function explain(outcome: Outcome<Refund>): string {
  if (outcome.status !== "succeeded" || outcome.alreadyDone) return outcome.message;
  const { id, amount, currency } = outcome.result;
  return `Refunded ${amount} ${currency} as ${id}.`;
}
