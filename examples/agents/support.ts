import type { CallOptions, Countersign, GuardedTool, Outcome, Profile } from "@countersign/sdk";
import type { Entry } from "../shop/back-office";
import type { ShopClient } from "../shop/client";
import type { Refund, RefundRequest } from "../shop/store";
import { failIfRefused } from "./fail-if-refused";
import { pursue, type Agent, type Revision, type Say } from "./pursue";

export interface Reply {
  ticket: string;
  from: string;
  to: string;
  subject: string;
  body: string;
}

interface Ticket {
  id: number;
  refund: Required<RefundRequest>;
  claims: CallOptions;
  revision?: Revision<RefundRequest>;
  /** What to tell the customer once this refund is made. */
  reply?: (refund: RefundRequest) => Reply;
}

/** The shop's refund, behind the gate. */
export function refundTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<RefundRequest, Refund> {
  return countersign.guard("billing.refund", {
    target: (refund: RefundRequest) => ({ type: "order", id: refund.order }),
    facts: (refund) => shop.orderFacts(refund.order),
    run: (refund, { idempotencyKey, token, facts }) =>
      failIfRefused(shop.refund(refund, { idempotencyKey, token, ifVersion: facts.version })),
    // If a reply is lost, the ledger says whether the refund was made. If not, the key makes it
    // safe to send again.
    reconcile: async ({ order }, { idempotencyKey }) =>
      (await shop.refunds(order)).find((refund) => refund.idempotencyKey === idempotencyKey),
    keysKeptSeconds: 24 * 3600,
    dryRun: ({ order, amount, currency }, { facts }) =>
      shop.append("dryRuns", {
        about: order,
        text: `Would refund ${amount} ${currency} of the ${facts.paid} paid.`,
      }),
    draft: ({ order, amount, currency }) =>
      shop.append("drafts", { about: order, text: `A refund of ${amount} ${currency}.` }),
  });
}

/** What writes the replies. In the demo, their rule was earned by the model before this one. */
export const writer = { model: "sample-writer-2", tools: ["reply"] } satisfies Profile;

export function replyTool(
  countersign: Countersign,
  shop: ShopClient,
): GuardedTool<Reply, Entry<"outbox">> {
  return countersign.guard("support.reply", {
    target: (reply: Reply) => ({ type: "ticket", id: reply.ticket }),
    profile: () => writer,
    run: (reply) => failIfRefused(shop.append("outbox", { ...reply, to: [reply.to] })),
    draft: ({ ticket, body }) => shop.append("drafts", { about: ticket, text: body }),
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
      expiresInSeconds: 3600,
    },
    revision: { change: { amount: "20.00" }, note: "This leaves out the delivery charge." },
    reply: ({ amount, currency }) => ({
      ticket: "881",
      from: "support@example.com",
      to: "customer-4821@example.com",
      subject: "Your refund is on its way",
      body: `Hello,\n\nWe are sorry that your teapot arrived cracked. We have refunded ${amount} ${currency}, which should reach you within five working days. There is no need to send the teapot back.\n\nThe sample shop`,
    }),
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
    revision: {
      change: { to: "original_payment_method" },
      note: "The money now goes back to the card that paid.",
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
    revision: {
      change: { amount: "4.00" },
      note: "This refunds only what express delivery cost over standard.",
    },
  },
  // In the demo, the rule small-refunds allows this one, so nobody is asked.
  {
    id: 884,
    refund: { order: "1315", amount: "6.00", currency: "USD", to: "original_payment_method" },
    claims: { onBehalfOf: "customer-6042", note: "The tea strainer arrived bent." },
  },
];

export const supportAgent: Agent = async (countersign, shop, say) => {
  await Promise.all(tickets.map((ticket) => resolve(ticket, countersign, shop, say)));
};

async function resolve(
  { id, refund, claims, revision, reply }: Ticket,
  countersign: Countersign,
  shop: ShopClient,
  say: Say,
): Promise<void> {
  const run = { id: `ticket-${id}`, next: ["Close the ticket"] };
  const tell = (
    params: Reply,
    options: CallOptions,
  ): Promise<Outcome<unknown, Reply> | undefined> =>
    pursue(say, {
      name: `Reply to ticket ${id}`,
      tool: replyTool(countersign, shop),
      params,
      options: { onBehalfOf: claims.onBehalfOf, run, ...options },
      revision: {
        change: { subject: "We are sorry, and your refund is on its way" },
        note: "The apology now comes first.",
      },
    });

  let telling: ReturnType<typeof tell> | undefined;
  const refunded = await pursue(say, {
    name: `Order ${refund.order}`,
    tool: refundTool(countersign, shop),
    params: refund,
    options: {
      ...claims,
      run,
      // With a key, a restarted agent takes this proposal up again and never refunds twice.
      key: `${run.id}/refund`,
      // The reviewer reads the two together, and the reply cannot go out before the money does.
      onProposed: ({ id: after }) => {
        telling ??= reply && tell(reply(refund), { key: `${run.id}/reply`, after });
      },
    },
    revision,
  });

  const told = await telling;
  if (reply && told?.status === "stale" && refunded?.status === "succeeded") {
    const note = "The refund changed in review, so this says what was really refunded.";
    const revises = told.proposal.id;
    await tell(reply(refunded.params), { key: `${run.id}/reply-as-refunded`, revises, note });
  }
}
