import { updateSummaries } from "@/lib/history/summaries";
import { findViewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { decide } from "@/lib/proposals/decide";
import { erasePart } from "@/test/erase-part";
import { anAction, barriersOn, button, expect, newAccount, test, unique } from "./fixtures";

test("an admin holds a target, releases it, erases it, and sets a type's periods", async ({
  agent,
  account,
  reviewer,
  browserOf,
}) => {
  const action = anAction({ memo: "planted-memo" }, unique("kept.type"));
  const proposal = await agent.propose({ action });
  await decide((await findViewer({ email: account.email }))!, { ...proposal, kind: "reject" });
  const page = await browserOf(await newAccount(["admin"]));
  await page.goto("/settings/retention");
  async function lookUp() {
    await page.getByLabel("About").selectOption("A target");
    await page.getByLabel("Target’s type").fill("order");
    await page.getByLabel("Target’s id").fill(action.target.id);
    await button(page, "Look up").click();
  }

  await lookUp();
  await button(page, "Place a hold").click();
  await page.getByLabel("Reason").fill("A dispute");
  expect(await barriersOn(page)).toEqual([]);
  await button(page, "Confirm hold").click();
  const hold = page.getByRole("listitem").filter({ hasText: action.target.id });
  await expect(hold).toContainText("A dispute");
  await lookUp();
  await expect(page.getByText("Kept because of a hold: 1.")).toBeVisible();
  await expect(button(page, /^Erase/)).toHaveCount(0);

  await hold.getByRole("button", { name: "Release" }).click();
  await button(page, "Confirm release").click();
  await expect(hold).toBeHidden();
  await lookUp();
  await button(page, "Erase 1 proposal").click();
  await button(page, "Confirm erasure").click();
  await expect(page.getByText("Erased the content of 1 proposal.")).toBeVisible();

  await reviewer.goto(`/history/${proposal.id}`);
  await expect(reviewer.getByRole("main")).toContainText(/erased/);
  await expect(reviewer.getByRole("main")).toContainText(account.name);
  expect(await reviewer.content()).not.toContain("planted-memo");
  await button(reviewer, "Lift block").click();
  await button(reviewer, "Confirm lifting").click();
  await expect(button(reviewer, "Lift block")).toBeHidden();
  expect((await agent.propose({ action })).status).toBe("pending");

  await button(page, "Set periods for one type").click();
  await page.getByLabel("Action type", { exact: true }).fill(action.type);
  await page.getByLabel("Params and facts, in days").fill("30");
  await page.getByLabel("Evidence, in days").fill("31");
  await button(page, "Save periods").click();
  await expect(page.getByText("Evidence cannot outlast")).toBeVisible();
  await page.getByLabel("Evidence, in days").fill("10");
  await button(page, "Save periods").click();
  await expect(page.getByRole("listitem", { name: action.type })).toContainText(
    /30 days.*10 days.*7 days/,
  );

  const old = await agent.propose({ action: anAction({}, action.type) });
  await decide((await findViewer({ email: account.email }))!, { ...old, kind: "reject" });
  await updateSummaries();
  await runtime().pool.query(`BEGIN; SET LOCAL session_replication_role = replica;
    UPDATE proposals SET "endedAt" = now() - interval '20 days' WHERE id = '${old.id}';
    UPDATE summaries SET "createdAt" = now() - interval '20 days' WHERE id = '${old.id}'; COMMIT`);
  const row = page.getByRole("listitem", { name: action.type });
  await row.getByRole("button", { name: "Change" }).click();
  await page.getByLabel("Params and facts, in days").fill("13");
  await button(page, "Save periods").click();
  await expect(row.getByRole("form", { name: /^Confirm/ })).toContainText(/13 days.*1 proposal/);
  await button(page, "Confirm periods and erase").click();
  await expect.poll(async () => (await agent.get(old)).erased).toBe(true);
});

test("an incident on an erased proposal is reported from its record, but not by an auditor", async ({
  agent,
  account,
  reviewer,
  browserOf,
}) => {
  const proposal = await agent.propose({ action: anAction() });
  await decide((await findViewer({ email: account.email }))!, { ...proposal, kind: "approve" });
  await agent.report((await agent.redeem(proposal)).body);
  const auditor = await browserOf(await newAccount(["auditor", "admin"]));
  await auditor.goto(`/rules/edit?from=${proposal.id}`);
  await erasePart(proposal, "content");

  await reviewer.goto(`/proposals/${proposal.id}`);
  await expect(reviewer.getByRole("main")).toContainText(/auditor-\w{8}/);
  await button(reviewer, "Report incident").click();
  await reviewer.getByRole("radio", { name: /Minor/ }).check();
  await reviewer.getByLabel("What went wrong").fill("Paid twice");
  expect(await barriersOn(reviewer)).toEqual([]);
  await button(reviewer, "Confirm incident").click();
  await button(reviewer, "Report recovery").click();
  await reviewer.getByRole("radio", { name: "Recovered", exact: true }).check();
  await button(reviewer, "Confirm recovery").click();
  await expect(button(reviewer, "Confirm recovery")).toBeHidden();

  await auditor.goto(`/history/${proposal.id}`);
  await expect(auditor.getByRole("main")).toContainText("Paid twice");
  await expect(button(auditor, /^Report/)).toHaveCount(0);
});
