import { runtime } from "@/lib/platform/runtime";
import { startMailServer, startReceiver, startSlack } from "@/test/channel-stand-ins";
import { anAction, answer, barriersOn, button, expect, newAccount, test } from "./fixtures";

const rowOf = (page, name) => page.getByRole("listitem", { name, exact: true });
const press = (row, name) => row.getByRole("button", { name, exact: true }).click();

async function add(page, name, fields) {
  await button(page, name).click();
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(String(value));
}

test.afterEach(() => runtime().db.channel.deleteMany());

test("an admin sets up each channel, and a proposal reaches them all", async ({
  browserOf,
  reviewer,
  account,
  agent,
}) => {
  const [smtp, slack, receiver] = await Promise.all([
    startMailServer(),
    startSlack(),
    startReceiver(),
  ]);
  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto("/settings/notifications");

  await add(admin, "Add email", {
    "SMTP server": "127.0.0.1",
    Port: smtp.settings.port,
    "From address": "gate@example.com",
  });
  await admin.getByLabel("Encryption").selectOption("none");
  await button(admin, "Save channel").click();
  await press(rowOf(admin, "Email"), "Send a test");
  await expect.poll(() => smtp.mails.length).toBe(1);

  await add(admin, "Add Slack", {
    "Bot token": slack.settings.credential,
    "Slack channel": "#approvals",
  });
  await admin.getByText("Another address for Slack").click();
  await admin.getByLabel("API address").fill(slack.url);
  expect(await barriersOn(admin)).toEqual([]);
  await button(admin, "Save channel").click();
  await expect(rowOf(admin, "Slack")).toContainText("#approvals");

  await add(admin, "Add a webhook", { Address: receiver.settings.url });
  await button(admin, "Save channel").click();
  await press(rowOf(admin, "Webhook"), "Send a test");
  await expect(rowOf(admin, "Webhook").getByRole("alert")).toContainText("answered 401");
  await expect(admin.getByRole("complementary")).toContainText("not getting through 1 channel");
  receiver.secret = await admin
    .getByRole("figure", { name: "Signing secret" })
    .locator("code")
    .innerText();

  const proposal = await agent.propose({ action: anAction() });
  await expect
    .poll(() => [smtp.mails.length, slack.messages.length, receiver.calls.length])
    .toEqual([2, 1, 1]);
  expect(smtp.mails[1].to).toBe(account.email);
  // A mail scanner opens every link, and that decides nothing.
  const [link] = smtp.mails[1].text.match(/http\S+/);
  await fetch(link);
  await reviewer.goto(link);
  expect(await agent.get(proposal)).toMatchObject({ status: "pending" });
  await answer(reviewer, "Approve");
  await expect.poll(() => JSON.stringify(slack.messages)).toContain(`Approved by ${account.name}`);
  await expect
    .poll(() => receiver.calls.map(({ type }) => type))
    .toEqual(["proposal.pending", "proposal.approved"]);

  await admin.reload();
  await rowOf(admin, "Webhook").getByText("Delivery log").click();
  await expect(admin.getByRole("list", { name: "Delivery log" })).toContainText(
    /proposal.approved.*sent.*Test.*given up/,
  );
  await expect(admin.getByText("not getting through")).toBeHidden();
  expect(await admin.content()).not.toContain(slack.settings.credential);
  expect(await barriersOn(admin)).toEqual([]);

  await reviewer.goto("/settings/notifications");
  await expect(reviewer.getByRole("heading", { name: "Channels" })).toBeHidden();
  await reviewer.getByLabel(/^By email/).uncheck();
  await button(reviewer, "Save choice").click();
  await expect(reviewer.getByText("Your choice is saved.")).toBeVisible();
  await reviewer.reload();
  await expect(reviewer.getByLabel(/^By email/)).not.toBeChecked();
  await Promise.all([smtp, slack, receiver].map((one) => one.close()));
});
