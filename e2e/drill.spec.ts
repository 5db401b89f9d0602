import { runtime } from "@/lib/platform/runtime";
import { countersign } from "./command";
import { anAction, barriersOn, button, expect, test, unique } from "./fixtures";

test("an owner reads the last drill, and takes a type off the untested list with an audience", async ({
  service,
  reviewer: page,
  agent,
}) => {
  const type = unique("billing.credit");
  await agent.propose({ action: anAction(undefined, type) });
  const row = (name) => page.getByRole("listitem", { name, exact: true });
  await page.goto("/settings");
  await page.getByRole("link", { name: "Drill" }).click();
  await expect(page.getByText("No drill has been run.")).toBeVisible();
  await expect(row(type)).toContainText("Bypass not tested");

  const { databaseUrl, secret } = runtime().config;
  const drill = countersign(["drill"], {
    PORT: service.port,
    DATABASE_URL: databaseUrl,
    COUNTERSIGN_SECRET: secret,
  });
  await drill.printed(/bypass not tested/);
  await drill.stop();
  await page.setViewportSize({ width: 320, height: 700 });
  await page.reload();
  await expect(page.getByRole("link", { name: "Drill" })).toBeInViewport({ ratio: 0.9 });
  await expect(page.getByText("All 9 drills held")).toBeVisible();
  await expect(row("two at once")).toContainText("1 effect expected, 1 observed");
  expect(await barriersOn(page)).toEqual([]);

  await page.goto(`/actions/edit?type=${type}`);
  await page.getByLabel("Audience", { exact: true }).fill("the shop");
  await expect(page.getByText("with no spaces")).toBeVisible();
  await page.getByLabel("Audience", { exact: true }).fill("https://shop.example.com");
  await button(page, /^Save/).click();
  await expect.poll(() => runtime().db.actionType.count({ where: { type } })).toBe(1);
  await page.goto("/settings/drill");
  await expect(row("valid")).toBeVisible();
  await expect(row(type)).toBeHidden();
});
