import { findOrInstallNginx } from "@/cli/system/nginx";
import { removeProvider, saveProvider } from "@/lib/people/sign-on/provider";
import { operator } from "@/lib/platform/audit";
import { startProvider } from "@/test/identity-provider";
import { freePort } from "./command";
import {
  anAction,
  answer,
  button,
  expect,
  fillSignIn,
  startService,
  test as base,
} from "./fixtures";
import { startNginx } from "./nginx";

// Here, where no test's time limit runs.
await findOrInstallNginx();

const test = base.extend({
  /** A second node behind nginx, whose public port no forwarded header names. */
  publicUrl: async ({ service, page }, use) => {
    const port = await freePort();
    const url = `https://localhost:${port}`;
    const inner = await startService(service.databaseUrl, { COUNTERSIGN_URL: url });
    try {
      const nginx = await startNginx(port, inner.port);
      await use(url);
      // An open page would go on fetching, and complain once nginx has gone.
      await page.close();
      const log = await nginx.log();
      await nginx.stop();
      expect(log).not.toMatch(/\[(error|crit|emerg)\]/);
      expect(inner.output()).not.toMatch(/error|failed/i);
    } finally {
      await inner.stop();
    }
  },
  /** The agent's calls, through nginx. With a body it is a POST. */
  api: ({ request, publicUrl, agent }, use) =>
    use((path: string, data?: object | string) =>
      request.fetch(`${publicUrl}/api/v1${path}`, {
        ...{ data, method: data ? "POST" : "GET", timeout: 0 },
        headers: { authorization: `Bearer ${agent.key}`, "content-type": "application/json" },
      }),
    ),
});

test.use({ ignoreHTTPSErrors: true });

test("behind nginx, a link leads through sign-in to a decision, and the inbox is live", async ({
  page,
  context,
  account,
  agent,
  publicUrl,
  api,
}) => {
  const proposal = await (await api("/proposals", { action: anAction() })).json();
  expect(proposal.url).toBe(`${publicUrl}/proposals/${proposal.id}`);

  await page.goto(proposal.url);
  await expect(page).toHaveURL(new RegExp(`^${publicUrl}/sign-in`));
  await fillSignIn(page, account.email);
  await expect(page).toHaveURL(proposal.url);

  // The inbox also looks again by itself, so first hear an event that the proxy has not held back.
  const heard = page.evaluate(
    () => new Promise((hear) => (new EventSource("/inbox/events").onmessage = (e) => hear(e.data))),
  );
  expect(await heard).toBe("changed");
  const next = await (await api("/proposals", { action: anAction() })).json();
  await expect(page.getByRole("link", { name: next.action.target.id })).toBeVisible();

  const throughProxy = api(`/proposals/${proposal.id}?wait=30`);
  const onOtherNode = agent.get(proposal, 30);
  await answer(page, "Approve");
  expect((await (await throughProxy).json()).status).toBe("approved");
  expect((await onOtherNode).status).toBe("approved");

  const session = (await context.cookies()).find(({ name }) => name.endsWith("session-token"));
  expect(session).toMatchObject({ secure: true, name: expect.stringMatching(/^__Secure-/) });
  await button(page, "Sign out").click();
  await expect(page).toHaveURL(`${publicUrl}/sign-in`);
});

test("behind nginx, single sign-on also leads back to the packet", async ({
  page,
  account,
  publicUrl,
  api,
}) => {
  const proposal = await (await api("/proposals", { action: anAction() })).json();
  const provider = await startProvider(`${publicUrl}/api/auth/callback/sso`);
  try {
    await saveProvider(operator, provider.settings);
    provider.accounts.set("one", { email: account.email, email_verified: true });
    await page.goto(proposal.url);
    await button(page, "Use single sign-on").click();
    await page.getByLabel("Subject").fill("one");
    await button(page, "Continue").click();
    await expect(page).toHaveURL(proposal.url);
    await expect(button(page, "Approve")).toBeVisible();
  } finally {
    provider.stop();
    await removeProvider(operator);
  }
});

test("nginx passes a proposal of 4 MiB, and leaves a larger one for the API to explain", async ({
  api,
}) => {
  const sized = (bytes: number) => {
    const empty = JSON.stringify({ action: anAction({ text: "" }) });
    return empty.replace('"text":"', `$&${"x".repeat(bytes - empty.length)}`);
  };
  const largest = sized(4 * 2 ** 20);

  const accepted = await api("/proposals", largest);
  expect(accepted.status()).toBe(201);
  expect((await accepted.json()).action).toMatchObject(JSON.parse(largest).action);
  // The refusal races the upload, so once would often pass by luck.
  for (let round = 0; round < 20; round++) {
    const refused = await api("/proposals", sized(4 * 2 ** 20 + 1));
    expect([refused.status(), (await refused.json()).detail]).toEqual([
      413,
      expect.stringContaining("4 MiB"),
    ]);
  }
});
