import type { Page } from "@playwright/test";
import { editRuleUrl, ruleFromUrl, ruleUrl } from "@/components/rules/rule-url";
import { operator } from "@/lib/platform/audit";
import { applyPolicy } from "@/lib/policy/apply-policy";
import { exportPolicy } from "@/lib/policy/export-policy";
import { inDollars, is, refundType, run } from "@/test/rule-fixtures";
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

const apply = (policy: object) =>
  applyPolicy(operator, { name: "policy.json", bytes: Buffer.from(JSON.stringify(policy)) });
const rulesAbout = async (type: string) =>
  (await exportPolicy()).rules.filter((rule) => [rule.type].flat().includes(type));

const field = (within, name: string) => within.getByLabel(name, { exact: true });
const rowOf = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });
const wordsOf = (page: Page) => page.getByRole("region", { name: "In plain words" });
const backtestOf = (page: Page) => page.getByRole("region", { name: "Backtest" });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, exact: true });

async function openEditor(page: Page, url: string) {
  await page.goto(url);
  await expect(button(page, "Save")).toBeEnabled();
}

async function save(page: Page) {
  await button(page, "Save").click();
  await page.waitForURL(/rules\/view/);
}

const test = base.extend<{
  /** A described refund that no other test uses. */
  type: string;
  refundOf: (amount: string, params?: object) => { action: ReturnType<typeof anAction> };
  /** Stores an allow rule of the account's, for its agent and that type, and gives its name. */
  allow: (terms?: object) => Promise<string>;
}>({
  type: async ({ service: _ }, use) => {
    const type = `${unique("billing")}.refund`;
    const consequence = "Refund {params.amount} for order {target.id}.";
    await apply({ actionTypes: [{ ...refundType, type, consequence }] });
    await use(type);
  },
  refundOf: ({ type }, use) =>
    use((amount, params) => ({ action: anAction({ amount, currency: "USD", ...params }, type) })),
  allow: ({ account, agent, type }, use) =>
    use(async (terms) => {
      const name = unique("rule");
      const own = { owner: account.email, agent: agent.name, type, expires: "2099-01-01" };
      await apply({ rules: [{ name, effect: "allow", ...own, ...terms }] });
      return name;
    }),
});

test("an owner writes a rule and backtests it; calls pass until the budget ends; disabling ends a grant", async ({
  reviewer: page,
  agent,
  account,
  type,
  refundOf,
}) => {
  const past = { Approve: await agent.propose(refundOf("20.00")) };
  past.Reject = await agent.propose(refundOf("45.00"));
  await agent.propose(refundOf("400.00"));
  for (const [decision, { id }] of Object.entries(past)) {
    await page.goto(`/proposals/${id}`);
    await answer(page, decision);
  }

  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await expect(heading(page, "No rules yet, so a person decides everything")).toBeVisible();
  await page.getByRole("link", { name: "New rule" }).click();
  await expect(wordsOf(page)).toContainText("This allows every type of action");
  await field(page, "Action types").fill(type.slice(0, -3));
  await button(page, `Add ${type}`).click();
  await button(page, "Add a condition").click();
  await field(page, "Field").fill("params.amount");
  await field(page, "Test").selectOption("is at most");
  await expect(field(page, "Test")).not.toContainText(/fingerprint|pinned/);
  await field(page, "Value").fill("50");
  await button(page, "Require that params.currency is USD").click();
  await field(page, "Field to add up").fill("params.amount");
  await field(page, "Largest sum").fill("one hundred");
  await button(page, "Save").click();
  await expect(field(page, "Largest sum")).toBeFocused();
  await expect(field(page, "Largest sum")).toHaveAccessibleDescription(/Give a plain number/);
  await field(page, "Largest sum").fill("90");
  await field(page, "Name").fill("small refunds");
  const sentence = `Allow ${agent.name} to run ${type} in production when amount is at most $50.00 and currency is USD.`;
  await expect(wordsOf(page)).toContainText(sentence);

  await button(page, "Run backtest").click();
  await expect(backtestOf(page)).toContainText(
    /allowed 1 proposal that a person refused.*Refund \$45\.00.*Rejected by.*saved 2 of 3 questions.*1 Outside its conditions/,
  );
  await expect(backtestOf(page).getByRole("link")).toHaveAttribute(
    "href",
    `/proposals/${past.Reject.id}`,
  );
  await field(page, "Largest sum").fill("100");
  await expect(backtestOf(page)).toContainText("Out of date");
  expect(await barriersOn(page)).toEqual([]);

  await button(page, "Save").dblclick();
  await expect(backtestOf(page)).toContainText("Not saved yet");
  await expect(backtestOf(page)).not.toContainText("Out of date");
  expect(await barriersOn(page)).toEqual([]);
  expect(await rulesAbout(type)).toEqual([]);
  await button(page, "Confirm and save anyway").click();
  await expect(page.getByRole("article")).toContainText(sentence);
  await expect(page.getByText(`Version 1, saved by ${account.name}`)).toBeVisible();

  expect((await run(agent, refundOf("49.00"))).status).toBe("executing");
  const unused = await agent.propose(refundOf("49.00"));
  expect(unused.status).toBe("approved");
  const beyond = await agent.propose(refundOf("49.00"));
  expect(beyond.status).toBe("pending");
  await page.reload();
  await expect(page.getByRole("list", { name: "Uses" }).getByText("version 1")).toHaveCount(2);
  expect(await barriersOn(page)).toEqual([]);
  await page.goto(`/proposals/${beyond.id}`);
  await expect(packetOf(page)).toContainText("would pass its budget of $100.00");

  await page.goto("/rules");
  const row = rowOf(page, "small refunds");
  await expect(row.getByRole("meter").first()).toHaveAttribute("aria-valuetext", "$2.00 left");
  expect(await barriersOn(page)).toEqual([]);
  await row.getByRole("button", { name: "Disable" }).click();
  await expect(row).toBeHidden();
  expect((await agent.redeem(unused)).body.proposal.status).toBe("revoked");
  expect((await agent.propose(refundOf("1.00"))).status).toBe("pending");

  await page.getByText("Disabled or long expired (1)").click();
  await row.getByRole("button", { name: "Enable" }).click();
  await expect(row).toContainText("$51.00 left");
  await page.getByLabel("Search rules").fill("$50.00 deploy");
  await expect(heading(page, "No rule has all those words")).toBeVisible();
  await page.getByLabel("Search rules").fill("$50.00 refund");
  await expect(row).toBeVisible();
});

test("a draft from a packet is the next 10 like it for an hour, and loosens with a tick", async ({
  reviewer: page,
  agent,
  type,
  refundOf,
}) => {
  const note = "A long note. ".repeat(30);
  const like = (amount: string, more?: object) => {
    const { action } = refundOf(amount, { note, ...more });
    return { action: { ...action, params: { ...action.params, order: action.target.id } } };
  };
  const proposal = await agent.propose(like("25.00"));
  const order = proposal.action.target.id;
  await page.goto(`/proposals/${proposal.id}`);
  await answer(page, "Approve");
  await openEditor(page, ruleFromUrl(proposal.id));
  await expect(wordsOf(page)).toContainText(`the target is ${order}`);
  await expect(wordsOf(page)).toContainText("At most 10 uses in all.");
  const pinned = page.getByRole("group").filter({ hasText: /^params\.note/ });
  await pinned.getByRole("button", { name: "Edit condition" }).click();
  await expect(field(pinned, "Test")).toHaveValue("fingerprint");
  expect(await barriersOn(page)).toEqual([]);

  await field(page, `Any order, not only ${order}`).check();
  await expect(wordsOf(page)).not.toContainText(order);
  await field(page, "Name").press("Enter");
  await button(page, "Discard changes").click();
  await expect(wordsOf(page)).toContainText(order);
  await button(page, "Undo discard").click();
  await page.reload();
  await expect(page.getByRole("checkbox", { name: `Any order, not only ${order}` })).toBeChecked();
  expect(await rulesAbout(type)).toEqual([]);
  await save(page);
  await expect(page.getByText("It would have saved 1 of 1 question.")).toBeVisible();

  const [rule] = await rulesAbout(type);
  expect(rule).toMatchObject({ agent: agent.name, budget: { uses: 10 } });
  expect((Date.parse(rule.expires) - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
  expect((await agent.propose(like("24.00"))).status).toBe("approved");
  for (const unlike of [like("26.00"), like("24.00", { note: "Other." }), like("1", { fee: 9 })])
    expect((await agent.propose(unlike)).status).toBe("pending");
});

test("opening and saving a rule changes only what was edited", async ({
  reviewer: page,
  agent,
  type,
  allow,
}) => {
  const when = [
    is("params.amount", "lte", 50),
    inDollars,
    is("params.code", "in", [1, "1", true, null, " a, b\nc ", ""]),
    is("params.empty", "eq", ""),
    is("params.gone", "exists", false),
    is("params.body", "fingerprint", "abc"),
    { field: "params.rows", each: "every", item: "email", op: "domain", value: "example.com" },
    { field: "params.amount", op: "lte", other: "facts.paid" },
  ];
  const name = await allow({
    ...{ mode: "live", type: [type, "other.*"], impact: ["irreversible", "read"], tag: ["b", "a"] },
    ...{ environment: "prod*", onBehalfOf: ["Sales, north", "*@example.com"], when, unless: [] },
    ...{ onlyParams: [], unusual: { field: "params.amount", times: 2.5 }, enabled: false },
    budget: [
      { field: "params.amount", limit: 200, per: "90m" },
      { uses: 3, each: "target" },
    ],
    ...{ reviewEvery: "36h", expires: "2098-05-06T07:08:09.123+05:30", stopAfter: { unknown: 2 } },
  });
  const [before] = await rulesAbout(type);
  await openEditor(page, editRuleUrl(name));
  for (const edit of await button(page, "Edit condition").all()) await edit.click();
  await page.getByText(/^Reviewed every 36 hours/).click();
  await expect(field(page, "Unknown outcomes")).toHaveValue("2");
  expect(await barriersOn(page)).toEqual([]);
  await save(page);
  await expect(page.getByText("Nothing has changed since version 1.")).toBeVisible();

  await page.getByRole("link", { name: "Edit" }).click();
  await field(page, "Reason").fill("Routine.");
  await save(page);
  expect(await rulesAbout(type)).toEqual([{ ...before, reason: "Routine." }]);

  await page.getByRole("link", { name: "Edit" }).click();
  for (const effect of ["Deny", "Allow"]) await field(page, effect).check();
  await expect(wordsOf(page)).toContainText("3 uses for each target");
  await field(page, "Deny").check();
  await expect(wordsOf(page)).toContainText(`Never let ${agent.name} run`);
  await save(page);
  const [denial] = await rulesAbout(type);
  expect([denial.when, denial.budget, denial.expires]).toEqual([when, undefined, undefined]);
});

test("a version saved meanwhile is not replaced unseen", async ({
  reviewer: page,
  type,
  allow,
}) => {
  const name = await allow();
  await openEditor(page, editRuleUrl(name));
  await field(page, "Reason").fill("Mine.");
  await allow({ name, reason: "Theirs." });
  await button(page, "Save").click();
  await expect(page.getByText("Version 2 was saved while you were editing.")).toBeVisible();
  expect(await rulesAbout(type)).toMatchObject([{ reason: "Theirs." }]);
  await button(page, "Keep my draft instead").click();
  await save(page);
  expect(await rulesAbout(type)).toMatchObject([{ reason: "Mine." }]);
});

test("a stopped rule's owner is told on every page, and a review restarts it", async ({
  reviewer: page,
  agent,
  allow,
  refundOf,
}) => {
  const name = await allow({ stopAfter: { failures: 1 } });
  const notice = page.getByRole("complementary", { name: "Rules that need attention" });
  await page.reload();
  await expect(notice).toBeHidden();
  await run(agent, refundOf("5.00"), "failed");
  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await expect(notice).toContainText(`${name} needs you: it has stopped after 1 failure.`);

  await page.goto(`/proposals/${(await agent.propose(refundOf("6.00"))).id}`);
  await expect(page.getByRole("link", { name: "Rules 1 to attend to" })).toBeVisible();
  await page.setViewportSize({ width: 375, height: 700 });
  for (const control of ["Approve", "Sign out"])
    await expect(button(page, control)).toBeInViewport({ ratio: 1 });
  expect(await barriersOn(page)).toEqual([]);

  await notice.getByRole("link", { name }).click();
  await expect(page.getByText("Failures since its review: 1 of 1")).toBeVisible();
  await button(page, "Confirm review and restart").click();
  await expect(notice).toBeHidden();
  expect((await agent.propose(refundOf("7.00"))).status).toBe("approved");
});

test("a rule is seen, changed and drafted only by those entitled to", async ({
  reviewer: owner,
  browserOf,
  service,
  agent,
  type,
  allow,
  refundOf,
}) => {
  const proposal = await agent.propose(refundOf("5.00"));
  const name = await allow();
  const [plain, stranger, auditor, admin] = await Promise.all(
    ["reviewer", "owner", "auditor", "admin"].map(async (role) =>
      browserOf(await newAccount([role])),
    ),
  );
  const [missing, forbidden] = ["Nothing is here for you", "You cannot write this rule"];
  const expected = [
    [owner, name, name, "New rule"],
    [plain, "Rules are for owners", forbidden, missing],
    [stranger, missing, missing, missing],
    [auditor, name, forbidden, forbidden],
    [admin, name, name, missing],
  ];
  for (const [page, ...headings] of expected) {
    for (const url of [ruleUrl(name), editRuleUrl(name), ruleFromUrl(proposal.id)]) {
      await page.goto(url);
      await expect(heading(page, headings.shift())).toBeVisible();
    }
  }
  await auditor.goto(`/rules?search=${name}`);
  await expect(rowOf(auditor, name)).toBeVisible();
  await expect(rowOf(auditor, name).getByRole("button")).toHaveCount(0);

  // The owner's own request, sent again from other people's browsers.
  await owner.goto(ruleUrl(name));
  const sent = owner.waitForRequest((request) => "next-action" in request.headers());
  await button(owner, "Disable").click();
  const disabling = await sent;
  await button(owner, "Enable").click();
  await expect(button(owner, "Disable")).toBeVisible();
  const headers = { origin: service.url, "next-action": disabling.headers()["next-action"] };
  for (const page of [plain, stranger, auditor, admin]) {
    await page.request.post(disabling.url(), { headers, data: disabling.postDataBuffer() });
    expect((await rulesAbout(type))[0].enabled).toBe(page === admin ? false : undefined);
  }

  const draft = { name: "tried", effect: "deny", agent: agent.name, type };
  async function backtest(page: Page, origin = service.url) {
    const data = { draft, basedOn: 0, days: 7 };
    const reply = await page.request.post("/rules/backtest", { headers: { origin }, data });
    return `${reply.status()} ${await reply.text()}`;
  }
  expect(await backtest(owner)).toMatch(/^200 \{"progress".*"report".*Refund \$5\.00/s);
  expect(await backtest(owner, "https://elsewhere.example")).toMatch(/^403/);
  expect(await backtest(await browserOf())).toMatch(/^401/);
  expect(await backtest(auditor)).toMatch(/^403/);
  expect(await backtest(stranger)).toContain("is not your agent");

  await openEditor(admin, editRuleUrl(name));
  await button(admin, "Save").click();
  await expect(backtestOf(admin)).toContainText("Left out: 1 proposal that you may not read");
  await expect(button(admin, "Confirm and save anyway")).toBeVisible();
});

test("a denial's backtest shows what it would have stopped, and everybody's words stay text", async ({
  reviewer: page,
  agent,
  type,
  refundOf,
}) => {
  const markup = `<img src=x onerror="document.title='ran'">`;
  const { action } = refundOf("5.00");
  const proposal = await agent.propose({
    action: { ...action, target: { type: "order", id: `${markup}\u202E` } },
  });
  await page.goto(`/proposals/${proposal.id}`);
  await answer(page, "Approve");
  async function expectText(times: number) {
    await expect(page.getByText(markup).locator("visible=true")).toHaveCount(times);
    await expect(page.locator("main img")).toHaveCount(0);
  }

  await openEditor(page, "/rules/edit");
  await field(page, "Deny").check();
  await field(page, "Action types").fill(type);
  await button(page, "Add an exclusion").click();
  await field(page, "Field").fill("target.id");
  await field(page, "Value").fill(markup);
  await button(page, "Save").click();
  await expect(backtestOf(page)).toContainText(
    "It would have stopped 1 proposal that a person or a rule granted.",
  );
  await expect(backtestOf(page).locator("mark")).toHaveCount(1);
  await expectText(3);
  await field(page, "Reason").fill(markup);
  await expect(button(page, "Confirm and save anyway")).toBeHidden();
  await button(page, "Save").click();
  await button(page, "Confirm and save anyway").click();
  await expect(page.getByText("Latest of 1 denial")).toBeVisible();
  await expectText(5);
  await page.goto("/rules");
  await expectText(1);
});
