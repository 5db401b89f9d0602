import type { Page } from "@playwright/test";
import { saveActionTypes } from "@/lib/action-types/save";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRoute } from "@/lib/policy/save-routes";
import { countersign } from "./command";
import {
  anAction,
  answer,
  barriersOn,
  button,
  expect,
  newAccount,
  packetOf,
  password,
  test as base,
  unique,
} from "./fixtures";

/** Gives a browser Chromium's virtual authenticator. */
async function plugIn(page: Page) {
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("WebAuthn.enable");
  const { authenticatorId } = await cdp.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return {
    recognise: (isUserVerified: boolean) =>
      cdp.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified }),
  };
}

async function addPasskey(page: Page, name = "Laptop") {
  await page.getByLabel("New passkey").fill(name);
  await button(page, "Add passkey").click();
  await expect(page.getByText("Your passkey is added.")).toBeVisible();
}

const ageSignIn = ({ email }) =>
  runtime().db.session.updateMany({
    where: { person: { email } },
    data: { provedAt: new Date(0) },
  });

async function signInAgain(page: Page) {
  await page.getByRole("link", { name: "sign in again" }).click();
  await expect(page).toHaveURL(/sign-in/);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await page.getByRole("button", { name: /^Sign in/ }).click();
}

const test = base.extend({
  /** A proposal that takes two people with passkeys, and a way to bring one to its packet. */
  finance: async ({ agent, browserOf }, use) => {
    const [team, name, type] = [unique("finance"), unique("large"), unique("billing.credit")];
    await saveActionTypes(operator, [{ type, fields: { "params.amount": { narrow: "lower" } } }]);
    const accounts = [
      await newAccount(["reviewer"], [team]),
      await newAccount(["reviewer"], [team]),
    ];
    await saveRoute(operator, { name, type, team, approvals: 2, stepUp: true });
    const proposal = await agent.propose({ action: anAction({ amount: "900" }, type) });
    async function holder(account) {
      const page = await browserOf(account);
      const key = await plugIn(page);
      await page.goto("/settings");
      await addPasskey(page);
      await page.goto(proposal.url);
      return Object.assign(page, key);
    }
    await use({ name, accounts, proposal, holder });
  },
});

test("two people approve with passkeys, and the same person twice counts once", async ({
  agent,
  finance: { accounts, proposal, holder },
}) => {
  const first = await holder(accounts[0]);
  const second = await holder(accounts[1]);
  await expect(packetOf(first)).toContainText("Step-up: each approval takes a passkey.");
  const earlierTab = await first
    .context()
    .browser()
    .newPage({ storageState: await first.context().storageState() });
  await earlierTab.goto(proposal.url);
  await button(earlierTab, "Approve").click();

  await answer(first, "Approve", async () => {
    await expect(first.getByText("Confirming asks for your passkey")).toBeVisible();
    expect(await barriersOn(first)).toEqual([]);
  });
  await button(earlierTab, /^Confirm/).click();
  await expect(earlierTab.getByText("that counts once")).toBeVisible();
  await earlierTab.close();
  expect((await agent.redeem(proposal)).body.code).toBe("not_granted");

  await answer(second, "Approve");
  await expect(packetOf(second).getByText("with a passkey")).toHaveCount(2);
  expect((await agent.redeem(proposal)).status).toBe(200);
});

test("a narrowing restarts the count, and an approver who leaves the team voids the grant", async ({
  agent,
  finance: { accounts, proposal, holder },
}) => {
  const first = await holder(accounts[0]);
  await answer(first, "Approve");
  const second = await holder(accounts[1]);
  await answer(second, "Narrow", () => second.getByRole("textbox", { name: "amount" }).fill("400"));
  await expect(packetOf(first)).toContainText(`Approved by ${accounts[1].name}.1 of 2`);
  await answer(first, "Approve");
  const granted = await agent.get(proposal);
  expect(granted).toMatchObject({
    status: "narrowed",
    grant: { action: { params: { amount: "400" } } },
  });

  await updatePerson(operator, { email: accounts[1].email, teams: [] });
  expect((await agent.redeem(granted)).body.code).toBe("authority_lost");
});

test("a prompt that fails loses nothing typed, and rejecting asks for no passkey", async ({
  agent,
  finance: { accounts, proposal, holder },
}) => {
  const page = await holder(accounts[0]);
  await page.recognise(false);
  await button(page, "Approve").click();
  await page.getByLabel("Note (optional)").fill("Checked with the bank");
  await button(page, /^Confirm/).click();
  await expect(page.getByText("The passkey prompt was cancelled")).toBeVisible();
  await expect(page.getByLabel("Note (optional)")).toHaveValue("Checked with the bank");
  await expect(packetOf(page)).toContainText("0 of 2 approved");

  await button(page, "Cancel").click();
  await answer(page, "Reject");
  expect((await agent.get(proposal)).status).toBe("rejected");
});

test("someone with no passkey signs in again, adds one, and is brought back to what they typed", async ({
  browserOf,
  finance: { accounts, proposal },
}) => {
  const page = await browserOf(accounts[0]);
  await plugIn(page);
  await ageSignIn(accounts[0]);
  await page.goto(proposal.url);
  const typed = [
    [page.getByRole("textbox", { name: "amount" }), "400"],
    [page.getByLabel("Note (optional)"), "Checked with the bank"],
  ];
  await button(page, "Narrow").click();
  for (const [field, text] of typed) await field.fill(text);
  await page.getByLabel("Usable for").selectOption("300");
  await button(page, /^Confirm/).click();
  await expect(page.getByText("This takes a passkey, and you have none.")).toBeVisible();
  await page.getByRole("link", { name: "add a passkey" }).click();
  await signInAgain(page);
  await addPasskey(page);
  await expect(page).toHaveURL(proposal.url);
  await answer(page, "Narrow", async () => {
    await expect(page.getByText("asks for your passkey")).toBeVisible();
    for (const [field, text] of typed) await expect(field).toHaveValue(text);
    await expect(page.getByLabel("Usable for")).toHaveValue("300");
  });
  await expect(packetOf(page)).toContainText("with a passkey");
});

test("a fresh sign-in does where the route allows it", async ({
  browserOf,
  finance: { name, accounts, proposal },
}) => {
  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto(`/settings/routes/edit?name=${name}`);
  await admin.getByLabel("may sign in again instead").check();
  await admin.getByLabel("Remind every", { exact: true }).fill("4");
  await admin.reload();
  await expect(admin.getByLabel("may sign in again instead")).toBeChecked();
  await button(admin, "Save").click();
  await expect(admin.getByRole("listitem", { name })).toContainText(
    "may sign in again instead. Remind them every 4 hours.",
  );

  const page = await browserOf(accounts[0]);
  await ageSignIn(accounts[0]);
  await page.goto(proposal.url);
  await button(page, "Approve").click();
  await button(page, /^Confirm/).click();
  await expect(page.getByText("Sign in again, then confirm.")).toBeVisible();
  await signInAgain(page);
  await answer(page, "Approve");
  await expect(packetOf(page)).toContainText("after a fresh sign-in");
});

test("people rename and remove their passkeys, and an admin removes lost ones", async ({
  browserOf,
  finance: { accounts, proposal, holder },
}) => {
  const page = await holder(accounts[0]);
  await page.goto("/settings");
  const passkeys = page.getByRole("list", { name: "Passkeys" });
  await expect(passkeys).toContainText("never used");
  await button(page, "Rename").click();
  await page.getByLabel("New name").fill("<b>Desk</b>");
  await button(page, "Rename passkey").click();
  await expect(passkeys).toContainText("<b>Desk</b>");

  await page.getByLabel("New passkey").fill("The same device");
  await button(page, "Add passkey").click();
  await expect(page.getByText("already holds one of your passkeys")).toBeVisible();
  await page.reload();
  await expect(passkeys).toContainText("last used");
  await button(page, "Remove").click();
  expect(await barriersOn(page)).toEqual([]);
  await button(page, "Confirm removal").click();
  await expect(passkeys).toBeHidden();

  await addPasskey(page);
  await page.goto(proposal.url);
  await answer(page, "Approve");
  await expect(packetOf(page)).toContainText("1 of 2 approved");
  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto("/settings/people");
  const row = admin.getByRole("listitem").filter({ hasText: accounts[0].email });
  await row.getByRole("button", { name: "Remove passkeys" }).click();
  await button(admin, "Confirm removal").click();
  await expect(row).not.toContainText("passkey");
  await expect(packetOf(page)).toContainText("0 of 2 approved");
});

test("the operator removes lost passkeys", async ({ service, finance: { accounts, holder } }, {
  outputDir,
}) => {
  const page = await holder(accounts[0]);
  const settings = { DATABASE_URL: service.databaseUrl, COUNTERSIGN_DATA_DIR: outputDir };
  await countersign(["user", "remove-passkeys", accounts[0].email], settings).printed(
    /Removed every passkey/,
  );
  await page.reload();
  await button(page, "Approve").click();
  await expect(page.getByText("You have no passkey yet")).toBeVisible();
});
