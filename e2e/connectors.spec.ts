import type { Page } from "@playwright/test";
import { parse, stringify } from "yaml";
import { editorUrl } from "@/components/action-types/editor-url";
import { saveActionTypes } from "@/lib/action-types/save";
import { samples } from "@/lib/connectors/samples";
import { saveConnector } from "@/lib/connectors/save";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { saveRoute } from "@/lib/policy/save-routes";
import { answering, credential, startStripe } from "@/test/destinations";
import {
  anAction,
  answer,
  barriersOn,
  button,
  expect,
  newAccount,
  packetOf,
  test as base,
  unique,
} from "./fixtures";

const test = base.extend({
  stripe: async ({ service: _ }, use) => {
    const stripe = await startStripe();
    await use(stripe);
    stripe.close();
  },
  /** The Stripe sample under a type of its own, with these keys changed. Gives a way to propose. */
  connect: ({ agent, stripe }, use) =>
    use(async (changes = {}) => {
      const type = unique("stripe.refund");
      await saveActionTypes(operator, [{ ...samples.stripe.actionType, type }]);
      const source = stringify({
        ...parse(samples.stripe.source),
        ...{ type, agents: [agent.name], url: stripe.url, ...changes },
      });
      expect(await saveConnector(operator, { source, credential })).toHaveProperty("id");
      return (more = {}) => agent.propose({ action: refundOf(type), ...more });
    }),
});

const refundOf = (type: string) => ({
  type,
  target: { type: "charge", id: "ch_1" },
  params: { amount: 2500 },
});
const requestOn = (page: Page) => page.getByRole("figure", { name: "Request" }).first();

test("an admin adds the Stripe sample, tries it, changes it and removes it", async ({
  browserOf,
  account,
  agent,
  stripe,
}) => {
  test.slow();
  const admin = await browserOf(await newAccount(["admin"]));
  await admin.goto("/settings/connectors");
  await admin.getByRole("link", { name: "Add: Stripe refunds" }).click();
  const definition = admin.getByLabel("Definition");
  const rewrite = async (from: string, to: string) =>
    definition.fill((await definition.inputValue()).replace(from, to));
  await rewrite("https://api.stripe.com", stripe.url);
  await admin.getByLabel("Credential").fill(credential);
  await button(admin, "Save").click();
  await expect(admin.getByRole("main")).toContainText("Choose the agents that may use it");
  await admin.getByLabel(agent.name).check();
  await expect(admin.getByRole("main")).toContainText("also describes the action type");
  await expect(admin.getByRole("main")).toContainText(
    `No route covers every stripe.refund from ${agent.name}`,
  );

  await rewrite("encoding: form", "encoding: xml");
  await button(admin, "Save").click();
  await expect(admin.getByRole("main")).toContainText("1 thing to fix first");
  await expect(admin.getByRole("list", { name: "Mistakes" })).toContainText("Line 5, encoding");
  await expect(admin.getByLabel("Credential")).toHaveValue(credential);
  expect(await barriersOn(admin)).toEqual([]);
  await rewrite("encoding: xml", "encoding: form");
  await button(admin, "Save").click();

  const name = "stripe.refund in production";
  const row = admin.getByRole("listitem", { name });
  await expect(row).toContainText(`Sends to ${new URL(stripe.url).host} for ${agent.name}`);
  await expect(row).toContainText("no conditional write");
  await row.getByRole("button", { name: "Try it" }).click();
  await row.getByLabel("Target").fill("ch_none");
  await row.getByLabel("Params").fill('{"amount": 700}');
  await button(admin, "Show the request").click();
  await expect(row.getByRole("alert")).toContainText("answered 404");
  await row.getByLabel("Target").fill("ch_1");
  await button(admin, "Show the request").click();
  await expect(requestOn(admin)).toContainText("charge=ch_1&amount=700");
  await expect(row.getByRole("status")).toContainText("5000");
  expect(stripe.sent()).toEqual([]);
  await row.getByText("How an agent calls it").click();
  await expect(row).toContainText('countersign.connector("stripe.refund"');
  await expect(row).toContainText("id: params.charge");
  await expect(row).toContainText("call({ charge, amount })");
  expect(await barriersOn(admin)).toEqual([]);

  await saveRoute(operator, {
    name: unique("refunds"),
    type: "stripe.refund",
    person: account.email,
  });
  const [auditor, owner] = [
    await browserOf(await newAccount(["auditor"])),
    await browserOf(account),
  ];
  for (const page of [auditor, owner]) await page.goto("/settings/connectors");
  await expect(auditor.getByRole("listitem", { name })).toContainText(agent.name);
  await expect(auditor.getByRole("listitem", { name })).not.toContainText(/No route|Remove/);
  await expect(owner.getByRole("main")).toContainText("stripe.refund");
  expect(await owner.content()).not.toContain(new URL(stripe.url).host);

  await owner.setViewportSize({ width: 375, height: 700 });
  await owner.reload();
  await expect(owner.getByRole("link", { name: "Connectors" })).toBeInViewport({ ratio: 1 });
  await owner.goto(editorUrl("stripe.refund"));
  await expect(owner.getByRole("region", { name: "Preview" })).toContainText("by a connector");
  expect(await owner.content()).not.toContain(new URL(stripe.url).host);

  await owner.goto((await agent.propose({ action: refundOf("stripe.refund") })).url);
  await expect(packetOf(owner)).toContainText("Refund $25.00 of the Stripe charge ch_1");
  await row.getByRole("link", { name: "Edit" }).click();
  await expect(admin.getByRole("main")).toContainText("makes 1 open proposal stale");
  await admin.reload();
  await expect(admin.getByLabel("Credential")).toHaveValue("");
  expect(await admin.content()).not.toContain(credential);
  await rewrite("path: /v1/refunds", "path: /v2/refunds");
  await button(admin, "Save").click();
  await expect(packetOf(owner)).toContainText("an admin changed how this action is run");
  await expect(requestOn(owner)).toContainText("/v1/refunds");

  await row.getByRole("button", { name: "Remove" }).click();
  await button(admin, "Confirm removal").click();
  await expect(row).toBeHidden();
});

test("a reviewer sees the request, narrows it, and sees it held up and then succeed", async ({
  reviewer,
  connect,
  stripe,
}) => {
  const propose = await connect();
  const proposal = await propose({ facts: { paid: 999_900 } });
  await reviewer.goto(proposal.url);
  const packet = packetOf(reviewer);
  await expect(packet).toContainText("Enforced by a connector");
  await expect(packet).toContainText("$50.00");
  await expect(packet).not.toContainText("9,999");
  await expect(packet).toContainText("A change at the last instant would go unnoticed");
  await expect(requestOn(reviewer)).toContainText("charge=ch_1&amount=2500");
  expect(await reviewer.content()).not.toContain(credential);
  expect(await barriersOn(reviewer)).toEqual([]);

  stripe.trouble.GET.push(...Array(100).fill(answering(503, "Down")));
  await answer(reviewer, "Narrow", async () => {
    await reviewer.getByRole("textbox", { name: "amount" }).fill("10.00");
    await expect(reviewer.getByRole("form")).toContainText("Countersign sends it at once");
  });
  await expect(packet).toContainText(/Not sent yet.*answered 503.*The next try is at/);
  stripe.trouble.GET.length = 0;
  await expect(packet).toContainText("It ran once, as narrowed", { timeout: 30_000 });
  await expect(packet).not.toContainText("Not sent yet");
  expect(stripe.refunds).toMatchObject([{ amount: 1000 }]);
  await expect(requestOn(reviewer)).toContainText(stripe.sent()[0].body);
});

test("a look-up settles an unknown outcome, and the timeline says so", async ({
  reviewer,
  connect,
  stripe,
}) => {
  stripe.endsIn = 500;
  await reviewer.goto((await (await connect())()).url);
  await answer(reviewer, "Approve");
  await expect(packetOf(reviewer)).toContainText("Succeeded · found by a look-up");
  expect(stripe.refunds).toHaveLength(1);
});

test("an unknown outcome blocks a fresh approval until its owner settles it", async ({
  reviewer,
  connect,
  stripe,
}) => {
  // The refund is made, but its key only ever gives back the 500, and there is no look-up.
  stripe.endsIn = 500;
  const propose = await connect({
    lookup: undefined,
    facts: {
      ...parse(samples.stripe.source).facts,
      read: { paid: "body.amount", currency: "body.currency", disputed: "body.disputed" },
    },
  });
  const first = await propose();
  await reviewer.goto(first.url);
  await answer(reviewer, "Approve");
  const packet = packetOf(reviewer);
  await expect(packet).toContainText(/could not settle it.*proved nothing/);
  await expect(packet).toContainText("Sent again under the same key");
  await expect(packet).toContainText("Still unknown after sending again");

  await reviewer.goto((await propose({ key: "again" })).url);
  await expect(packet).toContainText("even with a fresh approval");
  await answer(reviewer, "Approve", () =>
    expect(reviewer.getByRole("form")).toContainText("An earlier attempt’s outcome is unknown"),
  );
  await expect(packet).toContainText(/Not sent yet.*same effect happened\. The next try/);

  const key = stripe.sent()[0].headers["idempotency-key"];
  await button(reviewer, "To reconcile 1").click();
  await reviewer.getByRole("region", { name: "Inbox" }).getByRole("link", { name: key }).click();
  await button(reviewer, "Reconcile").click();
  const panel = reviewer.getByRole("form", { name: "Reconcile" });
  await expect(panel).toContainText(key);
  await expect(panel).toContainText(/Sent \d+ times/);
  await panel.getByText("The exact request").click();
  await expect(panel).toContainText(stripe.sent()[0].body);
  await panel.getByLabel("It happened", { exact: true }).check();
  await panel.getByLabel("What you checked").fill("The dashboard shows re_0.");
  // An answer is refused in the instant of a resend, and the panel keeps it.
  await expect(async () => {
    await button(reviewer, /^Confirm/).click();
    await expect(panel).toBeHidden({ timeout: 3000 });
  }).toPass();
  await expect(packet).toContainText(/Reconciled as succeeded.*The dashboard shows re_0/);
  expect(new Set(stripe.sent().map(({ headers }) => headers["idempotency-key"]))).toEqual(
    new Set([key]),
  );
  expect(stripe.refunds).toHaveLength(1);
});

test("a dry run sends its own request, and the live proposal shows its reply", async ({
  reviewer,
  connect,
  stripe,
}) => {
  const propose = await connect({
    dryRun: { path: "/v1/quotes", body: { of: "{params.amount}" } },
  });
  stripe.trouble.POST.push(answering(200, { fee: "thirty cents" }));
  const first = await propose();
  await reviewer.goto(first.url);
  await answer(reviewer, "Dry run");
  const packet = packetOf(reviewer);
  await expect(packet).toContainText("thirty cents");
  await expect(packet).toContainText("The action itself has not been done");
  await expect(requestOn(reviewer)).toContainText("/v1/quotes");

  await reviewer.goto((await propose({ revises: first.id })).url);
  await expect(packet).toContainText(/as Countersign recorded it.*thirty cents/);
  await expect(requestOn(reviewer)).toContainText("/v1/refunds");
  expect(stripe.sent()).toMatchObject([{ url: "/v1/quotes", body: "of=2500" }]);
});

test("a connector's late reply against the owner is an incident", async ({
  reviewer,
  connect,
  stripe,
}) => {
  const propose = await connect({ timeout: "30s" });
  const proposal = await propose();
  const arrived = new Promise<() => void>((resolve) =>
    stripe.trouble.POST.push((act) => new Promise((reply) => resolve(() => reply(act())))),
  );
  await reviewer.goto(proposal.url);
  await answer(reviewer, "Approve");
  const reply = await arrived;
  // As if the node that sent it had stalled past its lease.
  await runtime().pool.query("UPDATE proposals SET deadline = now() WHERE id = $1", [proposal.id]);
  await reviewer.reload();
  await answer(reviewer, "Reconcile", async () => {
    await reviewer.getByLabel("It did not happen").check();
    await reviewer.getByLabel("What you checked").fill("It is not in the dashboard.");
  });
  await expect(packetOf(reviewer)).toContainText("this is what the agent’s owner found");
  reply();
  await expect(reviewer.getByRole("group", { name: "Incident" })).toContainText(
    "The destination later answered with a different outcome",
  );
  await expect(packetOf(reviewer)).toContainText(/The later reply, which contradicts it.*re_0/);
  expect(stripe.refunds).toHaveLength(1);
});

test("a guarded tool's owner gets its key, and a late report against them is an incident", async ({
  reviewer,
  agent,
}) => {
  const proposal = await agent.propose({ action: anAction() });
  await reviewer.goto(proposal.url);
  await expect(packetOf(reviewer)).toContainText("Enforced by the guard");
  await answer(reviewer, "Approve");
  await agent.redeem(proposal);
  await agent.report(proposal, { status: "unknown" });
  await answer(reviewer, "Reconcile", async () => {
    await expect(reviewer.getByRole("form")).toContainText(`countersign-${proposal.id}`);
    await reviewer.getByLabel("It did not happen").check();
    await reviewer.getByLabel("What you checked").fill("It is not in the ledger.");
  });
  await agent.report(proposal, { status: "succeeded" });
  await expect(reviewer.getByRole("group", { name: "Incident" })).toContainText(
    "later reported a different outcome",
  );
});

test("a type with an audience is enforced by an action token", async ({ reviewer, agent }) => {
  const type = unique("billing.credit");
  await saveActionTypes(operator, [{ type, audience: "https://shop.example.com" }]);
  await reviewer.goto((await agent.propose({ action: anAction(undefined, type) })).url);
  await expect(packetOf(reviewer)).toContainText(
    "Enforced by an action token. If https://shop.example.com demands one",
  );
});
