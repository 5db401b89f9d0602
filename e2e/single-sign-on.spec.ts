import type { Page } from "@playwright/test";
import { switchPasswordsOn } from "@/lib/people/password-switch";
import { redirectUrl, removeProvider, saveProvider } from "@/lib/people/sign-on/provider";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRoute } from "@/lib/policy/save-routes";
import { startProvider } from "@/test/identity-provider";
import { countersign, freePort } from "./command";
import {
  anAction,
  answer,
  barriersOn,
  button,
  test as base,
  expect,
  fillSignIn,
  newAccount,
  packetOf,
  signIn,
  startService,
  unique,
} from "./fixtures";

const mappings = [{ group: "approvers", roles: ["reviewer"], teams: ["Approvers"] }];

const test = base.extend<{ provider: Awaited<ReturnType<typeof startProvider>> }>({
  provider: async ({ service: _ }, use) => {
    const provider = await startProvider(redirectUrl());
    await saveProvider(operator, { ...provider.settings, mappings });
    await use(provider);
    provider.stop();
    await switchPasswordsOn(operator);
    await removeProvider(operator);
  },
});

/** Signs in at the provider as `subject`, whoever was signed in there before. */
async function signOn(page: Page, subject: string) {
  await page.context().clearCookies({ domain: "127.0.0.1" });
  await button(page, "Use single sign-on").click();
  await page.getByLabel("Subject").fill(subject);
  await button(page, "Continue").click();
}

const verified = (email: string, groups?: unknown) => ({ email, email_verified: true, groups });
const isSignedIn = (page: Page) => expect(button(page, "Sign out")).toBeVisible();
const alertOn = (page: Page) => page.getByRole("main").getByRole("alert");
const sessionsOf = (email: string) =>
  runtime().db.session.findMany({ where: { person: { email } } });

test("an admin sets up a provider, and a group's member gets an account with its role and team", async ({
  page,
  browserOf,
  provider,
  service,
}) => {
  await removeProvider(operator);
  const { issuer, clientId, clientSecret } = provider.settings;
  await signIn(page, await newAccount(["admin"]));
  await page.goto("/settings/sign-in");
  await expect(page.getByText(`${service.url}/api/auth/callback/sso`)).toBeVisible();
  await page.getByLabel("Issuer").fill(`${issuer}/wrong`);
  await page.getByLabel("Client ID").fill(clientId);
  await page.getByLabel("Client secret").fill(clientSecret);
  await button(page, "Add a group").click();
  await page.getByLabel("Group", { exact: true }).fill("auditors");
  await page.getByLabel("Teams").fill("Internal audit");
  await page.getByLabel("auditor").check();
  await button(page, "Check and save").click();
  await expect(alertOn(page)).toContainText("answered 404. Check the issuer.");
  await page.getByLabel("Issuer").fill(issuer);
  await button(page, "Check and save").click();
  await expect(page.getByText("Passwords are on")).toBeVisible();
  expect(await barriersOn(page)).toEqual([]);
  expect(await (await page.reload())!.text()).not.toContain(clientSecret);

  const email = `${unique("new")}@example.com`;
  provider.accounts.set("new", { ...verified(email, "auditors"), name: "New auditor" });
  const newcomer = await browserOf();
  await newcomer.goto("/settings");
  await signOn(newcomer, "new");
  await expect(newcomer.getByText(`Signed in as ${email}. single sign-on`)).toBeVisible();
  await expect(newcomer.getByLabel("Present password")).toBeHidden();
  expect(provider.requests).toMatchObject([
    { code_challenge_method: "S256", state: expect.any(String), nonce: expect.any(String) },
  ]);
  await page.goto("/settings/people");
  await expect(page.getByRole("listitem").filter({ hasText: email })).toContainText(
    /New auditor.*single sign-on.*auditor.*Internal audit/,
  );
  await newcomer.goto("/settings/sign-in");
  await expect(newcomer.getByText("Sign-in is managed by admins")).toBeVisible();
  expect((await newcomer.request.get("/api/auth/session")).status()).toBe(404);
});

test("signing in leads to the packet, and leaving the group voids the unused grant", async ({
  page,
  provider,
  account,
  agent,
}) => {
  provider.accounts.set("one", verified(account.email, ["approvers"]));
  const proposal = await agent.propose({ action: anAction() });
  await page.goto(proposal.url);
  await signOn(page, "one");
  await expect(packetOf(page)).toBeVisible();
  await expect(page).toHaveURL(proposal.url);
  await answer(page, "Approve");
  expect((await agent.get(proposal)).grant).toBeDefined();

  // The subject alone says who this is.
  const renamed = `${unique("renamed")}@example.com`;
  provider.accounts.set("one", verified(renamed, []));
  await button(page, "Sign out").click();
  await signOn(page, "one");
  await isSignedIn(page);
  expect(await findViewer({ email: renamed })).toMatchObject({ roles: ["owner"], teams: [] });
  expect(await findViewer({ email: account.email })).toBeUndefined();
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
});

test("an unverified email is refused, and a verified one links", async ({
  page,
  provider,
  account,
}) => {
  provider.accounts.set("one", { email: account.email, groups: ["approvers"] });
  await page.goto("/agents");
  await signOn(page, "one");
  await expect(alertOn(page)).toContainText("did not give an email address that it has verified");
  expect(await barriersOn(page)).toEqual([]);
  expect(await sessionsOf(account.email)).toEqual([]);

  provider.accounts.set("one", verified(account.email));
  await signOn(page, "one");
  await isSignedIn(page);
  await expect(page).toHaveURL("/agents");
});

test("an admin who came through the provider switches passwords off, and the operator on", async ({
  page,
  browserOf,
  provider,
  account,
  service,
}) => {
  const admin = await newAccount(["admin"]);
  provider.accounts.set("admin", verified(admin.email));
  const [other, waiting] = [await browserOf(account), await browserOf()];
  await waiting.goto("/sign-in");
  await signIn(page, admin);
  await page.goto("/settings/sign-in");
  await page.getByRole("link", { name: "Try single sign-on" }).click();
  await signOn(page, "admin");
  await button(page, "Switch passwords off").click();
  await button(page, "Confirm switching off").click();
  await expect(page.getByText("Passwords are off")).toBeVisible();

  await other.reload();
  await expect(button(other, "Use single sign-on")).toBeVisible();
  await expect(other.getByLabel("Password")).toBeHidden();
  await fillSignIn(waiting, account.email);
  await expect(alertOn(waiting)).toContainText("Passwords are switched off");
  await page.goto("/settings/people");
  await button(page, "Invite someone").click();
  await page.getByLabel("Email").fill(`${unique("invited")}@example.com`);
  await button(page, "Add them").click();
  await expect(page.getByText("can now use single sign-on")).toBeVisible();
  expect(await runtime().db.link.count()).toBe(0);

  const command = countersign(["sign-in", "allow-passwords"], {
    ...{ DATABASE_URL: service.databaseUrl, COUNTERSIGN_SECRET: runtime().config.secret },
    COUNTERSIGN_DATA_DIR: test.info().outputPath(),
  });
  await command.printed(/Passwords are on/);
  await fillSignIn(waiting, account.email);
  await isSignedIn(waiting);
});

test("signing in again takes only the same person, and replaces their session", async ({
  page,
  provider,
  account,
}) => {
  provider.accounts.set("one", verified(account.email));
  provider.accounts.set("other", verified((await newAccount(["auditor"])).email));
  await page.goto("/sign-in");
  await signOn(page, "one");
  await isSignedIn(page);
  const [first] = await sessionsOf(account.email);
  expect(first.provedAt).toBeNull();

  await page.goto("/sign-in?again=1&next=/settings");
  await expect(page.getByText("needs a fresh sign-in")).toBeVisible();
  await signOn(page, "other");
  await expect(alertOn(page)).toContainText("signed in someone else");
  expect(await sessionsOf(account.email)).toEqual([first]);
  await signOn(page, "one");
  await expect(page).toHaveURL("/settings");
  expect(provider.requests.at(-1)).toMatchObject({ prompt: "login", max_age: "0" });
  expect(await sessionsOf(account.email)).toMatchObject([{ provedAt: expect.any(Date) }]);

  await page.goto("/sign-in?again=1&next=/agents");
  const email = page.getByLabel("Email");
  await email.evaluate((input) => input.removeAttribute("readonly"));
  await fillSignIn(page, (await newAccount(["auditor"])).email);
  await expect(alertOn(page)).toContainText(`You are signed in as ${account.email}`);
  await fillSignIn(page, account.email);
  await expect(page).toHaveURL("/agents");
  expect(await sessionsOf(account.email)).toMatchObject([{ issuer: null }]);
});

test("a fresh sign-in at the provider is step-up, and an ordinary one is not", async ({
  page,
  provider,
  agent,
}) => {
  const type = unique("billing.credit");
  await saveRoute(operator, {
    name: unique("large"),
    type,
    team: "Approvers",
    stepUp: true,
    allowFreshSignIn: true,
  });
  provider.accounts.set("one", verified(`${unique("new")}@example.com`, ["approvers"]));
  const proposal = await agent.propose({ action: anAction({}, type) });
  await page.goto(proposal.url);
  await signOn(page, "one");
  await button(page, "Approve").click();
  await page.getByLabel("Note (optional)").fill("Checked with the bank");
  await button(page, /^Confirm/).click();
  await expect(page.getByText("Sign in again, then confirm.")).toBeVisible();

  await page.getByRole("link", { name: "sign in again" }).click();
  await expect(page.getByText("needs a fresh sign-in")).toBeVisible();
  await expect(page.getByLabel("Password")).toBeHidden();
  await signOn(page, "one");
  await answer(page, "Approve", () =>
    expect(page.getByLabel("Note (optional)")).toHaveValue("Checked with the bank"),
  );
  await expect(packetOf(page)).toContainText("after a fresh sign-in");
  expect((await agent.redeem(proposal)).status).toBe(200);
});

test("a provider may take the secret only in the request's body", async ({ page, account }) => {
  const provider = await startProvider(redirectUrl(), "client_secret_post");
  try {
    await saveProvider(operator, provider.settings);
    provider.accounts.set("one", verified(account.email));
    await page.goto("/sign-in");
    await signOn(page, "one");
    await isSignedIn(page);
  } finally {
    provider.stop();
    await removeProvider(operator);
  }
});

test("a refusal there, a wrong secret, a stray answer and an outage are each explained", async ({
  page,
  provider,
  account,
}) => {
  provider.accounts.set("one", verified(account.email));
  await page.goto("/api/auth/callback/sso?code=made-up&state=made-up");
  await expect(alertOn(page)).toContainText("did not finish");

  await button(page, "Use single sign-on").click();
  await button(page, "Decline").click();
  await expect(alertOn(page)).toContainText("did not sign you in");

  await saveProvider(operator, { ...provider.settings, clientSecret: "wrong" });
  await signOn(page, "one");
  await expect(alertOn(page)).toContainText("check the client ID and secret");

  provider.stop();
  await button(page, "Use single sign-on").click();
  await expect(alertOn(page)).toContainText("No answer from 127.0.0.1");
  expect(await sessionsOf(account.email)).toEqual([]);
  await fillSignIn(page, account.email);
  await isSignedIn(page);
});

test("it works where the public address is 127.0.0.1", async ({ page, service, account }) => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const node = await startService(service.databaseUrl, { PORT: port, COUNTERSIGN_URL: url });
  const provider = await startProvider(`${url}/api/auth/callback/sso`);
  try {
    await saveProvider(operator, provider.settings);
    provider.accounts.set("one", verified(account.email));
    await page.goto(`${url}/agents`);
    await signOn(page, "one");
    await expect(page).toHaveURL(`${url}/agents`);
  } finally {
    provider.stop();
    await node.stop();
    await removeProvider(operator);
  }
});
