import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { runtime } from "@/lib/platform/runtime";
import { packageRoot } from "./command";
import { anAction, answer, barriersOn, button, expect, newAccount, test } from "./fixtures";

const audit = (args: string[], env: object) =>
  spawnSync(process.execPath, ["dist/cli.js", "audit", ...args], {
    ...{ cwd: packageRoot, encoding: "utf8" },
    env: { PATH: process.env.PATH, ...env },
  });

test("an auditor takes a checkpoint, a receipt and an export, and checks them offline", async ({
  agent,
  reviewer,
  browserOf,
}) => {
  const path = (name: string) => test.info().outputPath(name);
  const proposal = await agent.propose({ action: anAction() });
  await reviewer.goto(proposal.url);
  await answer(reviewer, "Approve");
  await agent.report((await agent.redeem(proposal)).body);
  const { db, config } = runtime();
  const unsealed = async () => (await db.event.count()) - (await db.leaf.count());
  await expect.poll(unsealed, { timeout: 20_000 }).toBe(0);

  const page = await browserOf(await newAccount(["auditor"]));
  async function save(link: string, name: string) {
    const downloading = page.waitForEvent("download");
    await page.getByRole("link", { name: link }).click();
    await (await downloading).saveAs(path(name));
    return path(name);
  }
  await page.getByRole("link", { name: "Proof", exact: true }).click();
  await button(page, "Verify now").click();
  await expect(page.getByText("The decision records agree with the log")).toBeVisible();
  expect(await barriersOn(page)).toEqual([]);
  const key = await page.getByRole("figure", { name: "Public key" }).locator("code").innerText();
  const checkpoint = await save("Download checkpoint", "checkpoint.txt");

  await page.goto(proposal.url);
  await page.getByRole("link", { name: "Receipt" }).click();
  await expect(page.getByText("proposal.succeeded")).toBeVisible();
  expect(await barriersOn(page)).toEqual([]);
  const offline = { COUNTERSIGN_DATA_DIR: path("never-made") };
  const receipt = audit(["verify", await save("Download JSON", "receipt.json")], offline);
  expect(receipt.stdout).toContain(`Verified 5 entries of proposal ${proposal.id}`);
  expect(receipt.stdout).toContain("NOT proved: whose log this is");

  const server = { DATABASE_URL: config.databaseUrl, COUNTERSIGN_SECRET: config.secret };
  expect(audit(["export", path("log.jsonl")], server).status).toBe(0);
  expect(audit(["export", path("log.jsonl")], server).stderr).toContain("exists");
  expect(audit(["export", path("no/log.jsonl")], server).stderr).toContain("Cannot write");
  expect(audit(["verify"], server).stdout).toContain("The decision records agree");
  const log = audit(
    ["verify", path("log.jsonl"), "--key", key, "--checkpoint", checkpoint],
    offline,
  );
  expect(log).toMatchObject({ status: 0, stdout: expect.not.stringContaining("NOT proved") });
  expect(audit(["verify", checkpoint], offline).status).toBe(1);
  expect(audit(["verify", path("")], offline).stderr).toMatch(/^Cannot read .*path\.\n$/);
  expect(existsSync(path("never-made"))).toBe(false);
});
