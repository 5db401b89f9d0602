import { findViewer } from "@/lib/people/standing";
import { decide } from "@/lib/proposals/decide";
import { anAction, barriersOn, button, expect, newAccount, test, unique } from "./fixtures";

test("an owner finds hasty approvals, the numbers behind them, and the proposals", async ({
  account,
  agent,
  reviewer: page,
  browserOf,
}) => {
  const open = () => page.getByRole("link", { name: "Insights" }).click();
  await open();
  await expect(page.getByText("No proposals in this period")).toBeVisible();

  const type = unique("billing.credit");
  const viewer = (await findViewer({ email: account.email }))!;
  for (let n = 0; n < 10; n++) {
    const { id, digest } = await agent.propose({ action: anAction({}, type) });
    await decide(viewer, { id, digest, kind: "approve", readSeconds: 1, needless: n < 3 });
  }
  await page.reload();
  await page.getByLabel("Period").selectOption("7 days");
  await page.getByLabel("Agent", { exact: true }).selectOption(agent.name);
  await button(page, "Show").click();
  await expect(page).toHaveURL(`/insights?period=7d&agent=${agent.name}`);

  // Routes are shared with other specs, and so are the findings about them.
  const finding = (text: string) => page.getByRole("listitem").filter({ hasText: text });
  const hasty = finding(`${account.name} gave 10 of 10 approvals in under 3 seconds.`);
  await expect(hasty.getByRole("link", { name: "Ask less" })).toBeVisible();
  await expect(hasty.getByRole("link", { name: "Change the routes" })).toHaveCount(0);
  await expect(finding("said 3 times").getByRole("link", { name: /a rule/ })).toHaveAttribute(
    "href",
    `/insights/ladder/rung?agent=${agent.name}&type=${type}&environment=production`,
  );
  await page.getByText("Numbers by reviewer").click();
  const load = page.getByRole("region", { name: "Load per reviewer" });
  await expect(load.getByRole("cell")).toHaveText(["0", "10", "0", "0"]);
  expect(await barriersOn(page)).toEqual([]);

  await page.setViewportSize({ width: 390, height: 800 });
  await expect(button(page, "Sign out")).toBeInViewport({ ratio: 1 });
  await page.getByText("Numbers by day").click();
  const days = page.getByRole("group", { name: "Numbers by day" });
  await days.getByRole("row").filter({ hasText: "0%" }).getByRole("link").first().click();
  await expect(page).toHaveURL(/history\?from=/);
  await expect(page.getByRole("row").filter({ hasText: agent.name }).first()).toBeVisible();

  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto("/insights");
  await expect(admin.getByText("An admin sees the routes that lead to nobody")).toBeVisible();
  await expect(admin.getByText(type)).toHaveCount(0);
});

test("work that is often refused leads to a draft that denies just that work", async ({
  account,
  agent,
  reviewer: page,
}) => {
  const type = unique("billing.waive");
  const viewer = (await findViewer({ email: account.email }))!;
  for (let n = 0; n < 10; n++) {
    const { id, digest } = await agent.propose({ action: anAction({ n }, type) });
    await decide(viewer, { id, digest, kind: "request_revision", reasons: ["tone"] });
  }
  await page.goto(`/insights?agent=${agent.name}`);
  await page.getByRole("link", { name: "Write a rule" }).click();
  await expect(page.getByRole("region", { name: "In plain words" })).toContainText(
    `Never let ${agent.name} run ${type} in production.`,
  );
});
