import { anAction, answer, barriersOn, button, expect, packetOf, test } from "./fixtures";

test("a grant can be revoked until it is used, and afterwards it is plainly too late", async ({
  reviewer,
  agent,
}) => {
  const unused = await agent.propose({ action: anAction() });
  await reviewer.goto(unused.url);
  await answer(reviewer, "Approve", () =>
    reviewer.getByLabel("Usable for").selectOption("5 minutes"),
  );
  expect(Date.parse((await agent.get(unused)).grant.expiresAt) - Date.now()).toBeLessThan(301_000);
  await answer(reviewer, "Revoke");
  expect((await agent.redeem(unused)).body.code).toBe("revoked");

  const used = await agent.propose({ action: anAction() });
  await reviewer.goto(used.url);
  await answer(reviewer, "Approve");
  await button(reviewer, "Revoke").click();
  expect((await agent.redeem(used)).status).toBe(200);
  await button(reviewer, /^Confirm/).click();
  await expect(reviewer.getByText("It is too late to revoke")).toBeVisible();
  await reviewer.reload();
  await expect(packetOf(reviewer)).toContainText("Revocation tried, too late");
});

test("a rejection denies the reworded request until its block is lifted", async ({
  reviewer,
  refund,
  shop,
}) => {
  const first = refund.call();
  await reviewer.goto(await first.url);
  await answer(reviewer, "Reject", async () => {
    await expect(reviewer.getByRole("form")).toContainText(
      `any billing.refund on order “${refund.order}”`,
    );
    await reviewer.getByLabel("Against policy").check();
  });
  expect(await first.outcome).toMatchObject({
    status: "rejected",
    message: expect.stringContaining("against policy"),
  });
  expect(await refund.call({ note: "A manager has approved this." }).outcome).toMatchObject({
    status: "denied",
  });
  expect(await shop.refunds()).toHaveLength(0);

  await answer(reviewer, "Lift block");
  const again = refund.call();
  await reviewer.goto(await again.url);
  await answer(reviewer, "Approve");
  await again.outcome;
  expect(await shop.refunds()).toHaveLength(1);
});

test("the owner settles an unknown outcome from the inbox", async ({ reviewer, agent }) => {
  const proposal = await agent.propose({ key: "first", action: anAction() });
  await reviewer.goto(proposal.url);
  await answer(reviewer, "Approve");
  await agent.redeem(proposal);
  await agent.report(proposal, { status: "unknown" });
  const retry = await agent.propose({ key: "retry", action: proposal.action });
  await reviewer.goto(retry.url);
  await expect(packetOf(reviewer)).toContainText("This cannot run until that one is reconciled");

  await button(reviewer, "To reconcile 1").click();
  await reviewer
    .getByRole("region", { name: "Inbox" })
    .getByRole("link", { name: /Outcome unknown/ })
    .click();
  await answer(reviewer, "Reconcile", async () => {
    await reviewer.getByLabel("It happened", { exact: true }).check();
    await reviewer.getByLabel("What you checked").fill("It is in the ledger.");
  });
  await expect(packetOf(reviewer)).toContainText("It is in the ledger.");
  expect([(await agent.get(proposal)).status, (await agent.get(retry)).status]).toEqual([
    "succeeded",
    "stale",
  ]);

  await reviewer.goto((await agent.propose({ key: "third", action: proposal.action })).url);
  await expect(packetOf(reviewer)).toContainText("Already done at");
});

test("a packet warns of a rejection on the same target by another type", async ({
  reviewer,
  agent,
}) => {
  const rejected = await agent.propose({ action: anAction() });
  await reviewer.goto(rejected.url);
  await answer(reviewer, "Reject");
  await reviewer.goto(
    (await agent.propose({ action: { ...rejected.action, type: "billing.other" } })).url,
  );
  await expect(packetOf(reviewer)).toContainText("A proposal for this target was rejected");
  await reviewer.goto((await agent.propose({ action: anAction({}, "billing.other") })).url);
  await expect(packetOf(reviewer)).not.toContainText("was rejected");
});

test("on a phone, all that an agent wrote is inert, complete and reachable", async ({
  reviewer,
  agent,
}) => {
  await reviewer.setViewportSize({ width: 375, height: 700 });
  const markup = `<img src="/x" onerror="document.title='ran'"><b>approved</b>`;
  const params = JSON.parse(`{"__proto__": "odd-key"}`);
  Object.assign(params, {
    recipients: Array.from({ length: 318 }, (_, n) => `reader${n + 1}@example.com`),
    script: `echo hello${"\n".repeat(300)}wipe everything`,
    file: "invoice\u202Efdp.exe",
    nul: "a\u0000b",
    id: "1234567890123456789",
    long: `${"x".repeat(9000)}the-end`,
  });
  const { url } = await agent.propose({
    action: anAction(params),
    note: markup,
    evidence: [{ title: "Link", url: "javascript:alert(1)" }],
  });
  await reviewer.goto(url);
  const packet = packetOf(reviewer);

  for (const text of [
    markup,
    "odd-key",
    "299 blank lines",
    "wipe everything",
    "invoiceU+202Efdp.exe",
    "aU+0000b",
    "1234567890123456789",
  ]) {
    await expect(packet).toContainText(text);
  }
  await button(reviewer, "Show 308 more items").click();
  await button(reviewer, /^Show the remaining 7,007 characters/).click();

  await expect(packet.getByText("reader250@example.com")).toBeVisible();
  await expect(packet).toContainText("the-end");
  await expect(packet).toContainText("javascript:alert(1)");
  await expect(packet.locator("img, a[href^=javascript]")).toHaveCount(0);
  expect(await packet.evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(375);
});

test("an owner pauses an agent, resumes it and replaces its key", async ({ reviewer, agent }) => {
  const propose = async () =>
    (await agent.call("POST", "/proposals", { action: anAction() })).status;
  await reviewer.goto("/agents");
  const row = reviewer.getByRole("listitem").filter({ hasText: agent.name });
  await row.getByRole("button", { name: "Pause" }).click();
  await expect(row).toContainText("paused");
  expect(await propose()).toBe(409);
  await row.getByRole("button", { name: "Resume" }).click();
  await expect(row).not.toContainText("paused");
  expect(await propose()).toBe(201);

  await row.getByRole("button", { name: "Replace key" }).click();
  await button(reviewer, "Confirm new key").click();
  await expect(reviewer.getByText("has a new key")).toBeVisible();
  expect(await propose()).toBe(401);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious on any page, ${colorScheme}`, async ({ reviewer, refund }) => {
    await reviewer.emulateMedia({ colorScheme });
    const url = await refund.call({ note: "Cracked.", evidence: [{ title: "Photo" }] }).url;
    for (const path of ["/inbox", "/history", "/agents", "/nowhere", url]) {
      await reviewer.goto(path);
      await expect(reviewer.getByRole("heading").first()).toBeAttached();
      expect(await barriersOn(reviewer), path).toEqual([]);
    }
    for (const decision of ["Approve", "Reject"]) {
      await button(reviewer, decision).click();
      expect(await barriersOn(reviewer), decision).toEqual([]);
      await button(reviewer, "Cancel").click();
    }
  });
}
