import { randomUUID } from "node:crypto";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Countersign } from "@countersign/sdk";
import { test as base, expect, type Page } from "@playwright/test";
import { refundTool } from "@/examples/agents/support";
import { startShop, type RunningShop } from "@/examples/shop/server";
import { addAgent } from "@/lib/agents/manage-agents";
import { addPerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { closeRuntime, openRuntime } from "@/lib/platform/open-runtime";
import { createTestDatabase } from "@/test/database";
import { rawAgent } from "@/test/raw-agent";
import { countersign, freePort, packageRoot } from "./command";

export { expect };
export const password = "correct horse battery";
const secret = "a secret that only these tests ever use";
export const unique = (name: string) => `${name}-${randomUUID().slice(0, 8)}`;

/** The production build, started as an operator would start it. */
export async function startService(databaseUrl: string, settings = {}) {
  const port = await freePort();
  const folder = await mkdtemp(join(tmpdir(), "countersign-e2e-"));
  const process = countersign(["start"], {
    ...{ PORT: port, DATABASE_URL: databaseUrl, COUNTERSIGN_DATA_DIR: folder },
    ...{ COUNTERSIGN_SECRET: secret, COUNTERSIGN_ALLOW_PRIVATE: "127.0.0.1", ...settings },
  });
  await process.printed(/https?:\/\/(localhost|127\.0\.0\.1)/);
  return {
    ...process,
    port,
    databaseUrl,
    url: `http://localhost:${port}`,
    async stop() {
      await process.stop();
      await rm(folder, { recursive: true });
    },
  };
}

export async function newAccount(roles: string[], teams: string[] = []) {
  const name = unique(roles[0]!);
  const account = { name, email: `${name}@example.com` };
  await addPerson(operator, { ...account, roles, teams, password });
  return account;
}

export async function fillSignIn(page: Page, email: string, typed = password) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(typed);
  await page.getByRole("button", { name: "Sign in" }).click();
}

export async function signIn(page: Page, { email }: { email: string }) {
  await page.goto("/sign-in");
  await fillSignIn(page, email);
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
}

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });

/** Opens a decision's panel, fills it in, confirms, and waits until that has been taken. */
export async function answer(page: Page, decision: string, fill?: () => Promise<unknown>) {
  await button(page, decision).click();
  await fill?.();
  await button(page, /^Confirm/).click();
  await expect(page.getByRole("form", { name: decision })).toBeHidden();
}

export const packetOf = (page: Page) => page.getByRole("article", { name: "Packet" });

/** What axe finds serious or critical on the page. */
export async function barriersOn(page: Page) {
  await page.evaluate(await readFile(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
  const { violations } = await page.evaluate("axe.run({ iframes: false })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

/** React streams a page into hidden parts, and until it has moved them a locator can match twice. */
function settling(page: Page) {
  for (const method of ["goto", "reload"]) {
    const load = page[method].bind(page);
    page[method] = async (...given) => {
      const response = await load(...given);
      await expect(page.locator('div[hidden][id^="S:"]')).toHaveCount(0);
      return response;
    };
  }
  return page;
}

export const test = base.extend<
  {
    /** A reviewer and owner who is not signed in yet. */
    account: { name: string; email: string };
    /** That person's browser, signed in. */
    reviewer: Page;
    /** Opens another browser, signed in if given an account. */
    browserOf: (account?: { email: string }) => Promise<Page>;
    agent: ReturnType<typeof rawAgent> & { name: string };
    gate: Countersign;
    shop: RunningShop;
    /** A fresh order, and the guarded call that refunds $25 of it. */
    refund: {
      order: string;
      call: (
        options?: object,
        params?: object,
      ) => { url: Promise<string>; outcome: Promise<object> };
    };
    quiet: undefined;
  },
  { service: Awaited<ReturnType<typeof startService>> }
>({
  service: [
    async ({ browserName: _ }, use) => {
      const database = await createTestDatabase();
      const service = await startService(database.url);
      await openRuntime({
        ...service,
        secret,
        allowPrivate: ["127.0.0.1"],
        demo: false,
        packageRoot,
      });
      await use(service);
      await closeRuntime();
      await service.stop();
      await database.drop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ service }, use) => use(service.url),
  page: ({ page }, use) => use(settling(page)),
  // A script error, a hydration mismatch or a breach of the content security policy fails a test.
  quiet: [
    async ({ context }, use) => {
      const complaints: string[] = [];
      context.on("weberror", (error) => complaints.push(error.error().message));
      context.on("console", (message) => {
        // The second is Playwright's own tracing, stopped by the sandbox around an agent's HTML.
        const expected = /^(Failed to load resource|Blocked script .*about:srcdoc)/.test(
          message.text(),
        );
        if (message.type() === "error" && !expected) complaints.push(message.text());
      });
      await use(undefined);
      expect(complaints).toEqual([]);
    },
    { auto: true },
  ],
  account: async ({ service: _ }, use) => use(await newAccount(["reviewer", "owner"])),
  reviewer: async ({ page, account }, use) => {
    await signIn(page, account);
    await use(page);
  },
  browserOf: async ({ browser }, use) => {
    const pages: Page[] = [];
    await use(async (account) => {
      const page = settling(await browser.newPage());
      pages.push(page);
      if (account) await signIn(page, account);
      return page;
    });
    for (const page of pages) await page.close();
  },
  agent: async ({ service, account }, use) => {
    const name = unique("support");
    const { key } = await addAgent(operator, { name, owner: account.email });
    await use({ name, ...rawAgent(service.url, key) });
  },
  gate: ({ agent }, use) => use(new Countersign({ url: agent.url, key: agent.key })),
  shop: async ({ service: _ }, use) => {
    const shop = await startShop();
    await use(shop);
    await shop.close();
  },
  refund: async ({ gate, shop }, use) => {
    const { id: order } = await shop.addOrder({ id: unique("order") });
    const leaving = new AbortController();
    const outcomes: Promise<object>[] = [];
    const call = (options = {}, params = {}) => {
      let outcome;
      const url = new Promise<string>((resolve) => {
        outcome = refundTool(gate, shop)(
          { order, amount: "25.00", currency: "USD", ...params },
          { ...options, signal: leaving.signal, onProposed: ({ url }) => resolve(url) },
        );
      });
      outcomes.push(outcome);
      return { url, outcome };
    };
    await use({ order, call });
    leaving.abort();
    await Promise.allSettled(outcomes);
  },
});

/** An action on a target that no other test uses. */
export const anAction = (params: object = { amount: "25.00" }, type = "billing.credit") => ({
  type,
  target: { type: "order", id: unique("order") },
  params,
});
