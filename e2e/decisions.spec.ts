import { revisionOf } from "@countersign/sdk";
import { actionTypes } from "@/examples/action-types";
import { migrationAgent } from "@/examples/agents/migration";
import { replyTool } from "@/examples/agents/support";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { operator } from "@/lib/platform/audit";
import { anAction, answer, barriersOn, button, expect, packetOf, test } from "./fixtures";

test.beforeAll(({ service: _ }) =>
  saveActionTypes(
    operator,
    actionTypes.map((type) => definitionInput.parse(type)),
  ),
);

const heading = (page) => page.getByRole("heading", { level: 1 });

test("Approve: the shop refunds what the sentence says, once", async ({
  reviewer,
  refund,
  shop,
}) => {
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);
  await expect(heading(reviewer)).toHaveText(`Refund $25.00 for order ${refund.order}.`);
  await answer(reviewer, "Approve");
  await outcome;
  expect(await shop.refunds()).toMatchObject([{ amount: "25.00" }]);
});

test("Reject: as few steps as approving, and the shop gets nothing", async ({
  reviewer,
  refund,
  shop,
}) => {
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);
  await answer(reviewer, "Reject");
  expect(await outcome).toMatchObject({ status: "rejected" });
  expect(await shop.refunds()).toEqual([]);
});

test("Narrow: more is refused, less is refunded, and the model is told", async ({
  reviewer,
  refund,
  shop,
}) => {
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);
  await answer(reviewer, "Narrow", async () => {
    await reviewer.getByLabel("Amount").fill("30");
    await button(reviewer, /^Confirm/).click();
    await expect(reviewer.getByRole("form").getByRole("alert")).toContainText(
      "below what was asked",
    );
    await reviewer.getByLabel("Amount").fill("14");
    await expect(reviewer.getByRole("form")).toContainText("Refund $14.00");
  });

  expect(await outcome).toMatchObject({
    status: "succeeded",
    narrowed: true,
    message: expect.stringContaining("14.00"),
  });
  expect(await shop.refunds()).toMatchObject([{ amount: "14.00" }]);
  await expect(packetOf(reviewer)).toContainText(/It ran once, as narrowed.*\$25\.00\$14\.00/);
});

test("Draft only: a draft is saved, and nothing reads as done", async ({
  reviewer,
  refund,
  shop,
}) => {
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);
  await answer(reviewer, "Draft only");

  expect(await outcome).toMatchObject({ status: "draft_only" });
  expect([await shop.refunds(), await shop.entries("drafts")]).toMatchObject([
    [],
    [{ about: refund.order }],
  ]);
  await expect(packetOf(reviewer)).toContainText(
    "Draft finished. The action itself has not been done.",
  );
  await reviewer.goto("/history");
  await expect(reviewer.getByRole("row", { name: refund.order })).toContainText(/Draft finished$/);
});

test("Dry run: going live takes a linked proposal, which shows what the dry run found", async ({
  reviewer,
  refund,
  shop,
}) => {
  const rehearsal = refund.call();
  await reviewer.goto(await rehearsal.url);
  await answer(reviewer, "Dry run");
  const rehearsed = await rehearsal.outcome;
  expect(rehearsed).toMatchObject({ status: "dry_run_only" });
  expect(await shop.refunds()).toEqual([]);

  const live = refund.call(revisionOf(rehearsed));
  await reviewer.getByRole("link", { name: /dry run passed/ }).click();
  await expect(packetOf(reviewer)).toContainText(
    /The dry run of this action.*Would refund 25.00 USD/,
  );
  await answer(reviewer, "Approve");
  await live.outcome;
  expect([await shop.refunds(), await shop.entries("dryRuns")].map(({ length }) => length)).toEqual(
    [1, 1],
  );
});

test("Request revision: the reasons reach the agent, and the revision shows what changed", async ({
  reviewer,
  refund,
  shop,
}) => {
  const first = refund.call();
  await reviewer.goto(await first.url);
  await answer(reviewer, "Request revision", async () => {
    await reviewer.getByLabel("Too broad").check();
    await reviewer.getByLabel("Reason").fill("Leave out delivery.");
  });
  const sentBack = await first.outcome;
  expect(sentBack).toMatchObject({
    status: "revision_requested",
    message: expect.stringMatching(/too broad.*Leave out delivery/),
  });
  expect(await shop.refunds()).toEqual([]);

  await shop.touch(refund.order);
  const second = refund.call(revisionOf(sentBack), { amount: "20.00" });
  await reviewer.goto(await second.url);
  await expect(packetOf(reviewer)).toContainText(
    /Changed since the version that reviewer-\w+ reviewed.*\$25\.00\$20\.00Order version fact12/,
  );
  await answer(reviewer, "Approve");
  await second.outcome;
  expect(await shop.refunds()).toMatchObject([{ amount: "20.00" }]);
});

test("Edit: the reviewer is taken to a new packet on the new target, which still needs approval", async ({
  reviewer,
  refund,
  shop,
}) => {
  const other = await shop.addOrder({ id: `${refund.order}-b`, paid: "60.00" });
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);
  await answer(reviewer, "Edit", async () => {
    await reviewer.getByLabel("Amount").fill("40");
    await reviewer.getByLabel("Order", { exact: true }).fill(other.id);
  });

  await expect(heading(reviewer)).toHaveText(`Refund $40.00 for order ${other.id}.`);
  await expect(packetOf(reviewer)).toContainText(/exactly as edited.*\$100\.00\$60\.00/);
  expect(await shop.refunds()).toEqual([]);
  await answer(reviewer, "Approve");
  expect(await outcome).toMatchObject({ status: "succeeded", edited: true });
  expect(await shop.refunds()).toMatchObject([{ order: other.id, amount: "40.00" }]);
});

test("Revoke: a message that waits for its refund is stopped, and too late shows the recovery", async ({
  reviewer,
  refund,
  shop,
  gate,
}) => {
  const run = { id: refund.order };
  const money = refund.call({ run });
  const after = (await money.url).split("/").at(-1);
  const reply = {
    ticket: refund.order,
    from: "a@example.com",
    to: "b@example.com",
    subject: "Refunded",
    body: "Done.",
  };
  const message = replyTool(gate, shop)(reply, { run, after });
  await reviewer.goto(await money.url);
  await reviewer
    .getByRole("link", { name: /^Email b@/ })
    .first()
    .click();
  await expect(packetOf(reviewer)).toContainText("It can run only after Refund $25.00");
  const messageUrl = reviewer.url();
  await answer(reviewer, "Approve");

  await reviewer.goto(messageUrl);
  await answer(reviewer, "Revoke");
  await reviewer.goto(await money.url);
  await expect(packetOf(reviewer)).toContainText(/In the same run: Email b@.*Revoked/);
  await answer(reviewer, "Approve");
  await money.outcome;
  expect(await message).toMatchObject({ status: "revoked" });
  expect(await shop.entries("outbox")).toEqual([]);

  await expect(packetOf(reviewer)).toContainText("It ran once");
  await button(reviewer, "Revoke").click();
  await expect(reviewer.getByRole("form")).toContainText(/too late.*A refund cannot be recalled/);
});

test("a batch is narrowed by unticking, recorded item by item, and its failures come back", async ({
  reviewer,
  gate,
  shop,
}) => {
  const working = migrationAgent(gate, shop, () => undefined);
  await reviewer.getByRole("link", { name: /500 customers/ }).click();
  await expect(packetOf(reviewer)).toContainText(/500 rows, \$[\d,.]+ in total/);
  const batchUrl = reviewer.url();
  await answer(reviewer, "Narrow", async () => {
    await reviewer.getByRole("checkbox", { name: /customer-5002/ }).uncheck();
    await reviewer.getByLabel("Find an item").fill("customer-5500");
    await button(reviewer, "Untick the 1 found").click();
    await expect(reviewer.getByRole("form")).toContainText("498 of 500 kept");
  });

  await expect(packetOf(reviewer)).toContainText(/\d+ succeeded, \d failed/);
  await reviewer.getByLabel("Find a row").fill("failed");
  await expect(packetOf(reviewer).getByRole("row").nth(1)).toContainText("Failed");
  await reviewer
    .getByRole("region", { name: "Inbox" })
    .getByRole("link", { name: /of \d customers.*revision/ })
    .click();
  await expect(reviewer).not.toHaveURL(batchUrl);
  await answer(reviewer, "Approve");
  await working;
  const left = [...(await shop.records("customers"))].filter(([, { points }]) => points > 0);
  expect(left.map(([id]) => id)).toEqual(["customer-5002", "customer-5500"]);
});

test("a control that is unavailable says why", async ({ reviewer, agent }) => {
  await reviewer.goto((await agent.propose({ action: anAction({}) })).url);
  for (const [name, why] of [
    ["Narrow", "Nothing here can be made less"],
    ["Dry run", "has no dry run"],
    ["Edit", "No parameter can be edited"],
  ]) {
    await expect(button(reviewer, name)).toHaveAttribute("aria-disabled", "true");
    await button(reviewer, name).click({ force: true });
    await expect(reviewer.getByRole("group", { name: "Decisions" })).toContainText(why);
  }
  await expect(button(reviewer, /^Confirm/)).toHaveCount(0);
});

test("a whole review works by keyboard alone, and axe finds nothing in any panel", async ({
  reviewer,
  refund,
  shop,
}) => {
  const orders = [refund.order, (await shop.addOrder({ id: `${refund.order}-b` })).id];
  const calls = orders.map((order, n) =>
    refund.call({ expiresInSeconds: 600 * (n + 1) }, { order }),
  );
  const [first, second] = await Promise.all(calls.map(({ url }) => url));
  await expect(reviewer.getByRole("link", { name: /^Refund/ })).toHaveCount(2);
  const { keyboard } = reviewer;

  await keyboard.press("?");
  await expect(reviewer.getByRole("dialog")).toContainText("No single key decides");
  expect(await barriersOn(reviewer)).toEqual([]);
  await keyboard.press("Escape");
  for (const [key, url] of [
    ["j", first],
    ["j", second],
    ["k", first],
  ]) {
    await keyboard.press(key);
    await expect(reviewer).toHaveURL(url);
    await expect(packetOf(reviewer)).toBeFocused();
  }
  const panels = {
    a: "Approve",
    r: "Reject",
    d: "Draft only",
    y: "Dry run",
    v: "Request revision",
    e: "Edit",
    n: "Narrow",
  };
  for (const [key, name] of Object.entries(panels)) {
    await keyboard.press(key);
    await expect(reviewer.getByRole("form", { name })).toBeFocused();
    expect(await barriersOn(reviewer), name).toEqual([]);
    if (key !== "n") await keyboard.press("Escape");
  }
  await keyboard.press("Tab");
  await keyboard.type("9.5");
  await keyboard.press("Enter");
  await expect(reviewer.getByRole("form")).toContainText("Refund $9.50");
  await keyboard.press("Control+Enter");
  await expect(reviewer).toHaveURL(second);
  await expect(packetOf(reviewer)).toBeFocused();
  await keyboard.press("r");
  await keyboard.press("Control+Enter");

  expect(await Promise.all(calls.map(({ outcome }) => outcome))).toMatchObject([
    { status: "succeeded" },
    { status: "rejected" },
  ]);
  expect(await shop.refunds()).toMatchObject([{ amount: "9.50" }]);
});
