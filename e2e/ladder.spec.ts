import { setTimeout } from "node:timers/promises";
import { Countersign } from "@countersign/sdk";
import { saveActionTypes } from "@/lib/action-types/save";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { decide } from "@/lib/proposals/decide";
import {
  anAction,
  barriersOn,
  button,
  expect,
  newAccount,
  packetOf,
  test,
  unique,
} from "./fixtures";

/** An agent that gives credit through a guarded tool, under whichever model it is told to use. */
async function creditor(agent, account, fields = {}) {
  const type = unique("ladder.credit");
  const amount = { name: "Amount", show: "money", currency: "USD" };
  await saveActionTypes(operator, [
    {
      type,
      owner: account.email,
      recovery: "Take the credit back.",
      fields: { "params.amount": amount, ...fields },
    },
  ]);
  const person = await findViewer({ email: account.email });
  const ran: string[] = [];

  async function call(model: string, amount: string) {
    const credit = new Countersign({ ...agent, profile: { model } }).guard(type, {
      target: ({ order }) => ({ type: "order", id: order }),
      run: ({ amount }) => ran.push(amount),
    });
    let outcome;
    const proposal = await new Promise((onProposed) => {
      outcome = credit({ order: unique("order"), amount }, { onProposed });
    });
    return { proposal, outcome };
  }

  /** After a second, which is the least reading that an owner can ask for. */
  async function approve(calls) {
    await setTimeout(1100);
    for (const { proposal, outcome } of calls) {
      await decide(person, { id: proposal.id, digest: proposal.digest, kind: "approve" });
      await outcome;
    }
  }
  const calls = (model: string, amounts: string[]) =>
    Promise.all(amounts.map((amount) => call(model, amount)));
  return { type, ran, call, calls, approve };
}

async function meetCriteria(page) {
  await page.getByLabel("Least reviewed runs").fill("5");
  await page.getByLabel("Least share of clean runs").fill("50");
  await page.getByLabel("Least seconds of reading").fill("1");
  await button(page, "Save thresholds").click();
  await expect(page.getByRole("list", { name: "Criteria" })).toContainText(
    "5 of 5 reviewed runs were clean, so with 95% confidence at least 54.9% are.",
  );
  await expect(page.getByRole("region", { name: "Suggested rule" })).toBeHidden();
  await button(page, "Record a tested rollback").click();
  await page.getByLabel("What you undid").fill("Took a test credit back.");
  await button(page, "Confirm that it worked").click();
}

const amounts = ["10.00", "12.00", "15.00", "18.00", "20.00"];

test("an agent earns a rule, loses it with its model, and earns it again", async ({
  reviewer: page,
  agent,
  account,
  browserOf,
}) => {
  const { type, ran, call, calls, approve } = await creditor(agent, account);
  const row = page.getByRole("list", { name: "Rungs" }).getByRole("listitem");
  const level = page.getByRole("list", { name: "Level" }).locator("[aria-current]");
  const suggestion = page.getByRole("region", { name: "Suggested rule" });
  await page.goto("/insights/ladder");
  await expect(page.getByRole("heading", { name: "No work to weigh" })).toBeVisible();

  await approve(await calls("model-1", amounts));
  await page.reload();
  await expect(row).toContainText("A rule needs enough clean runs and a tested rollback.");
  await row.getByRole("link", { name: type }).click();
  await expect(level).toHaveText("Ask");
  await expect(page.getByText("Take the credit back.")).toBeVisible();
  await meetCriteria(page);

  await expect(suggestion).toContainText("when Amount is at most $20.00");
  await expect(suggestion).toContainText("It puts no limit on order and the target.");
  await expect(suggestion).toContainText("It would have saved 5 of 5 questions.");
  expect(await barriersOn(page)).toEqual([]);
  const rungUrl = page.url();

  const auditor = await browserOf(await newAccount(["auditor"]));
  await auditor.goto(rungUrl);
  await expect(auditor.getByRole("article")).toContainText("when Amount is at most $20.00");
  await expect(auditor.getByRole("article").getByRole("button")).toHaveCount(0);

  await button(page, "Accept").click();
  await button(page, "Confirm the rule").click();
  await expect(level).toHaveText("Allowed within limits");
  await expect(suggestion).toBeHidden();
  expect(await (await call("model-1", "7.00")).outcome).toMatchObject({ status: "succeeded" });
  expect(ran).toHaveLength(6);

  const fresh = await calls("model-2", amounts);
  expect(fresh.map(({ proposal }) => proposal.status)).toEqual(amounts.map(() => "pending"));
  await page.goto("/insights/ladder");
  await expect(row).toContainText("Regressed");
  await row.getByRole("link", { name: "See the proposal that showed it" }).click();
  await expect(packetOf(page)).toContainText('model "model-1" → "model-2"');
  expect(ran).toHaveLength(6);
  await page.goto(rungUrl);
  await expect(level).toHaveText("Ask");
  await expect(page.getByRole("article")).toContainText("Set aside: 5 reviewed runs.");
  await expect(suggestion).toBeHidden();

  await approve(fresh);
  await page.goto("/insights/ladder");
  await expect(row).toContainText("Ready to graduate");
  expect(await barriersOn(page)).toEqual([]);
  await row.getByRole("link", { name: type, exact: false }).first().click();
  await expect(suggestion).toContainText(`It replaces earned/${agent.name}/${type}/production`);

  await button(page, "Adjust it first").click();
  await button(page, "Save it disabled, and edit").click();
  await expect(page.getByText("The rule stays disabled until you enable it.")).toBeVisible();
  const held = await call("model-2", "7.00");
  expect(held.proposal.status).toBe("pending");
  await agent.call("POST", `/proposals/${held.proposal.id}/withdraw`);
  await held.outcome;
});

test("commands that differ earn no rule, and the page says why", async ({
  reviewer: page,
  agent,
  account,
}) => {
  const { type, calls, approve } = await creditor(agent, account, {
    "params.order": { show: "command" },
  });
  await approve(await calls("model-1", amounts));
  await page.goto(`/insights/ladder/rung?agent=${agent.name}&type=${type}&environment=production`);
  await meetCriteria(page);
  await expect(page.getByRole("article")).toContainText("no rule can bound this work");
  await expect(button(page, "Accept")).toBeHidden();
});

test("a long ladder has pages, and a reviewer who owns nothing has none", async ({
  reviewer: page,
  agent,
  browserOf,
}) => {
  const stem = unique("ladder.step");
  const proposals = [];
  for (let n = 0; n < 25; n++)
    proposals.push(await agent.propose({ action: anAction({}, `${stem}.${n}`) }));
  const rows = page.getByRole("list", { name: "Rungs" }).getByRole("listitem");
  await page.goto(`/insights/ladder?agent=${agent.name}`);
  await expect(rows).toHaveCount(24);
  await page.getByRole("link", { name: "Next" }).click();
  await expect(page).toHaveURL(`/insights/ladder?agent=${agent.name}&page=2`);
  await expect(rows).toHaveCount(1);
  for (const { id } of proposals) await agent.call("POST", `/proposals/${id}/withdraw`);

  const other = await browserOf(await newAccount(["reviewer"]));
  await other.goto("/insights/ladder");
  await expect(other.getByText("The ladder is for owners")).toBeVisible();
});
