import type { Page } from "@playwright/test";
import { latestVersion } from "@/lib/action-types/versions";
import { operator } from "@/lib/platform/audit";
import { applyPolicy } from "@/lib/policy/apply-policy";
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

const apply = (definition: object) =>
  applyPolicy(operator, {
    name: "policy.json",
    bytes: Buffer.from(JSON.stringify({ actionTypes: [definition] })),
  });
const stored = async (type: string) => JSON.parse((await latestVersion(type))!.definition);

const editorOf = (type: string) => `/actions/edit?type=${type}`;
const previewOf = (page: Page) => page.getByRole("region", { name: "Preview" });
const box = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

async function openField(page: Page, path: string) {
  await expect(button(page, "Save")).toBeEnabled();
  const row = page.getByRole("listitem", { name: path, exact: true });
  await row.getByText(path, { exact: true }).click();
  return row;
}

async function save(page: Page, version: number) {
  await button(page, "Save").click();
  await expect(page.getByText(`Version ${version}, saved by`).first()).toBeVisible();
}

test("an owner describes an action from its calls, and only new proposals use the description", async ({
  reviewer,
  agent,
}) => {
  const type = `${unique("billing")}.refund`;
  const refund = () =>
    agent.propose({ action: anAction({ amount: "25.00", currency: "USD" }, type) });
  const open = await refund();
  await reviewer.goto("/actions");
  const row = reviewer.getByRole("list", { name: "Undescribed types" }).getByRole("listitem");
  await expect(row).toContainText(type);
  expect(await barriersOn(reviewer)).toEqual([]);

  await row.getByRole("link", { name: "Describe this action" }).click();
  await expect(previewOf(reviewer)).toContainText(
    `Refund $25.00 for order ${open.action.target.id}.`,
  );
  await box(reviewer, "Consequence").fill("Give back ");
  await reviewer.getByLabel("Insert a field into “Consequence”").selectOption("params.amount");
  await reviewer.keyboard.type(" today.");
  await expect(previewOf(reviewer)).toContainText("Give back $25.00 today.");
  await reviewer.getByLabel("Impact").selectOption("It cannot be undone");
  await box(reviewer, "Tags").pressSequentially("money, billing");
  await box(reviewer, "Time to decide").fill("4");
  const amount = await openField(reviewer, "params.amount");
  await amount.getByLabel("A reviewer may narrow it").selectOption("To a lower number");
  await button(amount, "Down").click();
  await button(reviewer, "Add a condition").click();
  const condition = reviewer.getByRole("group", { name: "Condition 1" });
  await condition.getByLabel("Field", { exact: true }).fill("params.amount");
  await condition.getByLabel("Test").selectOption("is at most");
  await condition.getByLabel("Value", { exact: true }).fill("50.10");
  await expect(condition).toContainText("params.amount is at most 50.10");
  expect(await barriersOn(reviewer)).toEqual([]);
  await save(reviewer, 1);

  const definition = await stored(type);
  expect(definition).toMatchObject({
    ...{ tags: ["money", "billing"], reviewWithin: "4h" },
    requires: [{ field: "params.amount", op: "lte", value: "50.10" }],
    fields: { "params.amount": { narrow: "lower" } },
  });
  expect(Object.keys(definition.fields)).toEqual(["params.currency", "params.amount"]);
  await reviewer.getByRole("link", { name: "All action types" }).click();
  await expect(reviewer.getByRole("link", { name: type })).toContainText("irreversible");
  await reviewer.goto((await refund()).url);
  await expect(packetOf(reviewer)).toContainText("Give back $25.00 today.");
  await reviewer.goto(open.url);
  await expect(packetOf(reviewer)).toContainText(`Run ${type} on order`);
});

test("a new type is previewed on samples, shows mistakes in place, and survives a reload", async ({
  reviewer,
}) => {
  const type = unique("payout");
  await reviewer.goto("/actions");
  await reviewer.getByRole("link", { name: "New action type" }).click();
  await box(reviewer, "Type").fill(type);
  await box(reviewer, "Consequence").fill("Pay {params.sum}.");
  await button(reviewer, "Add a field").click();
  await reviewer.getByLabel("Field", { exact: true }).fill("params.sum");
  await reviewer.getByLabel("Show as").selectOption("Money");

  await button(reviewer, "Discard changes").click();
  await expect(box(reviewer, "Consequence")).toHaveValue("");
  await button(reviewer, "Undo discard").click();
  await reviewer.reload();
  await expect(box(reviewer, "Consequence")).toHaveValue("Pay {params.sum}.");
  await button(reviewer, "Save").click();
  const currency = reviewer.getByRole("combobox", { name: "Currency" });
  await expect(currency).toBeFocused();
  await expect(currency).toHaveAccessibleDescription(/Money needs a currency/);
  expect(await latestVersion(type)).toBeNull();
  expect(await barriersOn(reviewer)).toEqual([]);

  await currency.fill("EUR");
  await expect(previewOf(reviewer)).toContainText("Pay €25.00.");
  await save(reviewer, 1);
  await expect(reviewer).toHaveURL(editorOf(type));
});

test("a type from a file saves as unchanged, and a newer version is replaced only on purpose", async ({
  reviewer,
  account,
}) => {
  const type = unique("news");
  const definition = {
    ...{ type, owner: account.email, tags: [], recovery: "One.\r\nTwo.", grantFor: "90s" },
    schema: { type: "object", required: ["to"] },
    requires: [{ field: "params.to", each: "any", op: "in", value: [1, "a", null] }],
    fields: {
      "facts.size": { secret: false, change: "recheck", while: { op: "lte", value: 400 } },
    },
  };
  await apply(definition);
  await reviewer.goto(editorOf(type));
  await openField(reviewer, "facts.size");
  await button(reviewer, "Save").click();
  await expect(reviewer.getByText("Nothing has changed since version 1")).toBeVisible();

  await expect(button(reviewer, "Save")).toBeEnabled();
  await box(reviewer, "Recovery").fill("Mine");
  await apply({ ...definition, recovery: "Theirs" });
  await button(reviewer, "Save").click();
  await expect(
    reviewer.getByText("While you were editing, version 2 was saved by the operator"),
  ).toBeVisible();
  await expect(box(reviewer, "Recovery")).toHaveValue("Mine");
  expect((await stored(type)).recovery).toBe("Theirs");
  await button(reviewer, "Keep my draft instead").click();
  await save(reviewer, 3);
  const { owner, ...rest } = definition;
  expect(await stored(type)).toEqual({ ...rest, recovery: "Mine" });

  await reviewer.getByText("All 3 versions").click();
  await reviewer.getByRole("link", { name: "Version 2" }).click();
  await expect(box(reviewer, "Recovery")).toHaveValue("Theirs");
  await expect(box(reviewer, "Recovery")).toBeDisabled();
});

test("the page and its actions admit only those entitled, and a draft uncovers no secret", async ({
  reviewer,
  account,
  agent,
  browserOf,
  service,
}) => {
  const type = unique("login");
  await apply({ type, owner: account.email, fields: { "params.pin": { secret: true } } });
  await agent.propose({ action: anAction({ pin: "the-secret", user: "the-user" }, type) });
  await reviewer.goto(editorOf(type));
  await (await openField(reviewer, "params.pin")).getByLabel("Secret").uncheck();

  // Take the very requests that the page sends, and keep the save from the server.
  const sent = (text: string) =>
    reviewer.waitForRequest((request) => request.postData()?.includes(text) ?? false);
  await reviewer.route("**/actions/edit*", (route) =>
    route.request().postData()?.includes("basedOn") ? route.abort() : route.continue(),
  );
  const [previewing, saving] = [sent("Show {params.pin}"), sent("basedOn")];
  await box(reviewer, "Consequence").fill("Show {params.pin}");
  await expect(previewOf(reviewer)).toContainText("Show (secret)");
  await button(reviewer, "Save").click();
  await expect(reviewer.getByText("Countersign did not answer")).toBeVisible();
  async function replay(page: Page, captured: typeof saving) {
    const request = await captured;
    const { cookie, ...headers } = request.headers();
    const options = { headers: { ...headers, origin: service.url }, data: request.postData() };
    return (await page.request.post(request.url(), options)).text();
  }

  expect(await replay(await browserOf(), saving)).toContain("You are signed out");
  const onlyReviewer = await browserOf(await newAccount(["reviewer"]));
  expect(await replay(onlyReviewer, previewing)).toContain("needs the owner");
  for (const url of ["/actions", editorOf(type)]) {
    await onlyReviewer.goto(url);
    await expect(onlyReviewer.getByRole("main")).toContainText("Action types are for owners");
  }
  const auditor = await browserOf(await newAccount(["auditor"]));
  expect(await replay(auditor, saving)).toContain("needs the owner or admin role");
  for (const page of [auditor, reviewer]) {
    const preview = await replay(page, previewing);
    // A preview would show an auditor content with no record of that.
    expect(preview.includes("the-user")).toBe(page === reviewer);
    expect(preview).not.toContain("the-secret");
  }
  const stranger = await browserOf(await newAccount(["owner"]));
  expect(await replay(stranger, saving)).toContain("Only its owner or an admin");
  expect(await replay(stranger, previewing)).not.toContain("the-user");
  await stranger.goto(editorOf(type));
  await expect(stranger.getByRole("main")).toContainText("You can read this, but not change it");
  await expect(box(stranger, "Consequence")).toBeDisabled();
  await expect(button(stranger, "Save")).toHaveCount(0);
  expect(await barriersOn(stranger)).toEqual([]);
  expect((await latestVersion(type))!.version).toBe(1);

  expect(await replay(reviewer, saving)).toContain('"change":"updated"');
});
