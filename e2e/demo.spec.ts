import { shopClient } from "@/examples/shop/client";
import { startDestination } from "@/test/destinations";
import { countersign, freePort } from "./command";
import { answer, button, expect, packetOf, test } from "./fixtures";

test("in the demo, an approved refund runs, a rejected one does not, and access takes two", async ({
  page,
}) => {
  const demo = countersign(["demo"], { PORT: await freePort() });
  try {
    await page.goto(await demo.printed(/http:\/\/localhost:\d+/));
    const shop = shopClient(await demo.printed(/ledger is at (\S+)/));
    await demo.printed(/Order 1315: succeeded/);
    const allowedByRule = { order: "1315", amount: "6.00" };
    await button(page, /^Demo reviewer/).click();

    await page.getByRole("link", { name: /order 1234/ }).click();
    await expect(packetOf(page)).toContainText("25.00");
    await expect(packetOf(page)).toContainText("The teapot arrived cracked");
    expect(await shop.refunds()).toMatchObject([allowedByRule]);
    await answer(page, "Approve");
    await demo.printed(/Order 1234: succeeded/);
    expect(await shop.refunds()).toMatchObject([allowedByRule, { order: "1234", amount: "25.00" }]);

    await page
      .getByRole("region", { name: "Inbox" })
      .getByRole("link", { name: /order 1288/ })
      .click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("1288");
    await answer(page, "Reject", () => page.getByLabel("Reason").fill("That is not their card."));
    await demo.printed(/Order 1288: rejected.*That is not their card/);
    expect(await shop.refunds()).toHaveLength(2);

    const access = page
      .getByRole("region", { name: "Inbox" })
      .getByRole("link", { name: /contractor-17/ });
    const scopes = async () => (await shop.records("accounts")).get("contractor-17").access.scopes;
    await access.click();
    await expect(packetOf(page)).toContainText(
      "Asked of security, under the route access-takes-two",
    );
    await answer(page, "Approve");
    await button(page, "Sign out").click();
    await button(page, /^Second reviewer/).click();
    await expect(access).toContainText("1 of 2 approved");
    expect(await scopes()).not.toContain("refunds:write");
    await access.click();
    await answer(page, "Approve");
    await demo.printed(/Access: succeeded/);
    expect(await scopes()).toContain("refunds:write");

    await button(page, "Sign out").click();
    await button(page, /^Demo auditor/).click();
    await expect(page.getByRole("row", { name: /order 1234/ })).toContainText(
      /Approved by Demo reviewer.*Succeeded/,
    );
    await expect(page.getByRole("row", { name: /order 1288/ })).toContainText(
      "Rejected by Demo reviewer",
    );

    await page
      .getByRole("link", { name: /pages\/(?!returns)/ })
      .first()
      .click();
    await expect(page.getByRole("main")).toContainText("Sample data.");
  } finally {
    await demo.stop();
  }
});

test("in the demo, a connector refunds a return, and can reach the shop alone", async ({
  page,
}) => {
  test.slow();
  const demo = countersign(["demo"], { PORT: await freePort() });
  const neighbour = await startDestination(() => [200, {}]);
  try {
    await page.goto(await demo.printed(/http:\/\/localhost:\d+/));
    const shopUrl = await demo.printed(/ledger is at (\S+)/);
    await button(page, /^Demo reviewer/).click();
    await page.getByRole("link", { name: /returned order 1342/ }).click();
    await expect(packetOf(page)).toContainText(`POST ${shopUrl}/refunds`);
    await expect(packetOf(page)).toContainText("The write is conditional");
    await answer(page, "Approve");
    await demo.printed(/Return 1342: succeeded/);
    expect(await shopClient(shopUrl).refunds()).toContainEqual(
      expect.objectContaining({ order: "1342", amount: "64.00" }),
    );

    await button(page, "Sign out").click();
    await button(page, /^Demo admin/).click();
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("link", { name: "Connectors" }).click();
    await page.getByRole("link", { name: "Edit" }).click();
    const definition = page.getByLabel("Definition");
    await definition.fill((await definition.inputValue()).replace(shopUrl, neighbour.url));
    await button(page, "Save").click();
    await expect(page.getByRole("list", { name: "Mistakes" })).toContainText("private, loopback");
  } finally {
    neighbour.close();
    await demo.stop();
  }
});
