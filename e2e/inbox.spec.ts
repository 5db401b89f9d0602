import { addAgent } from "@/lib/agents/manage-agents";
import { operator } from "@/lib/platform/audit";
import { rawAgent } from "@/test/raw-agent";
import { anAction, answer, barriersOn, button, expect, packetOf, test, unique } from "./fixtures";

const listOf = (page) => page.getByRole("region", { name: "Inbox" });
const rowsOf = (page) => listOf(page).getByRole("link");
const idOf = ({ action }) => action.target.id;

test("the list is live and soonest first, and holds still under the pointer", async ({
  reviewer,
  agent,
}) => {
  const [late, soon] = [
    await agent.propose({ action: anAction() }),
    await agent.propose({ action: anAction(), expiresInSeconds: 900 }),
  ];
  await expect(rowsOf(reviewer)).toContainText([soon, late].map(idOf));
  await expect(reviewer).toHaveTitle("(2) Inbox · Countersign");

  await rowsOf(reviewer).nth(1).hover();
  await agent.call("POST", `/proposals/${soon.id}/withdraw`);
  const urgent = await agent.propose({ action: anAction(), expiresInSeconds: 300 });
  await expect(rowsOf(reviewer)).toContainText([soon, late, urgent].map(idOf));

  await reviewer.mouse.move(5, 5);
  await expect(rowsOf(reviewer)).toHaveCount(2);
  await expect(rowsOf(reviewer)).toContainText([urgent, late].map(idOf));
  await reviewer.getByRole("link", { name: "History" }).click();
  await expect(reviewer).toHaveTitle("(2) History · Countersign");
});

test("keys pressed faster than packets load each count", async ({ reviewer, agent }) => {
  const proposals = [];
  for (let n = 0; n < 4; n++) proposals.push(await agent.propose({ action: anAction() }));
  await expect(rowsOf(reviewer)).toHaveCount(4);
  let release;
  const slow = new Promise((resolve) => (release = resolve));
  await reviewer.route("**/proposals/*", (route) => slow.then(() => route.continue()));
  for (const key of "jjjjk") await reviewer.keyboard.press(key);
  release();
  await expect(reviewer).toHaveURL(proposals[2].url);
});

test("a packet chosen while a decision is on its way is the one that stays", async ({
  reviewer,
  agent,
}) => {
  const proposals = [];
  for (let n = 0; n < 3; n++) proposals.push(await agent.propose({ action: anAction() }));
  await reviewer.goto(proposals[0].url);
  let release;
  const slow = new Promise((resolve) => (release = resolve));
  await reviewer.route(proposals[0].url, (route) => slow.then(() => route.continue()));
  await button(reviewer, "Approve").click();
  await button(reviewer, /^Confirm/).click();
  await rowsOf(reviewer).nth(2).click();
  release();

  await expect(reviewer.getByText("Approved: ")).toBeVisible();
  await expect(button(reviewer, "For me 2")).toBeVisible();
  await expect(reviewer.getByRole("heading", { level: 1 })).toContainText(idOf(proposals[2]));
});

test("views, search and filters live in the address", async ({ reviewer, agent }) => {
  const granted = await agent.propose({ action: anAction() });
  const staged = await agent.propose({ action: { ...anAction(), environment: "staging" } });
  const plain = await agent.propose({ action: anAction() });
  await reviewer.goto(granted.url);
  await answer(reviewer, "Approve");
  await expect(reviewer).toHaveURL(staged.url);

  await button(reviewer, "Granted 1").click();
  await expect(rowsOf(reviewer)).toHaveText([new RegExp(idOf(granted))]);
  await button(reviewer, "For me 2").click();
  await reviewer.getByLabel("Search").pressSequentially(idOf(plain));
  await expect(rowsOf(reviewer)).toHaveText([new RegExp(idOf(plain))]);
  await button(reviewer, "Filters").click();
  await reviewer.getByLabel("Environment").selectOption("staging");
  await expect(listOf(reviewer)).toContainText("Nothing here matches");
  await reviewer.getByLabel("Search").clear();
  await expect(reviewer).toHaveURL(`${staged.url}?environment=staging`);

  await reviewer.reload();
  await expect(rowsOf(reviewer)).toHaveText([new RegExp(idOf(staged))]);
  expect(await barriersOn(reviewer)).toEqual([]);
});

test("a flood folds, and rejecting it covers exactly what was displayed", async ({
  reviewer,
  agent,
  account,
}) => {
  const name = unique("noisy");
  const noisy = rawAgent(agent.url, (await addAgent(operator, { name, owner: account.email })).key);
  const flood = await Promise.all(
    Array.from({ length: 30 }, () => noisy.propose({ action: anAction() })),
  );
  const quiet = await agent.propose({ action: anAction() });
  await reviewer.mouse.move(5, 5);
  await reviewer.reload();
  await expect(button(reviewer, /^30 proposals from/)).toBeVisible();
  await expect(rowsOf(reviewer)).toHaveText([new RegExp(idOf(quiet))]);

  await button(reviewer, "Reject 30…").click();
  const latecomer = await noisy.propose({ action: anAction() });
  await expect(button(reviewer, /^31 proposals from/)).toBeVisible();
  await expect(rowsOf(reviewer)).toHaveCount(31);
  expect(await barriersOn(reviewer)).toEqual([]);
  await button(reviewer, "Confirm 30 rejections").click();
  await expect(reviewer.getByText("Rejected 30 proposals.")).toBeVisible();

  const statuses = await Promise.all(
    [...flood, latecomer].map(async (one) => (await noisy.get(one)).status),
  );
  expect(statuses).toEqual([...Array(30).fill("rejected"), "pending"]);
  expect((await agent.get(quiet)).status).toBe("pending");
});

test("a desktop notification announces an arrival once asked to, without its params", async ({
  reviewer,
  agent,
}) => {
  // Headless Chromium shows no notifications, so the page's calls are what can be seen.
  await reviewer.addInitScript(() => {
    window.shown = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(...given) {
        super();
        window.shown.push(JSON.stringify(given));
      }
    };
    document.hasFocus = () => false;
  });
  await reviewer.reload();
  await agent.propose({ action: anAction() });
  await expect(rowsOf(reviewer)).toHaveCount(1);
  await button(reviewer, "Desktop notifications").click();
  await expect(button(reviewer, "Desktop notifications")).toHaveAttribute("aria-pressed", "true");
  const proposal = await agent.propose({ action: anAction() });

  await expect
    .poll(() => reviewer.evaluate("shown"))
    .toEqual([expect.stringContaining(`${agent.name} asks for`)]);
  expect(await reviewer.evaluate("shown[0]")).not.toContain(idOf(proposal));
});

test("an open packet gains a warning, and tells of its own end, by itself", async ({
  reviewer,
  agent,
  account,
  browserOf,
}) => {
  const proposal = await agent.propose({ action: anAction() });
  await reviewer.goto(proposal.url);
  await button(reviewer, "Approve").click();
  const elsewhere = await browserOf(account);
  await elsewhere.goto(
    (await agent.propose({ action: { ...proposal.action, type: "billing.other" } })).url,
  );
  await answer(elsewhere, "Reject");
  await expect(packetOf(reviewer)).toContainText("A proposal for this target was rejected");

  await agent.call("POST", `/proposals/${proposal.id}/withdraw`);
  await expect(packetOf(reviewer)).toContainText("The agent withdrew this proposal");
  await button(reviewer, /^Confirm/).click();
  await expect(reviewer.getByRole("form").getByRole("alert")).toContainText(
    /agent withdrew.*not recorded/,
  );
});

test.describe("in Tokyo", () => {
  test.use({ timezoneId: "Asia/Tokyo", locale: "en-GB" });

  test("times are in the reader's zone", async ({ reviewer, agent }) => {
    const action = { ...anAction(), notBefore: "2040-06-01T00:30:00Z" };
    await reviewer.goto((await agent.propose({ action })).url);
    await expect(packetOf(reviewer)).toContainText("It may not run before 1 Jun 2040, 09:30");
  });
});
