import type { Page } from "@playwright/test";
import { addAgent } from "@/lib/agents/manage-agents";
import { disablePerson } from "@/lib/people/manage-people";
import { activePeople } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { rawAgent } from "@/test/raw-agent";
import {
  anAction,
  answer,
  barriersOn,
  button,
  expect,
  newAccount,
  password,
  signIn,
  test,
  unique,
} from "./fixtures";

const rowOf = (page: Page, text: string) =>
  page.getByRole("listitem").filter({ has: page.getByRole("heading"), hasText: text });
const press = (row, name: string) => row.getByRole("button", { name, exact: true }).click();
const shown = (page: Page, name: string) =>
  page.getByRole("figure", { name, exact: true }).locator("code").innerText();

async function isSignedIn(page: Page) {
  await page.goto("/settings");
  return !page.url().includes("/sign-in");
}

test("a person ends a session, and changes their password", async ({
  reviewer,
  account,
  browserOf,
}) => {
  const [second, third] = [await browserOf(account), await browserOf(account)];
  await reviewer.getByRole("link", { name: "Settings" }).click();
  const sessions = reviewer.getByRole("list", { name: "Sessions" }).getByRole("listitem");
  await expect(sessions).toHaveText([/Chrome on .*This session/, /End session/, /End session/]);
  await press(sessions.nth(1), "End session");
  await expect(sessions).toHaveCount(2);
  expect([await isSignedIn(second), await isSignedIn(third)]).toEqual([true, false]);

  await reviewer.getByLabel("Present password").fill("not this one");
  await reviewer.getByLabel("New password").fill("another good password");
  await press(reviewer, "Change password");
  await expect(reviewer.getByText("not your present password")).toBeVisible();
  await reviewer.getByLabel("Present password").fill(password);
  await press(reviewer, "Change password");
  await expect(sessions).toHaveCount(1);
  expect([await isSignedIn(reviewer), await isSignedIn(second)]).toEqual([true, false]);
});

test("an invited person joins by a link that works once, and their words stay text", async ({
  page,
  browserOf,
}) => {
  const [email, markup] = [`${unique("new")}@example.com`, "<img src=x onerror=alert(1)>"];
  await signIn(page, await newAccount(["admin"]));
  await page.goto("/settings/people");
  await press(page, "Invite someone");
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("New team").fill(`team ${markup}`);
  await press(page, "Create invitation link");
  const link = await shown(page, "One-time link");
  const row = rowOf(page, email);
  await expect(row).toContainText("no password yet");

  const guest = await browserOf();
  await guest.goto(link);
  await guest.getByLabel("Name").fill(markup);
  await guest.getByLabel("Password").fill(password);
  await press(guest, "Save and sign in");
  await expect(guest).toHaveURL(/inbox/);
  await guest.goto(link);
  await expect(guest.getByText("no longer works")).toBeVisible();

  await press(row, "Edit");
  await row.getByLabel(/^auditor/).check();
  await press(row, "Save roles and teams");
  await expect(row.getByRole("form")).toBeHidden();
  await expect(row).toContainText(`${markup}password${email}reviewerauditorteam ${markup}`);
  await expect(page.locator("main img")).toHaveCount(0);

  await press(row, "Reset password");
  await press(page, "Hide the link");
  await press(row, "Confirm new link");
  await guest.goto(await shown(page, "One-time link"));
  await expect(guest.getByLabel("Email")).toHaveValue(email);
});

test("disabling shows what is left behind, until an admin hands it over", async ({
  page,
  account,
  agent,
  browserOf,
}) => {
  const [admin, leaver] = [
    await newAccount(["admin", "owner", "reviewer"]),
    await browserOf(account),
  ];
  await signIn(page, admin);
  await page.goto("/settings/people");
  const row = rowOf(page, account.email);
  await press(row, "Disable");
  await expect(row.getByRole("list", { name: "This would leave" })).toContainText(agent.name);
  await press(row, "Confirm disabling");
  await row
    .getByRole("list", { name: "Left behind" })
    .getByRole("link", { name: agent.name })
    .click();
  expect(await isSignedIn(leaver)).toBe(false);

  await press(rowOf(page, agent.name), "Hand over");
  await page.getByLabel("New owner", { exact: true }).selectOption(admin.email);
  await press(page, "Confirm new owner");
  await expect(rowOf(page, agent.name)).toContainText(`Owned by ${admin.email}`);
  await page.goto("/settings/people");
  await expect(row).not.toContainText("Left behind");
  await press(row, "Enable");
  await press(row, "Confirm enabling");
  await expect(row.getByRole("heading")).not.toContainText("disabled");
  await signIn(leaver, account);
});

test("an admin can step down only while there is another", async ({ page }) => {
  for (const { email } of await activePeople(["admin"])) await disablePerson(operator, email);
  const admin = await newAccount(["admin"]);
  await signIn(page, admin);
  await page.goto("/settings/people");
  await press(rowOf(page, admin.email), "Disable");
  await press(page, "Confirm disabling");
  await expect(page.getByText("You are the last admin")).toBeVisible();
  await newAccount(["admin"]);
  await press(page, "Confirm disabling");
  await expect(page).toHaveURL(/sign-in/);
});

test("an auditor reads the people, and a reviewer is shown none", async ({
  reviewer,
  account,
  browserOf,
}) => {
  const auditor = await newAccount(["auditor"]);
  const page = await browserOf(auditor);
  await page.goto("/settings/people");
  await expect(rowOf(page, account.email)).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  await reviewer.goto("/settings/people");
  await expect(reviewer.getByText("People are managed by admins")).toBeVisible();
  await expect(reviewer.getByRole("navigation", { name: "Settings" }).getByRole("link")).toHaveText(
    ["Account", "Notifications", "Routes", "Connectors", "Drill"],
  );
  expect(await reviewer.content()).not.toContain(auditor.email);
});

test("an owner rotates a key with an overlap, revokes it, and adds a scoped one", async ({
  reviewer,
  agent,
}) => {
  const statusOf = async (key: string) =>
    (await rawAgent(agent.url, key).call("POST", "/proposals", { action: anAction() })).status;
  await reviewer.goto("/agents");
  await press(reviewer, "Replace key");
  await reviewer.getByLabel("The old key stops working").selectOption("In an hour");
  await press(reviewer, "Confirm new key");
  const next = await shown(reviewer, "Key");
  const keys = reviewer.getByRole("list", { name: "Keys" }).getByRole("listitem");
  await expect(keys).toHaveText([/works until/, /Made/]);
  expect([await statusOf(agent.key), await statusOf(next)]).toEqual([201, 201]);

  await press(keys.first(), "Revoke");
  await press(reviewer, "Confirm revoking");
  await expect(keys).toHaveCount(1);
  expect([await statusOf(agent.key), await statusOf(next)]).toEqual([401, 201]);

  await press(reviewer, "Add key");
  await reviewer.getByLabel("The key may").selectOption("Execute only");
  await press(reviewer, "Confirm new key");
  await expect(keys).toHaveCount(2);
  expect(await statusOf(await shown(reviewer, "Key"))).toBe(403);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
] as const) {
  test(`every page fits ${width} px, and axe finds nothing serious, ${colorScheme}`, async ({
    page,
  }) => {
    const admin = await newAccount(["reviewer", "owner", "admin"], ["finance"]);
    const { key } = await addAgent(operator, { name: unique("a"), owner: admin.email });
    await signIn(page, admin);
    const agent = rawAgent(new URL(page.url()).origin, key);
    for (let count = 0; count < 10; count++) await agent.propose({ action: anAction() });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const [path, ...panels] of [
      ["/settings"],
      ["/settings/people", "Invite someone", "Disable"],
      ["/agents", "Replace key", "Hand over"],
    ]) {
      await page.goto(path);
      for (const name of panels) await button(page, name).first().click();
      expect(await barriersOn(page), path).toEqual([]);
      const overflowing = await page
        .locator("nav, main, main .overflow-y-auto")
        .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
      expect(overflowing, path).toBe(0);
    }
  });
}

test("taking away a role says first what it would void and leave behind", async ({
  browserOf,
  account,
  reviewer,
  agent,
}) => {
  const proposal = await agent.propose({ action: anAction() });
  await reviewer.goto(proposal.url);
  await answer(reviewer, "Approve");
  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto("/settings/people");
  await rowOf(admin, account.email).getByRole("button", { name: "Edit" }).click();
  const form = admin.getByRole("form", { name: "Save roles and teams" });

  await form.getByRole("checkbox", { name: /^auditor/ }).check();
  await expect(form).toContainText("This voids no approval");
  await form.getByRole("checkbox", { name: /^reviewer/ }).uncheck();
  await expect(form).toContainText("This would void 1 unused approval of theirs");
  await expect(form).toContainText(`This agent has no owner who can review:${agent.name}`);
  expect(await barriersOn(admin)).toEqual([]);
  expect((await agent.get(proposal)).status).toBe("approved");
  await button(admin, "Save roles and teams").click();
  await expect(form).toBeHidden();
  expect((await agent.get(proposal)).status).toBe("revoked");
});
