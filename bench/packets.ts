import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Countersign } from "@countersign/sdk";
import { chromium, type Locator, type Page } from "@playwright/test";
import { packageRoot } from "@/cli/package-root";
import { chromiumArguments, findOrInstallChromium } from "@/cli/system/chromium";
import { report } from "./report";
import { account } from "./account";

const port = "4397";
const rounds = 5;

const lines = Array.from(
  { length: 5000 },
  (_, n) => `export const price${n} = rate(${n}) * quantity;`,
);
const rows = Array.from({ length: 10_000 }, (_, n) => ({
  id: `row-${n}`,
  to: `payee-${n}@example.com`,
  amount: "19.99",
}));

const button = (page: Page, name: RegExp): Locator => page.getByRole("button", { name }).first();

/** Each case is a request, and the steps to time once its packet is open. */
const cases: Record<
  string,
  { type: string; params: object; facts?: object; steps: Record<string, (page: Page) => Locator> }
> = {
  "A small packet": {
    type: "bench.small",
    params: { amount: "25.00" },
    steps: { "open Approve": (page) => button(page, /^Approve/) },
  },
  "A 5,000-line diff, every line changed": {
    type: "bench.write",
    params: { content: lines.map((line) => line.replace("quantity", "count")).join("\n") },
    facts: { content: lines.join("\n") },
    steps: {
      "split it": (page) => button(page, /^Split/),
      "unfold 1,000 lines": (page) => button(page, /^Show 1,000/),
    },
  },
  "A 10,000-item batch": {
    type: "bench.batch",
    params: { rows },
    steps: {
      "unfold 1,000 rows": (page) => button(page, /^Show 1,000/),
      "open Narrow": (page) => button(page, /^Narrow/),
      "untick an item": (page) => page.locator("form input[type=checkbox]").first(),
    },
  },
};

/** From a click until the frame after it has been drawn, by the page's own clock. */
function timeClick(target: Locator): Promise<number> {
  return target.evaluate(async (element: HTMLElement) => {
    const start = performance.now();
    element.click();
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
  });
}

async function timePacket(
  page: Page,
  url: string,
  steps: Record<string, (page: Page) => Locator>,
): Promise<Map<string, number[]>> {
  const times = new Map<string, number[]>();
  const add = (name: string, time: number): unknown =>
    times.set(name, [...(times.get(name) ?? []), time]);
  for (let round = 0; round < rounds; round++) {
    await page.goto(url, { waitUntil: "commit" });
    // Approve is disabled until the page's scripts have taken over.
    const ready = await page.waitForFunction(
      () => document.querySelector("[aria-keyshortcuts=a]:enabled") && performance.now(),
    );
    add("load until usable", Number(await ready.jsonValue()));
    for (const [name, find] of Object.entries(steps)) add(name, await timeClick(find(page)));
  }
  return times;
}

/** The production build in a real browser. */
export async function measurePackets(databaseUrl: string, key: string): Promise<void> {
  const url = `http://localhost:${port}`;
  const folder = await mkdtemp(join(tmpdir(), "countersign-bench-"));
  const env = {
    PATH: process.env.PATH,
    PORT: port,
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_DATA_DIR: folder,
    NODE_ENV: "production" as const,
  };
  const service = spawn(process.execPath, [join(packageRoot, "dist/cli.js"), "start"], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const browser = await chromium.launch({
    executablePath: await findOrInstallChromium(),
    args: chromiumArguments,
  });
  try {
    const agent = new Countersign({ url, key });
    const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
    for (const [title, { type, params, facts, steps }] of Object.entries(cases)) {
      const proposal = await agent.propose({ action: { type, params }, facts });
      if (page.url() === "about:blank") await signIn(page, url);
      for (const [name, times] of await timePacket(page, proposal.url, steps))
        report(`${title}: ${name}, ms`, times);
    }
  } finally {
    await browser.close();
    service.kill();
    await once(service, "close");
    await rm(folder, { recursive: true });
  }
}

async function signIn(page: Page, url: string): Promise<void> {
  await page.goto(`${url}/sign-in`);
  await page.getByLabel("Email").fill(account.email);
  await page.getByLabel("Password").fill(account.password);
  await button(page, /^Sign in/).click();
  await page.waitForURL(/inbox/);
}
