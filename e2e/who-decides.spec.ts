import { addAgent } from "@/lib/agents/manage-agents";
import { operator } from "@/lib/platform/audit";
import { rawAgent } from "@/test/raw-agent";
import { anAction, answer, button, expect, newAccount, packetOf, test, unique } from "./fixtures";

test("the decision action refuses an agent's key, an auditor, a stranger and a signed-out browser", async ({
  reviewer,
  browserOf,
  refund,
  shop,
  agent,
  service,
}) => {
  const { url, outcome } = refund.call();
  await reviewer.goto(await url);

  // Take the very request that the page sends, before it reaches the server.
  const captured = new Promise<{ headers: Record<string, string>; data: string }>((resolve) => {
    void reviewer.route("**/proposals/*", (route) => {
      const request = route.request();
      if (request.method() !== "POST") return route.continue();
      const { cookie, ...headers } = request.headers();
      resolve({ headers: { ...headers, origin: service.url }, data: request.postData()! });
      return route.abort();
    });
  });
  await button(reviewer, "Approve").click();
  await button(reviewer, /^Confirm/).click();
  const { headers, data } = await captured;
  await expect(reviewer.getByText("Countersign did not answer")).toBeVisible();
  const replay = async (page, extra = {}) =>
    (await page.request.post(await url, { headers: { ...headers, ...extra }, data })).text();

  const signedOut = await browserOf();
  expect(await replay(signedOut)).toContain("You are signed out");
  expect(await replay(signedOut, { authorization: `Bearer ${agent.key}` })).toContain(
    "You are signed out",
  );
  expect(await replay(await browserOf(await newAccount(["auditor", "admin"])))).toContain(
    "needs the reviewer",
  );
  expect(await replay(await browserOf(await newAccount(["reviewer"])))).toContain(
    "no such proposal",
  );
  expect(await replay(await browserOf(await newAccount(["reviewer", "auditor"])))).toContain(
    "not yours to decide",
  );
  expect(await replay(reviewer, { origin: "http://elsewhere.invalid" })).not.toContain('"ok":true');
  expect((await agent.get({ id: (await url).split("/").at(-1) })).status).toBe("pending");
  expect(await shop.refunds()).toHaveLength(0);

  expect(await replay(reviewer)).toContain('"ok":true');
  expect(await outcome).toMatchObject({ status: "succeeded" });
  expect(await shop.refunds()).toHaveLength(1);
});

test("content is for reviewers, owners and auditors, and restricted evidence for reviewers", async ({
  reviewer,
  browserOf,
  agent,
}) => {
  const action = anAction({ memo: "the-parameter" });
  const { url } = await agent.propose({
    action,
    evidence: [{ title: "Medical note", text: "the-restricted-text", restricted: true }],
    run: { id: "run", state: "the-run-state" },
  });

  const admin = await browserOf(await newAccount(["admin", "reviewer", "owner"]));
  await admin.goto(url);
  await expect(admin.getByText("is not yours to see")).toBeVisible();
  expect(await admin.content()).not.toContain("the-parameter");
  await admin.goto("/history");
  await expect(admin.getByText("Nothing is on record for you")).toBeVisible();

  const auditor = await browserOf(await newAccount(["auditor"]));
  await auditor.goto(url);
  await expect(packetOf(auditor)).toContainText("the-parameter");
  await expect(auditor.getByText("You can read this, but not decide it")).toBeVisible();
  await expect(button(auditor, /Approve|Open/)).toHaveCount(0);

  await reviewer.goto(url);
  for (const page of [auditor, reviewer]) {
    expect(await page.content()).not.toMatch(/the-restricted-text|the-run-state/);
  }
  await button(reviewer, "Open, on the record").click();
  await expect(packetOf(reviewer)).toContainText("the-restricted-text");
  await auditor.reload();
  await expect(packetOf(auditor)).toContainText("Restricted content opened by reviewer-");
});

test("of two reviewers, the slower is told who decided, and keeps what they typed", async ({
  browserOf,
  service,
}) => {
  const team = unique("team");
  const [quick, slow] = [
    await newAccount(["reviewer"], [team]),
    await newAccount(["reviewer"], [team]),
  ];
  const agent = rawAgent(service.url, (await addAgent(operator, { name: team, owner: team })).key);
  const proposal = await agent.propose({ action: anAction() });
  const [first, second] = [await browserOf(quick), await browserOf(slow)];
  await second.goto(proposal.url);
  await button(second, "Reject").click();
  await second.getByLabel("Reason").fill("Too much");

  await first.goto(proposal.url);
  await answer(first, "Approve");
  await expect(packetOf(second)).toContainText(`Approved by ${quick.name}`);
  await button(second, /^Confirm/).click();

  await expect(second.getByText(`${quick.name} decided first`)).toBeVisible();
  await expect(second.getByLabel("Reason")).toHaveValue("Too much");
  expect((await agent.get(proposal)).status).toBe("approved");
});

test("nothing is decided by opening links, holding keys, a double click or an arrival", async ({
  reviewer,
  agent,
}) => {
  const proposal = await agent.propose({ action: anAction() });
  await reviewer.goto(proposal.url);
  const links = await reviewer.getByRole("link").evaluateAll((all) => all.map(({ href }) => href));
  expect(links.length).toBeGreaterThan(3);
  for (const link of links) await reviewer.request.get(link);

  await button(reviewer, "Approve").dblclick();
  await reviewer.keyboard.press("Escape");
  for (const key of ["a", "Enter"]) {
    await button(reviewer, "Approve").focus();
    for (let repeats = 0; repeats < 20; repeats++) await reviewer.keyboard.down(key);
    await reviewer.keyboard.up(key);
    await expect(button(reviewer, /^Confirm/)).toBeVisible();
    await reviewer.keyboard.press("Escape");
  }

  await reviewer.keyboard.press("r");
  await reviewer.getByLabel("Reason").pressSequentially("a rather ");
  const urgent = await agent.propose({ action: anAction(), expiresInSeconds: 600 });
  await expect(reviewer.getByRole("link", { name: urgent.action.target.id })).toBeVisible();
  await reviewer.keyboard.type("odd one");

  await expect(reviewer.getByLabel("Reason")).toHaveValue("a rather odd one");
  await expect(reviewer).toHaveURL(proposal.url);
  expect((await agent.get(proposal)).status).toBe("pending");
  await reviewer.keyboard.press("Control+Enter");
  await expect(reviewer).toHaveURL(urgent.url);
  expect([(await agent.get(proposal)).status, (await agent.get(urgent)).status]).toEqual([
    "rejected",
    "pending",
  ]);
});
