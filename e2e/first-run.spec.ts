import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTestDatabase } from "@/test/database";
import { startProcess } from "./command";
import { answer, barriersOn, button, expect, password, startService, test } from "./fixtures";

test("a newcomer gets from the printed link to a first approved action", async ({
  page,
  browserOf,
}) => {
  const database = await createTestDatabase();
  const service = await startService(database.url);
  const folder = await mkdtemp(join(tmpdir(), "first agent "));
  try {
    await page.goto(service.url);
    await expect(page.getByText("There are no accounts yet")).toBeVisible();
    await expect(button(page, /Demo/)).toHaveCount(0);

    const link = await service.printed(/http\S+welcome\S+/);
    await page.goto(link);
    expect(await barriersOn(page)).toEqual([]);
    await page.getByLabel("Name").fill("First account");
    await page.getByLabel("Email").fill("First@Example.com");
    await page.getByLabel("Password").fill(password);
    await page.getByLabel("Keep what agents propose").selectOption("For 90 days");
    await button(page, "Create account").click();

    await expect(page.getByRole("heading", { name: "Send your first proposal" })).toBeVisible();
    expect(await barriersOn(page)).toEqual([]);
    await page.getByRole("link", { name: "Register an agent" }).click();
    await page.getByLabel("Name").fill("greeter");
    await button(page, "Register agent").click();
    const snippet = await page
      .getByRole("figure", { name: /Paste this/ })
      .locator("code")
      .innerText();
    const key = await page
      .getByRole("figure", { name: "Key", exact: true })
      .locator("code")
      .innerText();
    expect(await barriersOn(page)).toEqual([]);
    await page.getByRole("link", { name: "Go to the inbox" }).click();

    const terminal = startProcess("sh", ["-c", snippet], {}, folder);
    await page.getByRole("link", { name: /greeting\.print/ }).click({ timeout: 60_000 });
    expect(terminal.output()).not.toContain("Hello, world");
    await answer(page, "Approve");
    await terminal.printed(/Hello, world\n.*has been done/);
    await expect(page.getByText("It ran once, as shown.")).toBeVisible();

    await page.getByRole("link", { name: "Agents" }).click();
    await expect(page.getByRole("heading", { name: "greeter" })).toBeVisible();
    expect(await page.content()).not.toContain(key);
    const stranger = await browserOf();
    await stranger.goto(link);
    await expect(
      stranger.getByRole("heading", { name: "This link no longer works" }),
    ).toBeVisible();
    for (const secret of [key, password, "world"]) expect(service.output()).not.toContain(secret);
    await page.goto(`${service.url}/settings/retention`);
    await expect(page.getByRole("listitem", { name: "Every action type" })).toContainText(
      "90 days",
    );
  } finally {
    await service.stop();
    await database.drop();
    await rm(folder, { recursive: true });
  }
});
