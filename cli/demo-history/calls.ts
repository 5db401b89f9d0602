import type { z } from "zod";
import { analyst } from "@/examples/agents/migration";
import { writer } from "@/examples/agents/support";
import type { proposalRequest } from "@/server/api/requests";
import type { Chance } from "./chance";

/** What an agent sends. No order, ticket, page or account here is one that a live agent uses. */
export type Call = z.input<typeof proposalRequest> & { agent: string; note: string };

const dollars = (cents: number): string => (cents / 100).toFixed(2);

const goods = ["mug", "tea towel", "milk jug", "tin of tea", "bag of coffee", "butter dish"];
const mishaps = ["arrived broken", "never arrived", "came back unopened", "was the wrong one"];

const replies = [
  ["Your parcel is on its way", "Your order left us today, and should reach you in two days."],
  [
    "How to return your order",
    "Put the enclosed label on the box, and hand it in at any post office.",
  ],
  ["Your address has been changed", "We caught your order in time. It will go to the new address."],
  ["Back in stock", "The glaze that you asked about is back, and we have set one aside for you."],
  ["Caring for your stoneware", "It is safe in the dishwasher and the oven, but not on the hob."],
] as const;

const pages: Record<string, (n: number) => string> = {
  "opening-hours": (n) => `# Opening hours\n\nWe are open from 9:00 to ${17 + (n % 4)}:00.\n`,
  delivery: (n) => `# Delivery\n\nOrders placed by ${11 + (n % 5)}:00 leave the same day.\n`,
  workshops: (n) => `# Workshops\n\nThe next pottery class has ${12 - (n % 11)} places left.\n`,
  "gift-cards": (n) => `# Gift cards\n\nA gift card lasts ${12 + 6 * (n % 4)} months.\n`,
  stockists: (n) => `# Stockists\n\nYou can find our range in ${14 + n} other shops.\n`,
};

const settings = [
  ["Wait longer for the payment provider", "src/payments.ts", "timeoutSeconds"],
  ["Show more products on a page", "src/catalogue.ts", "pageSize"],
  ["Keep baskets for longer", "src/basket.ts", "keepForDays"],
  ["Allow longer gift messages", "src/gifts.ts", "longestMessage"],
] as const;

export interface Calls {
  /** Of a whole order, unless more was `paid`. Amounts are in cents. */
  refund: (cents: number, more?: { paid?: number; to?: string; note?: string }) => Call;
  reply: (text?: readonly [subject: string, body: string]) => Call;
  page: (addition?: string) => Call;
  patch: () => Call;
  deployment: () => Call;
  campaign: () => Call;
  migration: (environment: string) => Call;
  access: (days: number) => Call;
}

/** Makes calls like those of the demo's agents, each about something new. */
export function callsOf({ between, pick }: Chance): Calls {
  const counts = new Map<string, number>();
  const next = (name: string, step = 1): number => {
    const count = (counts.get(name) ?? 0) + step;
    counts.set(name, count);
    return count;
  };
  const customer = (): string => `customer-${3000 + between(1, 60) * 29}`;

  return {
    refund(cents, { paid = cents, to = "original_payment_method", note } = {}) {
      const order = String(700 + next("order", between(1, 4)));
      return {
        agent: "support",
        action: {
          type: "billing.refund",
          target: { type: "order", id: order },
          params: { order, amount: dollars(cents), currency: "USD", to },
          onBehalfOf: customer(),
        },
        facts: { version: between(1, 6), refunded: false, paid: dollars(paid) },
        modes: ["live", "dry_run", "draft"],
        note: note ?? `The ${cents > 3000 ? "order" : pick(goods)} ${pick(mishaps)}.`,
      };
    },

    reply([subject, text] = pick(replies)) {
      const ticket = String(480 + next("ticket", between(1, 6)));
      // Regulars, since a rule sends nothing to an address that no person has approved.
      const onBehalfOf = `customer-${3029 + (next("regular") % 24) * 29}`;
      const [from, to] = ["support@example.com", `${onBehalfOf}@example.com`];
      return {
        agent: "support",
        action: {
          type: "support.reply",
          target: { type: "ticket", id: ticket },
          params: { ticket, from, to, subject, body: `Hello,\n\n${text}\n\nThe sample shop` },
          onBehalfOf,
        },
        profile: writer,
        modes: ["live", "draft"],
        note: "This answers the customer's latest message.",
      };
    },

    page(addition = "") {
      const [name, text] = pick(Object.entries(pages));
      const [path, edition] = [`pages/${name}.md`, next(name)];
      return {
        agent: "coding",
        action: {
          type: "file.write",
          target: { type: "file", id: path },
          params: { path, content: text(edition) + addition },
        },
        facts: { content: text(edition - 1) },
        modes: ["live", "draft"],
        note: "This brings the page up to date.",
      };
    },

    patch() {
      const [title, file, name] = pick(settings);
      const value = 20 + next(name, 5);
      const line = (n: number): string => `export const ${name} = ${n};`;
      const patch = `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-${line(value - 5)}\n+${line(value)}\n`;
      return {
        agent: "coding",
        action: {
          type: "code.patch",
          target: { type: "repository", id: "storefront" },
          params: { title, patch },
        },
        facts: { files: [file], base: between(2 ** 44, 2 ** 48 - 1).toString(16) },
        modes: ["live", "dry_run", "draft"],
        note: "The tests pass with this change.",
      };
    },

    deployment() {
      const service = pick(["search", "checkout", "warehouse"]);
      const count = next(service);
      const [running, release] = [`1.${count + 3}.0`, `1.${count + 4}.0`];
      const deploy = (version: string): string => `shopctl deploy ${service} --release ${version}`;
      return {
        agent: "release",
        action: {
          type: "deploy.release",
          target: { type: "service", id: service },
          params: { command: deploy(release), rollback: deploy(running) },
        },
        facts: { running, release, checks: "passed", rollbackRestores: true },
        modes: ["live", "dry_run"],
        note: `${release} has run in staging for ${between(3, 30)} hours.`,
      };
    },

    campaign() {
      const [issue, subject] = [`coffee-notes-${20 + next("issue")}`, "This week's roast"];
      const html = `<h1>${subject}</h1>\n<p>A new coffee is in the shop from today.</p>\n`;
      const to = { interest: "coffee" };
      return {
        agent: "marketing",
        action: {
          type: "campaign.send",
          target: { type: "issue", id: issue },
          params: { issue, from: "news@example.com", to, subject, html, attachments: [] },
        },
        facts: { audienceSize: 88 + next("audience", between(1, 4)) },
        modes: ["live", "dry_run", "draft"],
        note: "This is the weekly note to those who like coffee.",
      };
    },

    migration(environment) {
      const rows = Array.from({ length: between(8, 40) }, () => {
        const points = between(50, 2400);
        return { id: `customer-${6000 + next("row")}`, points, credit: dollars(points) };
      });
      return {
        agent: "migration",
        action: {
          type: "data.migrate",
          environment,
          target: { type: "table", id: "customers" },
          params: { rows },
        },
        facts: { outdatedRows: 0 },
        profile: analyst,
        modes: ["live", "dry_run"],
        note: "This is a trial of the conversion on a few more rows.",
      };
    },

    access(days) {
      const account = `contractor-${next("account")}`;
      const access = { role: "support", scopes: ["orders:read", "refunds:write"], days };
      return {
        agent: "access",
        action: {
          type: "access.grant",
          target: { type: "account", id: account },
          params: { account, access, oneTimePassword: `sample-only-${between(1000, 9999)}` },
          onBehalfOf: "team-lead@example.com",
        },
        facts: { access: { role: "viewer", scopes: ["orders:read"], days: 7 } },
        note: "The contractor is covering the support desk.",
      };
    },
  };
}
