import type { Page } from "@playwright/test";
import { saveActionTypes } from "@/lib/action-types/save";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { saveRoute } from "@/lib/policy/save-routes";
import { definitionOfRoute, loadRoutebook } from "@/lib/rules/routebook";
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
  /** A team of three reviewers, a type of its own, and a way to route the agent's calls to them. */
  finance: async ({ agent }, use) => {
    const [team, name, type] = [unique("finance"), unique("large"), unique("billing.credit")];
    const members = [];
    for (let count = 0; count < 3; count++) members.push(await newAccount(["reviewer"], [team]));
    await saveActionTypes(operator, [
      {
        type,
        consequence: "Credit {params.amount} to order {target.id}.",
        fields: { "params.amount": { narrow: "lower" } },
      },
    ]);
    const when = [{ field: "params.amount", op: "gt", value: "500" }];
    const route = async (more = {}) =>
      expect(
        await saveRoute(operator, { name, agent: agent.name, when, team, approvals: 2, ...more }),
      ).toHaveProperty("value");
    const propose = (params = { amount: "900" }) =>
      agent.propose({ action: anAction(params, type) });
    await use({ team, name, type, members, route, propose });
  },
});

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const whoDecides = (page: Page) => page.getByRole("list", { name: "Who decides" });
const rowOf = (page: Page, name: string) => page.getByRole("listitem", { name });
const stored = async (name: string) =>
  definitionOfRoute((await loadRoutebook()).routes.find((one) => one.name === name));

async function at(url: string, opening: Promise<Page>) {
  const page = await opening;
  await page.goto(url);
  return page;
}

test("an admin writes a route in the form, changes it, and disables it", async ({
  browserOf,
  agent,
  reviewer,
  finance: { team, name, type, propose },
}) => {
  const admin = await at("/settings/routes", browserOf(await newAccount(["admin"])));
  await admin.getByRole("link", { name: "New route" }).click();
  await field(admin, "Name").fill(name);
  await button(admin, "Save").click();
  await expect(field(admin, "Team")).toHaveAttribute("aria-invalid", "true");
  await field(admin, "Team").selectOption(team);
  await field(admin, "Approvals").fill("4");
  await admin.getByLabel("Four eyes").check();
  await field(admin, "Agents").fill(agent.name);
  await field(admin, "Action types").fill(type);
  await button(admin, "Add a condition").click();
  await field(admin, "Field").fill("params.amount");
  await field(admin, "Test").selectOption("gt");
  await field(admin, "Value").fill("500");
  await expect(admin.getByText("Nobody can satisfy this route")).toBeVisible();
  expect(await barriersOn(admin)).toEqual([]);
  await button(admin, "Save").click();

  const row = rowOf(admin, name);
  await expect(row).toContainText(
    `Ask 4 different people in ${team} before ${agent.name} runs ${type} when`,
  );
  await expect(row).toContainText("has fewer than the 4 active reviewers");
  await row.getByRole("link", { name: "Edit" }).click();
  await field(admin, "Approvals").fill("2");
  await button(admin, "Save").click();
  await expect(row).toContainText("version 2");
  await expect(row).not.toContainText("Nobody can satisfy");
  await row.getByText("History").click();
  await expect(row.getByRole("insertion")).toHaveText("2");
  expect(await barriersOn(admin)).toEqual([]);

  await reviewer.goto((await propose()).url);
  await expect(reviewer.getByText("You can read this, but not decide it")).toBeVisible();
  await expect(packetOf(reviewer)).not.toContainText("The agent’s owner, ");
  await row.getByRole("button", { name: "Disable" }).click();
  await expect(row.getByRole("button", { name: "Enable" })).toBeVisible();
  await reviewer.reload();
  await expect(button(reviewer, "Approve")).toBeVisible();
  await expect(packetOf(reviewer)).toContainText("Routed anew");
  await row.getByRole("button", { name: "Enable" }).click();
  await expect(row).toContainText("version 4");
  await reviewer.reload();
  await expect(whoDecides(reviewer)).toContainText(name);
});

test("the editor keeps all that a policy file said, and refuses to replace a newer version", async ({
  browserOf,
  finance: { team, name, route },
}) => {
  const terms = {
    ...{ impact: "irreversible", tag: ["money", "pii"], environment: "prod*", onBehalfOf: "vip-*" },
    ...{ unless: [{ field: "params.amount", op: "lte", other: "facts.paid" }], enabled: false },
    ...{ stepUp: false, allowRules: true, escalate: { after: "90m", team } },
  };
  await route(terms);
  const before = await stored(name);
  const url = `/settings/routes/edit?name=${name}`;
  const admin = await at(url, browserOf(await newAccount(["admin"])));
  await field(admin, "Approvals").fill("3");
  await button(admin, "Save").click();
  await expect(rowOf(admin, name)).toContainText(`After 90 minutes, ask ${team} too.`);
  expect(await stored(name)).toEqual({ ...before, approvals: 3 });

  await admin.goto(url);
  await route({ ...terms, approvals: 1 });
  await button(admin, "Save").click();
  await expect(admin.getByText("Someone has saved version 3")).toBeVisible();
  expect((await stored(name)).approvals).toBe(1);
});

test("it takes two people, and the same person twice counts once", async ({
  browserOf,
  agent,
  finance: { team, name, members, route, propose },
}) => {
  await route({ fourEyes: true, escalate: { after: "4h", team } });
  const proposal = await propose();
  const first = await at(proposal.url, browserOf(members[0]));
  await expect(whoDecides(first)).toContainText(`Asked of ${team}, under the route ${name}`);
  await expect(whoDecides(first)).toContainText("The agent named nobody that it acts for");
  await expect(whoDecides(first)).toContainText(`Escalates to ${team}`);
  await first.getByText("Why?").click();
  await expect(first.getByRole("region", { name: "Why" })).toContainText(`${name}, version 1`);

  const earlierTab = await at(proposal.url, browserOf(members[0]));
  await button(earlierTab, "Approve").click();
  await answer(first, "Approve", async () => {
    await expect(first.getByText("This grants nothing yet")).toBeVisible();
    await field(first, "Usable for").selectOption("5 minutes");
    expect(await barriersOn(first)).toEqual([]);
  });
  await expect(first.getByText("Approval recorded, nothing granted yet")).toBeVisible();
  await expect(
    first.getByText("You have approved this. It waits for 1 other person."),
  ).toBeVisible();
  await expect(button(first, "Approve")).toBeDisabled();
  await expect(first.getByText("is not available")).toBeHidden();
  await button(earlierTab, /^Confirm/).click();
  await expect(earlierTab.getByText("that counts once")).toBeVisible();
  expect((await agent.redeem(proposal)).body.code).toBe("not_granted");

  const second = await at(proposal.url, browserOf(members[1]));
  await expect(second.getByRole("link", { name: "1 of 2 approved" })).toBeVisible();
  await expect(whoDecides(second)).toContainText(`Approved by ${members[0].name}`);
  await answer(second, "Approve", () =>
    expect(second.getByText(/last approval needed.*so far 5 minutes/)).toBeVisible(),
  );
  await expect(packetOf(second)).toContainText(
    `Approved by ${members[0].name} and ${members[1].name}`,
  );
  expect((await agent.redeem(proposal)).status).toBe(200);
});

test("a narrowing restarts the count, and so does Draft only", async ({
  browserOf,
  agent,
  finance: { members, route, propose },
}) => {
  await route();
  const proposal = await propose();
  const first = await at(proposal.url, browserOf(members[0]));
  await answer(first, "Approve");
  const second = await at(proposal.url, browserOf(members[1]));
  await answer(second, "Narrow", async () => {
    await second.getByRole("textbox", { name: "amount" }).fill("400");
    await expect(
      second.getByText(`It clears the earlier approval by ${members[0].name}`),
    ).toBeVisible();
  });
  await expect(packetOf(first)).toContainText("This offer has been narrowed.");
  await expect(whoDecides(first)).toContainText(`Approved by ${members[1].name}.1 of 2`);
  expect((await agent.get(proposal)).status).toBe("pending");

  await answer(first, "Draft only");
  await expect(packetOf(second)).toContainText("narrowed and reduced to a draft");
  await answer(second, "Approve", () => expect(second.getByText("not its delivery")).toBeVisible());
  expect(await agent.get(proposal)).toMatchObject({
    status: "draft_only",
    grant: { action: { params: { amount: "400" } } },
  });
});

test("an approver who leaves the team before redemption voids the grant", async ({
  browserOf,
  agent,
  finance: { members, route, propose },
}) => {
  await route();
  const proposal = await propose();
  const first = await at(proposal.url, browserOf(members[0]));
  await answer(first, "Approve");
  await answer(await at(proposal.url, browserOf(members[1])), "Approve");
  expect((await agent.get(proposal)).status).toBe("approved");

  await updatePerson(operator, { email: members[1].email, teams: [] });
  expect((await agent.redeem(proposal)).body.code).toBe("authority_lost");
  await expect(packetOf(first)).toContainText("no longer have the authority");
});

test("a route in doubt applies, and Reroute hands its seat to a colleague", async ({
  browserOf,
  agent,
  finance: { members, route, propose },
}) => {
  await route({ approvals: 1 });
  const proposal = await propose({ amount: "plenty" });
  const first = await at(proposal.url, browserOf(members[0]));
  await expect(whoDecides(first)).toContainText("A route in doubt applies");
  await answer(first, "Reroute", async () => {
    await expect(first.getByRole("checkbox")).toHaveCount(3);
    await button(first, /^Confirm/).click();
    await expect(first.getByText("Choose among the reviewers")).toBeVisible();
    await first.getByLabel(members[1].email).check();
    expect(await barriersOn(first)).toEqual([]);
  });
  await expect(whoDecides(first)).toContainText(`Rerouted to ${members[1].name}`);
  await expect(first.getByText("has been rerouted to someone else")).toBeVisible();
  await expect(button(first, "Approve")).toBeHidden();

  await answer(await at(proposal.url, browserOf(members[1])), "Approve");
  expect((await agent.get(proposal)).status).toBe("approved");
});

test("an admin reassigns what nobody can decide, without reading it", async ({
  browserOf,
  agent,
  account,
  reviewer,
  finance: { name, type, route, propose },
}) => {
  await route({ team: undefined, person: account.email, approvals: 1, fourEyes: true });
  const substitute = await newAccount(["reviewer"]);
  const proposal = await propose({ amount: "900", memo: "the-parameter" });
  await reviewer.goto(proposal.url);
  await expect(packetOf(reviewer)).toContainText("Nobody can decide this");
  await expect(reviewer.getByText("Its route needs four eyes")).toBeVisible();
  const notice = (page) => page.getByRole("complementary", { name: "Routes that need attention" });
  await expect(notice(reviewer)).toBeHidden();
  await reviewer.goto("/settings/routes");
  await expect(rowOf(reviewer, name)).toBeVisible();
  await expect(button(reviewer, "Reassign")).toBeHidden();

  const admin = await browserOf(await newAccount(["admin"]));
  await expect(notice(admin)).toContainText(/Nobody can decide \d+ pending/);
  await notice(admin).getByRole("link").click();
  const row = rowOf(admin, `${type} from ${agent.name}`);
  await expect(row).toContainText(`Under ${name}`);
  const sent = await (await admin.request.get("/settings/routes")).text();
  expect(sent).toContain(proposal.id);
  expect(sent).not.toMatch(new RegExp(`the-parameter|${proposal.action.target.id}`));
  await row.getByRole("button", { name: "Reassign" }).click();
  await expect(row.getByLabel(account.email)).toHaveCount(0);
  await row.getByLabel(substitute.email).check();
  expect(await barriersOn(admin)).toEqual([]);
  await button(admin, /^Confirm/).click();
  await expect(row).toBeHidden();

  const chosen = await at(proposal.url, browserOf(substitute));
  await expect(packetOf(chosen)).toContainText("Reassigned by admin-");
  await answer(chosen, "Approve");
  expect((await agent.get(proposal)).status).toBe("approved");
});

test("admins change routes, owners and auditors read them, and reviewers do neither", async ({
  browserOf,
  finance: { name, members, route },
}) => {
  await route();
  const editor = `/settings/routes/edit?name=${name}`;
  for (const role of ["owner", "auditor"]) {
    const reader = await at("/settings/routes", browserOf(await newAccount([role])));
    await expect(rowOf(reader, name)).toContainText("Ask 2 different people");
    await expect(button(reader, "Disable")).toHaveCount(0);
    await reader.goto(editor);
    await expect(reader.getByText("This needs the admin role")).toBeVisible();
  }
  const reviewer = await at("/settings/routes", browserOf(members[0]));
  await expect(reviewer.getByText("Routes are kept by admins")).toBeVisible();
  expect(await reviewer.content()).not.toContain(name);

  const account = await newAccount(["admin"]);
  const admin = await at(editor, browserOf(account));
  await field(admin, "Approvals").fill("1");
  await updatePerson(operator, { email: account.email, roles: ["owner"] });
  await button(admin, "Save").click();
  await expect(admin.getByText("This needs the admin role")).toBeVisible();
  expect((await stored(name)).approvals).toBe(2);
  await updatePerson(operator, { email: account.email, roles: ["admin"] });
  await button(admin, "Save").click();
  await expect(rowOf(admin, name)).toContainText("Ask one person");
});

test("two routes at once each need people of their own, even if someone is in both teams", async ({
  browserOf,
  agent,
  finance: { team, name, members, route, propose },
}) => {
  const [legal, contracts] = [unique("legal"), unique("contracts")];
  const inBoth = await newAccount(["reviewer"], [team, legal]);
  await route({ approvals: 1 });
  await route({ name: contracts, team: legal, approvals: 1 });
  const shared = await propose();

  const both = await at(shared.url, browserOf(inBoth));
  await expect(whoDecides(both)).toContainText(`Asked of ${team}, under the route ${name}`);
  await expect(whoDecides(both)).toContainText(`Asked of ${legal}, under the route ${contracts}`);
  await answer(both, "Approve");
  await expect(both.getByText("It waits for 1 other person.")).toBeVisible();
  expect((await agent.redeem(shared)).body.code).toBe("not_granted");
  const first = await at(shared.url, browserOf(members[0]));
  await answer(first, "Approve");
  expect((await agent.redeem(shared)).status).toBe(200);

  // More people from one team do not stand in for the other.
  const short = await propose();
  await first.goto(short.url);
  await answer(first, "Approve");
  const second = await at(short.url, browserOf(members[1]));
  await expect(whoDecides(second)).toContainText(`Approved by ${members[0].name}`);
  await answer(second, "Approve");
  expect((await agent.redeem(short)).body.code).toBe("not_granted");
  await both.goto(short.url);
  await answer(both, "Approve");
  expect((await agent.redeem(short)).status).toBe(200);
});

test("the person acted for decides, and neither a colleague nor the agent's owner can", async ({
  browserOf,
  agent,
  reviewer,
  finance: { name, type, members, route },
}) => {
  await route({ team: undefined, approvals: 1, actedFor: true });
  const proposeFor = (onBehalfOf: string) =>
    agent.propose({ action: { ...anAction({ amount: "900" }, type), onBehalfOf } });
  const proposal = await proposeFor(members[0].email);

  const colleague = await at(proposal.url, browserOf(members[1]));
  await expect(colleague.getByText("is not yours to see")).toBeVisible();
  await reviewer.goto(proposal.url);
  await expect(reviewer.getByText("You can read this, but not decide it")).toBeVisible();

  const person = await browserOf(members[0]);
  await person.getByRole("link", { name: proposal.action.target.id }).click();
  await expect(whoDecides(person)).toContainText(`${members[0].name}, under the route ${name}`);
  await answer(person, "Approve");
  expect((await agent.redeem(proposal)).status).toBe(200);

  // A name that is no reviewer's does not fall back to the owner.
  const unclaimed = await proposeFor("stranger@example.com");
  await reviewer.goto(unclaimed.url);
  await expect(packetOf(reviewer)).toContainText("Nobody can");
  await expect(button(reviewer, "Approve")).toHaveCount(0);
  await agent.call("POST", `/proposals/${unclaimed.id}/withdraw`);
});
