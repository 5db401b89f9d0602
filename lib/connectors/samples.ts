import type { DefinitionInput } from "@/lib/action-types/definition-input";

/** A connector to start from, and the action type that goes with it. `AGENT` stands for an agent's name. */
export interface Sample {
  name: string;
  credential: string;
  source: string;
  actionType?: DefinitionInput;
}

const anyApi: Sample = {
  name: "Any HTTP API",
  credential: "Sent as `Authorization: Bearer …`, unless `auth` says otherwise.",
  source: `type: billing.refund
agents: [AGENT]
target: order
url: https://shop.example.com
idempotency: { keptFor: 24h } # how long the destination remembers a key

facts:
  path: /orders/{target.id}
  read: { version: body.version, paid: body.paid, refunded: body.refunded }

run:
  path: /refunds
  headers: { If-Match: "{facts.version}" }
  body: { order: "{target.id}", amount: "{params.amount}", currency: "{params.currency}" }
version: facts.version # the fact that makes the write conditional

lookup:
  path: /ledger
  key: idempotencyKey # where a record holds its key
`,
};

const stripeRefunds: Sample = {
  name: "Stripe refunds",
  credential: "A restricted Stripe key that may read charges and write refunds.",
  source: `type: stripe.refund
agents: [AGENT]
target: charge
url: https://api.stripe.com
encoding: form
idempotency: { keptFor: 24h }

facts:
  path: /v1/charges/{target.id}
  read:
    paid: body.amount
    alreadyRefunded: body.amount_refunded
    currency: body.currency
    disputed: body.disputed

run:
  path: /v1/refunds
  body:
    charge: "{target.id}"
    amount: "{params.amount}"
    reason: "{params.reason?}"
    metadata: { countersign: "{idempotencyKey}" }
failedWhen: { status: [failed, canceled] }

lookup:
  path: /v1/refunds
  query: { charge: "{target.id}", limit: 100 }
  list: data
  key: metadata.countersign
`,
  actionType: {
    type: "stripe.refund",
    consequence: "Refund {params.amount} of the Stripe charge {target.id}.",
    doesNot: "Cancel a subscription, or return Stripe's fee.",
    impact: "irreversible",
    tags: ["money"],
    recovery: "Charge the customer again from the Stripe dashboard.",
    schema: {
      type: "object",
      required: ["amount"],
      properties: {
        amount: { type: "integer", minimum: 1 },
        reason: { enum: ["duplicate", "fraudulent", "requested_by_customer"] },
      },
    },
    requires: [
      { field: "params.amount", op: "lte", other: "facts.paid" },
      { field: "facts.disputed", op: "eq", value: false },
      // Stripe counts some other currencies in units of its own, which would be shown a hundredfold.
      {
        field: "facts.currency",
        op: "in",
        value: [
          "usd",
          "eur",
          "gbp",
          "cad",
          "aud",
          "nzd",
          "chf",
          "sek",
          "nok",
          "dkk",
          "pln",
          "sgd",
          "jpy",
        ],
      },
    ],
    fields: {
      "params.amount": {
        name: "amount",
        show: "money",
        currency: "facts.currency",
        minorUnits: true,
        narrow: "lower",
      },
      "facts.currency": { name: "currency" },
      "facts.disputed": { name: "disputed" },
      "facts.paid": { name: "paid", show: "money", currency: "facts.currency", minorUnits: true },
      "facts.alreadyRefunded": {
        name: "already refunded",
        show: "money",
        currency: "facts.currency",
        minorUnits: true,
      },
    },
  },
};

export const samples = { api: anyApi, stripe: stripeRefunds };
