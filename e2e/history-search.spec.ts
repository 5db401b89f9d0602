import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import { anAction, answer, barriersOn, button, expect, test } from "./fixtures";

test.use({ timezoneId: "Asia/Kolkata" });

test("a reviewer searches, filters by their own clock, and exports what they found", async ({
  reviewer,
  agent,
  account,
}) => {
  const [kept, other] = [anAction({ memo: "=1+1" }), anAction()];
  const { id, url } = await agent.propose({ action: kept });
  await agent.propose({ action: other });
  await reviewer.goto(url);
  await answer(reviewer, "Approve");
  const rows = reviewer.getByRole("table").getByRole("link");

  await reviewer.goto("/history");
  await expect(rows).toHaveCount(2);
  await reviewer.getByLabel("Words").fill(other.target.id);
  await button(reviewer, "Search").click();
  await expect(rows).toHaveText([new RegExp(other.target.id)]);
  await reviewer.getByRole("link", { name: "Clear" }).click();
  await expect(rows).toHaveCount(2);

  await button(reviewer, "Filters").click();
  await expect(reviewer.getByLabel("Agent").getByRole("option")).toHaveText(["Any", agent.name]);
  await reviewer.getByLabel("Person").selectOption(account.name);
  await reviewer.getByLabel("Decision").selectOption("Approve");
  await reviewer.getByLabel(/^From \(Asia/).fill("2020-01-01T05:30");
  await button(reviewer, "Apply filters").click();
  await expect(reviewer).toHaveURL(/from=2020-01-01T00%3A00%3A00.000Z/);
  await reviewer.reload();
  await expect(reviewer.getByLabel(/^From/)).toHaveValue("2020-01-01T05:30");
  await expect(rows).toHaveAttribute("href", `/history/${id}`);
  expect(await barriersOn(reviewer)).toEqual([]);

  const downloading = reviewer.waitForEvent("download");
  await reviewer.getByRole("link", { name: "Export CSV" }).click();
  const file = await readFile(await (await downloading).path());
  expect([...file.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(parse(file, { bom: true, columns: true })).toMatchObject([
    { id, params: '{"memo":"=1+1"}' },
  ]);

  await reviewer.getByRole("link", { name: "Refused redemptions" }).click();
  await expect(reviewer.getByText("No proposal matches")).toBeVisible();

  await reviewer.goto("/history?outcome=done");
  await expect(reviewer.getByText("Nothing was searched. outcome: Choose from")).toBeVisible();
  await expect(rows).toHaveCount(0);
  expect((await reviewer.request.get("/history/export?format=csv&outcome=done")).status()).toBe(
    400,
  );
});
