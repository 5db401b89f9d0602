import type { BackOffice } from "./back-office";

const files = {
  "src/delivery.ts": `export const freeFrom = 50;

export function deliveryCharge(total: number): number {
  if (total > freeFrom) return 0;
  return 4.5;
}
`,
  "src/delivery.test.ts": `import { expect, test } from "vitest";
import { deliveryCharge } from "./delivery";

test("a small order pays for delivery", () => {
  expect(deliveryCharge(20)).toBe(4.5);
});
`,
  "pages/returns.md": `# Returns

You can return anything within 14 days of delivery.
Return postage is paid by you.

Refunds reach your card within ten working days.
`,
  "assets/price-list.csv": "item,price\nStoneware teapot,25.00\nLinen apron,34.00\n",
};

const numbered = <Value>(
  count: number,
  record: (n: number) => [string, Value],
): Map<string, Value> => new Map(Array.from({ length: count }, (_, index) => record(index + 1)));

export function sampleBackOffice(): BackOffice {
  return {
    tables: {
      subscribers: numbered(318, (n) => [
        `subscriber-${n}@example.com`,
        { interest: n % 3 === 0 ? "coffee" : "tea" },
      ]),
      files: new Map(Object.entries(files)),
      services: new Map([["storefront", { release: "2.3.1" }]]),
      releases: new Map([
        ["2.3.1", { checks: "passed", healthy: true }],
        ["2.3.2", { checks: "passed", healthy: true }],
        ["2.4.0", { checks: "passed", healthy: true }],
        ["2.5.0", { checks: "passed", healthy: false }],
      ]),
      customers: numbered(500, (n) => [
        `customer-${5000 + n}`,
        { points: 50 + ((n * 137) % 2400), credit: "0.00" },
      ]),
      accounts: new Map([
        [
          "contractor-17",
          { access: { role: "viewer", scopes: ["orders:read"], days: 7 }, passwordHash: null },
        ],
      ]),
    },
    books: { outbox: [], drafts: [], dryRuns: [] },
    locked: new Set(["customer-5007", "customer-5212", "customer-5433"]),
  };
}
