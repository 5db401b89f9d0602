import type { Page } from "@playwright/test";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { addAgent } from "@/lib/agents/manage-agents";
import { operator } from "@/lib/platform/audit";
import { parse } from "@/lib/platform/parse";
import { saveRule, setRuleEnabled } from "@/lib/policy/save-rules";
import { ruleInput } from "@/lib/rules/rule-input";
import { rawAgent } from "@/test/raw-agent";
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

const small = { when: [is("params.amount", "lte", "50"), inDollars] };

/** A type of refund that no other test uses, and rules about it alone. */
const test = base.extend({
  refunds: async ({ account }, use) => {
    const type = unique("billing.refund");
    const described = {
      ...{ ...refundType, type, consequence: "Refund {params.amount} for order {target.id}" },
      recovery: "Charge the customer again.",
      fields: { ...refundType.fields, "params.token": { secret: true } },
    };
    await saveActionTypes(operator, [parse(definitionInput, described)]);
    await use({
      of: (amount, more = {}) => ({ action: anAction({ amount, currency: "USD", ...more }, type) }),
      async rule(effect, terms) {
        const name = unique(effect);
        const kept = effect === "allow" && { owner: account.email, expires: "2099-01-01" };
        const rule = parse(ruleInput, { name, effect, type, ...kept, ...terms });
        expect((await saveRule(operator, rule)).mistakes).toBeUndefined();
        return name;
      },
    });
  },
});

async function open(page: Page, { id }) {
  await page.goto(`/proposals/${id}`);
  return packetOf(page);
}

async function askWhy(page: Page) {
  await page.getByText("Why?", { exact: true }).click();
  const why = page.getByRole("region", { name: "Why" });
  await expect(why).toBeVisible();
  return why;
}

test("a packet gives the true reason why a person is asked", async ({
  reviewer,
  agent,
  refunds,
}) => {
  const reasonFor = (request) => agent.propose(request).then((one) => open(reviewer, one));
  await expect(await reasonFor(refunds.of("5"))).toContainText("asked: No rule allows this.");

  const budget = { field: "params.amount", limit: 60, per: "24h" };
  const name = await refunds.rule("allow", { ...small, budget });
  await expect(await reasonFor(refunds.of("420"))).toContainText(
    `${name} applies only when amount is at most $50.00.`,
  );
  await expect(await reasonFor(refunds.of("5", { to: "new@example.com" }))).toContainText(
    "a destination that no person has approved",
  );
  await agent.propose(refunds.of("49"));
  await expect(await reasonFor(refunds.of("49"))).toContainText(
    "would pass its budget of $60.00 in any 24 hours. $49.00 is already spent.",
  );
  expect(await barriersOn(reviewer)).toEqual([]);
});

test("what a rule allowed, withdrew or denied never reads as a person's doing", async ({
  reviewer,
  agent,
  refunds,
}) => {
  const allow = await refunds.rule("allow", small);
  const deny = await refunds.rule("deny", { when: [is("params.amount", "gt", 900)] });
  const granted = await agent.propose(refunds.of("5"));

  await reviewer.goto(`/proposals/${granted.id}?view=granted`);
  const packet = packetOf(reviewer);
  await expect(packet.getByRole("status")).toContainText(
    `Allowed by the rule ${allow}, version 1.`,
  );
  await expect(reviewer.getByRole("region", { name: "Inbox" })).toContainText("Allowed by a rule");
  await expect(reviewer.getByRole("main")).not.toContainText("Approved");
  await setRuleEnabled(operator, allow, false);
  await expect(packet.getByRole("status")).toContainText("no longer allows this");

  await setRuleEnabled(operator, allow, true);
  await open(reviewer, await run(agent, refunds.of("6")));
  await expect(packet.getByRole("listitem")).toContainText([
    `Proposed by ${agent.name}`,
    `Allowed by the rule ${allow}, version 3`,
    `Redeemed by ${agent.name}`,
    "Succeeded",
  ]);
  await open(reviewer, await agent.propose(refunds.of("901")));
  await expect(packet.getByRole("status")).toContainText(`Denied by the rule ${deny}, version 1.`);

  await reviewer.goto("/history");
  await expect(reviewer.getByRole("row")).toContainText([
    `Denied by the rule ${deny}`,
    `Allowed by the rule ${allow}, version 3`,
    `Allowed by the rule ${allow}, version 1`,
  ]);
  expect(await barriersOn(reviewer)).toEqual([]);
});

test("Why? marks each condition, keeps secrets, and leaves the agent's text inert", async ({
  reviewer,
  agent,
  refunds,
}) => {
  const allow = await refunds.rule("allow", {
    when: [...small.when, is("params.token", "eq", "HIDDEN")],
    unless: [is("params.memo", "eq", "vip")],
  });
  const ask = await refunds.rule("ask", { when: [is("facts.age", "gt", 30)] });
  const deny = await refunds.rule("deny", { when: [is("params.amount", "gt", 900)] });
  const memo = "<img src=x>\u202e";
  const packet = await open(
    reviewer,
    await agent.propose(refunds.of("25", { token: "HIDDEN", memo })),
  );
  await expect(packet).toContainText(`${ask} may ask about this: it cannot be told whether`);
  expect(await reviewer.content()).not.toContain(deny);

  const why = await askWhy(reviewer);
  await expect(why.getByRole("heading", { level: 3 })).toContainText([ask, allow, deny]);
  await expect(why.getByRole("listitem").getByRole("listitem")).toContainText([
    /“age” is more than 30\. Could not be told\..*no value/,
    /amount is at most \$50\.00\. Met\..*\$25\.00/,
    /token is \(secret\)\. Met\..*\(secret\)/,
    /Unless memo is vip\. Not met.*<img src=x>/,
    /amount is more than 900\. Not met\./,
  ]);
  await expect(why.locator("img")).toHaveCount(0);
  await expect(why.locator("mark")).toHaveCount(1);
  expect(await reviewer.content()).not.toContain("HIDDEN");
  expect(await barriersOn(reviewer)).toEqual([]);
});

test("links to rules are for those who may follow them", async ({
  browserOf,
  service,
  refunds,
}) => {
  const [team, name] = [unique("team"), await refunds.rule("ask", {})];
  const owner = await browserOf(await newAccount(["owner"], [team]));
  const reviewer = await browserOf(await newAccount(["reviewer"], [team]));
  const { key } = await addAgent(operator, { name: unique("shared"), owner: team });
  const proposal = await rawAgent(service.url, key).propose(refunds.of("5"));
  const make = { name: "Make a rule from this" };

  const owners = await open(owner, proposal);
  await expect(owners.getByRole("link", make)).toHaveAttribute(
    "href",
    `/rules/edit?from=${proposal.id}`,
  );
  await expect((await askWhy(owner)).getByRole("link", { name })).toHaveAttribute(
    "href",
    `/rules/view?name=${name}`,
  );
  const reviewers = await open(reviewer, proposal);
  await expect(await askWhy(reviewer)).toContainText(name);
  await expect(
    reviewers.getByRole("link", { name }).or(reviewers.getByRole("link", make)),
  ).toHaveCount(0);
});

test("an owner reports an incident, warned that it stops the rule, and then the recovery", async ({
  reviewer,
  account,
  browserOf,
  agent,
  refunds,
}) => {
  const name = await refunds.rule("allow", { ...small, stopAfter: { incident: "major" } });
  const ran = await run(agent, refunds.of("5"));
  const auditor = await browserOf(await newAccount(["auditor"]));
  await open(auditor, ran);
  await expect(button(auditor, /^Report/)).toHaveCount(0);
  await open(reviewer, ran);
  await expect(button(reviewer, "Report incident")).toBeVisible();
  await expect(button(reviewer, "Report recovery")).toBeHidden();
  await answer(reviewer, "Report incident", async () => {
    const form = reviewer.getByRole("form");
    await form.getByLabel("Minor").check();
    await expect(form).toContainText(`This report will not stop the rule ${name}`);
    await form.getByLabel("Major").check();
    await expect(form).toContainText(`This report will stop the rule ${name}`);
    await form.getByLabel("What went wrong").fill("It went to a closed account.");
    expect(await barriersOn(reviewer)).toEqual([]);
  });

  const next = await open(reviewer, await agent.propose(refunds.of("6")));
  await expect(next).toContainText("it has stopped after an incident");
  await expect(button(reviewer, "Report incident")).toBeHidden();

  const packet = await open(reviewer, ran);
  const incident = packet.getByRole("group", { name: "Incident" });
  await expect(incident).toContainText(/Major incident\..*It went to a closed account\./);
  await expect(incident).toContainText(`up to ${account.name}: Charge the customer again.`);
  await expect(incident).toContainText(`The rule ${name} has stopped`);
  await answer(reviewer, "Report recovery", () => reviewer.getByLabel("Partly recovered").check());
  await expect(incident).toContainText("Major incident. Partly recovered.");
  await expect(packet.getByRole("listitem")).toContainText([
    `Major incident reported by ${account.name}`,
    `Partly recovered according to ${account.name}`,
  ]);
  expect(await barriersOn(reviewer)).toEqual([]);
  await reviewer.goto("/history");
  await expect(reviewer.getByRole("table")).toContainText("Major incident, partly recovered");
});

test("a contradicted outcome is a major incident", async ({ reviewer, agent, refunds }) => {
  await refunds.rule("allow", small);
  const ran = await run(agent, refunds.of("5"));
  await agent.report(ran, { status: "failed" });
  await expect((await open(reviewer, ran)).getByRole("group", { name: "Incident" })).toContainText(
    /Major incident\..*later reported a different outcome/,
  );
  await expect(button(reviewer, "Report recovery")).toBeVisible();
});

test("Pause all stops every agent, and Resume all leaves one that is kept paused", async ({
  reviewer,
  account,
  browserOf,
  agent,
}) => {
  const suspect = unique("suspect");
  await addAgent(operator, { name: suspect, owner: account.email });
  const rowOf = (page, name) => page.getByRole("listitem").filter({ hasText: name });
  const all = reviewer.getByRole("region", { name: "All agents" });
  await reviewer.goto("/agents");
  await button(reviewer, "Pause all").click();
  await expect(all).toContainText("Every agent here is paused");
  await expect(agent.propose({ action: anAction() })).rejects.toThrow("agent_paused");
  expect(await barriersOn(reviewer)).toEqual([]);

  await rowOf(reviewer, suspect).getByRole("button", { name: "Keep paused" }).click();
  await expect(all).toContainText("Resume all leaves 1 agent that was paused by name");
  await button(reviewer, "Resume all").click();
  await expect(all).toContainText("1 of 2 agents is paused");
  expect((await agent.propose({ action: anAction() })).status).toBe("pending");

  const [auditor, admin] = [
    await browserOf(await newAccount(["auditor"])),
    await browserOf(await newAccount(["admin"])),
  ];
  await auditor.goto("/agents");
  await expect(rowOf(auditor, suspect)).toContainText("paused");
  await expect(auditor.getByRole("button", { name: /Pause|Resume/ })).toHaveCount(0);
  await admin.goto("/agents");
  await expect(rowOf(admin, suspect).getByRole("button")).toHaveText(["Resume", "Hand over"]);
  await rowOf(admin, suspect).getByRole("button", { name: "Resume" }).click();
  await expect(rowOf(admin, suspect)).not.toContainText("paused");
});
