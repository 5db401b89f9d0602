import { readFile } from "node:fs/promises";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { anAction, barriersOn, button, expect, newAccount, test, unique } from "./fixtures";

test("an auditor finds who gave a role, reviews access, and is on record for the download", async ({
  account,
  agent,
  browserOf,
}) => {
  const type = unique("billing.credit");
  await agent.propose({ action: anAction({}, type) });
  await updatePerson(operator, { email: account.email, roles: ["reviewer", "owner", "auditor"] });
  const auditor = await newAccount(["auditor"]);
  const page = await browserOf(auditor);
  const tab = (name: string) =>
    page.getByRole("navigation", { name: "History" }).getByRole("link", { name });
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");

  await tab("Changes").click();
  await page
    .getByLabel("By or about")
    .selectOption({ label: `${account.name} (${account.email})` });
  await button(page, "Filter").click();
  await expect(changes.first()).toContainText(
    `The operator changed the account of ${account.name}`,
  );
  await expect(changes.first()).toContainText("reviewer, owner → reviewer, owner, auditor");
  expect(await barriersOn(page)).toEqual([]);

  await expect.poll(() => runtime().db.summary.count({ where: { type } })).toBe(1);
  await tab("Access").click();
  const access = page.getByRole("article", { name: `${type} in production` });
  await expect(access).toContainText("Guard alone");
  await expect(access.getByRole("definition").filter({ hasText: account.name })).toContainText(
    agent.name,
  );
  expect(await barriersOn(page)).toEqual([]);
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download JSON" }).click();
  const { types } = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
  expect(types).toContainEqual(expect.objectContaining({ type, guardOnly: true }));

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  await page.goto("/history/changes?kind=exports");
  await expect(changes.first()).toContainText(`${auditor.name} downloaded the access review`);
  await page.goto("/history/changes?from=yesterday");
  await expect(page.getByText("Give a date such as")).toBeVisible();

  await runtime().db.logHead.updateMany({ data: { problem: "Entry 3 has been changed." } });
  await page.reload();
  await runtime().db.logHead.updateMany({ data: { problem: null } });
  await expect(page.getByText("The log failed its last verification.")).toBeVisible();
});
