import type { Page } from "@playwright/test";
import { editRuleUrl, ruleFromUrl } from "@/components/rules/rule-url";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRule } from "@/lib/policy/save-rules";
import { drawSpotChecks } from "@/lib/proposals/spot-checks";
import { run } from "@/test/rule-fixtures";
import {
  anAction,
  answer,
  barriersOn,
  button,
  expect,
  packetOf,
  test as base,
  unique,
} from "./fixtures";

const call = (model = "model-1") => ({ action: anAction(), profile: { model } });
const pins = (page: Page) => page.getByRole("list", { name: "Pinned to" });
const pinBox = (page: Page) => page.getByLabel("Pin it to the agent’s profile and key");
const words = (page: Page) => page.getByRole("region", { name: "In plain words" });

const test = base.extend<{ allow: (terms?: object) => Promise<string> }>({
  allow: ({ account, agent }, use) =>
    use(async (terms) => {
      const rule = { name: unique("rule"), effect: "allow", expires: "2099-01-01", ...terms };
      await saveRule(operator, { ...rule, owner: account.email, agent: agent.name });
      return rule.name;
    }),
});

async function save(page: Page) {
  await button(page, "Save").click();
  await page.waitForURL(/rules\/view/);
}

test("a new rule starts pinned; the agent changes; its owner is told, and pins it again", async ({
  reviewer: page,
  agent,
}) => {
  await page.goto("/rules/edit");
  await expect(page.getByText(/no such call from .* so it is saved unpinned/)).toBeVisible();
  const { id } = await agent.propose(call());
  await page.reload();
  await expect(pinBox(page)).toBeChecked();
  await expect(pins(page)).toHaveText(
    `model "model-1", with the key ending in ${agent.key.slice(-4)}`,
  );
  const name = unique("rule");
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByLabel("Spot-check one use in").fill("5");
  await save(page);
  expect((await agent.propose(call())).status).toBe("approved");

  const asked = await agent.propose(call("<b>model-2</b>"));
  const change = 'model "model-1" → "<b>model-2</b>"';
  await page.goto(`/proposals/${asked.id}`);
  await expect(packetOf(page)).toContainText(change);
  const banner = page.getByRole("complementary", { name: "Rules that need attention" });
  await expect(banner).toContainText(change);
  await banner.getByRole("link", { name }).click();
  await expect(page.getByText("A person is asked again,")).toBeVisible();
  await expect(page.locator(`main a[href="/proposals/${asked.id}"]`)).toBeVisible();
  expect(await barriersOn(page)).toEqual([]);

  await page.goto(editRuleUrl(name));
  await pinBox(page).uncheck();
  await expect(words(page)).toContainText("This loosens the rule: without its pin");
  await pinBox(page).check();
  await expect(words(page)).not.toContainText("This loosens");
  expect(await barriersOn(page)).toEqual([]);
  await button(page, "Pin to the agent as it is now").click();
  await expect(words(page)).toContainText("a profile or a key that its pin did not");
  await save(page);
  await expect(pins(page)).toContainText("<b>model-2</b>");
  await expect(page.getByRole("definition").filter({ hasText: "So far" })).toContainText(
    "one use in 5",
  );
  await expect(banner).toBeHidden();
  expect((await agent.propose(call("<b>model-2</b>"))).status).toBe("approved");

  await page.goto(ruleFromUrl(id));
  await expect(pins(page)).toContainText('"model-1"');
  await page.getByLabel("Any profile and key").check();
  await expect(pinBox(page)).not.toBeChecked();

  await page.goto("/agents");
  await button(page, "Replace key").click();
  await expect(page.getByRole("list", { name: "Keys" })).toContainText(
    `until you pin these rules to it: ${name}`,
  );
});

test("a severe incident sends an earned rule back to its rung", async ({
  reviewer: page,
  agent,
  allow,
}) => {
  const name = await allow({ pin: { profile: call().profile } });
  await runtime().db.rule.update({ where: { name }, data: { earnedAt: new Date() } });
  await page.goto(`/proposals/${(await run(agent, call())).id}`);
  await answer(page, "Report incident", async () => {
    await page.getByRole("radio", { name: /^Severe/ }).check();
    await expect(page.getByText("stops every rule that is pinned")).toBeVisible();
    await page.getByLabel("What went wrong").fill("Credited the wrong account");
  });

  await page.goto(`/proposals/${(await agent.propose(call())).id}`);
  await expect(packetOf(page)).toContainText("A severe incident has sent this work back to people");
  await page.goto("/rules");
  await expect(page.getByRole("link", { name: "Earn it again" })).toHaveAttribute(
    "href",
    `/insights/ladder/rung?agent=${agent.name}&type=billing.credit&environment=production`,
  );
  await expect(button(page, /Confirm review/)).toBeHidden();
});

test("spot checks are answered one after another, and are not counted as waiting", async ({
  reviewer: page,
  agent,
  allow,
}) => {
  await expect(button(page, /^Spot checks/)).toBeHidden();
  const ran = [];
  for (const type of ["billing.credit", "billing.waive"]) {
    const name = await allow({ type });
    ran.push({ name, ...(await run(agent, { action: anAction(undefined, type) })) });
  }
  await drawSpotChecks();

  await page.goto("/inbox");
  await button(page, "Spot checks 2").click();
  await expect(button(page, "For me")).toBeVisible();
  await page.getByRole("link", { name: "Open the first" }).click();
  await expect(packetOf(page)).toContainText("a rule allowed this, and it has already run");
  expect(await barriersOn(page)).toEqual([]);
  await answer(page, "It was fine");
  await page.waitForURL(new RegExp(ran[1].id));
  await answer(page, "It should not have run", async () => {
    await expect(page.getByText(`will stop the rule ${ran[1].name}`)).toBeVisible();
    await page.getByLabel("Why it should not have run").fill("Waived twice");
  });
  await expect(page.getByRole("group", { name: "Incident" })).toContainText("Waived twice");
  await expect(page.getByText("Nothing waits for a spot check.")).toBeVisible();

  await agent.call("POST", `/executions/${ran[0].id}/measures`, { cost: 0.25, score: 0 });
  await page.goto(`/history/${ran[0].id}`);
  await expect(page.getByRole("article", { name: "Record" })).toContainText(
    /Drawn for a spot check.*Spot-checked as fine by .* on screen for.*Measured by .* cost 0.25 · score 0/,
  );
});

test("an approval records the time that its packet was visible, across a reload", async ({
  reviewer: page,
  agent,
}) => {
  const { id } = await agent.propose(call());
  const age = (hours: number) =>
    runtime().pool.query(
      `UPDATE proposals SET "createdAt" = "createdAt" - $2 * interval '1 hour' WHERE id = $1`,
      [id, hours],
    );
  await age(2);
  const setVisibility = (value: string) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await page.clock.install();
  await page.goto(`/proposals/${id}`);
  await expect(button(page, "Approve")).toBeEnabled();
  await page.clock.fastForward("04:00");
  await setVisibility("hidden");
  await page.clock.fastForward("30:00");
  await setVisibility("visible");
  await page.clock.fastForward("03:00");
  await page.reload();
  await answer(page, "Approve", () => page.getByLabel("I did not need to be asked").check());

  await page.goto(`/history/${id}`);
  await expect(page.getByRole("article", { name: "Record" })).toContainText(
    /On screen\s*7 minutes\s*They said\s*I did not need to be asked/,
  );
  // Or the log, which other tests verify, would show this change.
  await age(-2);
});
