import { runtime } from "@/lib/platform/runtime";
import { saveActionTypes } from "@/lib/action-types/save";
import { definitionInput } from "@/lib/action-types/definition-input";
import { findViewer } from "@/lib/people/standing";
import { operator } from "@/lib/platform/audit";
import { decide } from "@/lib/proposals/decide";
import { reportIncident, reportRecovery } from "@/lib/proposals/incidents";
import { erasePart } from "@/test/erase-part";
import {
  anAction,
  barriersOn,
  button,
  expect,
  newAccount,
  packetOf,
  signIn,
  test,
  unique,
} from "./fixtures";

test("an auditor reads who approved what and whether it matched, before and after erasure", async ({
  agent,
  account,
  page,
  browserOf,
}) => {
  const type = unique("billing.credit");
  await saveActionTypes(operator, [
    definitionInput.parse({
      type,
      consequence: "Credit {params.amount} to order {target.id}",
      requires: [{ field: "facts.paid", op: "eq", value: true }],
      fields: {
        "params.amount": { narrow: "lower" },
        "params.title": { change: "label" },
        "params.token": { secret: true },
      },
    }),
  ]);
  const reviewer = (await findViewer({ email: account.email }))!;
  const action = anAction({ amount: 90, title: "Goodwill", token: "HIDDEN" }, type);
  const having = (params) => ({
    action: { ...action, params: { ...action.params, ...params } },
    facts: { paid: true },
  });
  const first = await agent.propose(having({}));
  await decide(reviewer, { ...first, kind: "request_revision", reasons: ["too_broad"] });
  const evidence = [{ title: "Ticket", text: "HIDDEN", restricted: true }];
  const proposal = await agent.propose({ ...having({ amount: 50 }), revises: first.id, evidence });
  const { id, digest } = proposal;
  const lower = { "params.amount": "20" };
  await decide(reviewer, { id, digest, kind: "narrow", lower, note: "Only the postage." });
  for (const amount of [50, 40]) await agent.redeem(proposal, having({ amount }));
  await agent.redeem(proposal, having({ amount: 20, title: "Postage" }));
  await agent.report(proposal);
  await expect(decide(reviewer, { id, digest, kind: "revoke" })).rejects.toThrow("too late");
  await reportIncident(reviewer, { id, severity: "minor", note: "Credited twice." });
  await reportRecovery(reviewer, { id, recovery: "recovered" });

  const auditor = await newAccount(["auditor", "admin"]);
  await signIn(page, auditor);
  const openings = () =>
    runtime().db.event.count({ where: { proposalId: id, type: "content.opened" } });
  for (const url of [proposal.url, `/history/${id}`, `/proposals/${id}/receipt`]) {
    const headers = { rsc: "1", "next-router-prefetch": "1" };
    expect(await (await page.request.get(url, { headers })).text()).not.toContain("Goodwill");
  }
  expect(await openings()).toBe(0);

  await page.goto(proposal.url);
  await expect(packetOf(page)).toContainText("It held.");
  await expect(packetOf(page)).not.toContainText("before it runs");
  await expect(button(page, /^Report/)).toHaveCount(0);
  await page.getByRole("link", { name: "Record" }).click();
  const record = page.getByRole("article", { name: "Record" });
  await expect(record.getByRole("status")).toContainText(/Differed, within.*changed: title/);
  await expect(record.getByRole("row", { name: /title/ })).toContainText("GoodwillPostage");
  await expect(record.getByRole("row", { name: /amount/ })).toContainText("2020");
  await record.getByText("The packet as they saw it").click();
  for (const said of [
    /They sawCredit 50 .*Only the postage.*from when it was proposed.*What was offered/,
    "2 timesIt presented another action",
    "Revocations that came too late",
    "Credited twice.",
    /Ticket.*Hash [0-9a-f]{64}/,
    `Content opened by ${auditor.name} · as an auditor`,
  ])
    await expect(record).toContainText(said);
  expect(await page.content()).not.toContain("HIDDEN");
  expect(await barriersOn(page)).toEqual([]);
  await expect(page.getByRole("link", { name: "Erase or hold" })).toHaveAttribute(
    "href",
    `/settings/retention?proposal=${id}`,
  );
  await page.getByRole("link", { name: "Receipt" }).click();
  await expect(page.getByText("Its action type has a secret field")).toBeVisible();
  expect(await openings()).toBe(1);

  await erasePart(first, "content");
  await page.goto(proposal.url);
  await expect(packetOf(page)).toContainText(
    /cannot be compared.*by Countersign, as its retention/,
  );
  await erasePart(proposal, "content", await findViewer({ email: auditor.email }));
  for (const url of [`/proposals/${id}/receipt`, proposal.url]) {
    await page.goto(url);
    const main = page.getByRole("main");
    await expect(main).toContainText(`All content erased by ${auditor.name} · on request`);
    await expect(main).toContainText(`Narrowed by ${account.name}`);
    await expect(main).not.toContainText(/Credit|no parameters|cannot be proved/);
  }
  await expect(page).toHaveURL(`/history/${id}`);
  expect(await barriersOn(page)).toEqual([]);

  const stranger = await browserOf(await newAccount(["reviewer", "admin"]));
  await stranger.goto(`/history/${id}`);
  await expect(stranger.getByText("is not yours to see")).toBeVisible();
});
