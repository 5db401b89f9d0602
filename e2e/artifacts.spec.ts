import { once } from "node:events";
import { createServer } from "node:http";
import { definitionInput } from "@/lib/action-types/definition-input";
import { saveActionTypes } from "@/lib/action-types/save";
import { operator } from "@/lib/platform/audit";
import { countersign, freePort } from "./command";
import { anAction, barriersOn, button, expect, packetOf, test, unique } from "./fixtures";

async function described(fields: object) {
  const type = unique("type");
  await saveActionTypes(operator, [definitionInput.parse({ type, fields })]);
  return type;
}

test("an agent's HTML is drawn, but runs nothing, loads nothing and leads nowhere", async ({
  reviewer,
  agent,
}) => {
  let connections = 0;
  const watcher = createServer((_, reply) => reply.end()).on("connection", () => connections++);
  await once(watcher.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${watcher.address().port}`;
  const html = `<link rel="preconnect" href="http://${host}"><meta http-equiv="refresh" content="0;url=http://${host}">
    <h1 style="color: transparent; font-style: italic">Sale</h1><script>fetch("http://${host}")</script><img src="http://${host}/pixel.gif">
    <a href="http://${host}/go">your bank</a>`;
  try {
    await reviewer.goto(
      (await agent.propose({ action: anAction({ html }), note: `![x](http://${host}/x.png)` })).url,
    );
    const frame = packetOf(reviewer).locator("iframe").contentFrame();
    await expect(frame.getByRole("heading")).toHaveCSS("color", "rgb(0, 0, 0)");
    await expect(frame.getByRole("heading")).toHaveCSS("font-style", "italic");
    await expect(packetOf(reviewer)).toContainText(`Its links lead to: ${host}`);
    await expect(frame.locator("body")).toContainText(`image from ${host}, not loaded`);
    await expect(frame.getByText("your bank")).toHaveAttribute("data-host", host);
    await frame.getByText("your bank").click();
    await expect(packetOf(reviewer)).toContainText(/drawing does not show.*<script>/s);
    expect(connections).toBe(0);

    await reviewer.request.get(`http://${host}`);
    expect(connections).toBe(1);
  } finally {
    watcher.close().closeAllConnections();
  }
});

test("a diff marks the changed words, unified and split, and unfolds to every line", async ({
  reviewer,
  agent,
}) => {
  const lines = Array.from({ length: 60 }, (_, n) => `line number ${n}`);
  const content = lines.with(30, "line changed 30").join("\n");
  await reviewer.goto(
    (await agent.propose({ action: anAction({ content }), facts: { content: lines.join("\n") } }))
      .url,
  );
  const packet = packetOf(reviewer);
  const [old, next] = [packet.locator("del"), packet.locator("ins")];
  await expect(old).toHaveText("number");
  await expect(next).toHaveText("changed");
  expect((await next.boundingBox()).y).toBeGreaterThan((await old.boundingBox()).y);

  await button(reviewer, "Split").click();
  expect((await next.boundingBox()).y).toBe((await old.boundingBox()).y);
  await expect(packet).not.toContainText("line number 59");
  await button(reviewer, "Show 26 unchanged lines").click();
  await expect(packet).toContainText("line number 59");
});

test("a packet says what is secret, not covered, unbound or without a ceiling", async ({
  reviewer,
  agent,
}) => {
  const type = await described({
    "params.password": { secret: true },
    "params.label": { change: "label" },
    "params.to": { show: "audience" },
    "params.files": { show: "attachments" },
    "params.fee": { show: "money", currency: "JPY", minorUnits: true },
  });
  const params = {
    password: "hunter-two",
    label: "Draft 3",
    to: { all: true },
    files: [{ name: "a.pdf" }],
    fee: 2500,
    command: ["sh", "-c", "a b"],
  };
  await reviewer.goto((await agent.propose({ action: anAction(params, type) })).url);
  const packet = packetOf(reviewer);
  for (const text of [
    /Not covered by the decision.*Draft 3/,
    "It has no ceiling",
    "not bound by a hash",
    "¥2,500 JPY (sent as 2500",
    "sh -c 'a b'",
  ]) {
    await expect(packet).toContainText(text);
  }
  await packet.getByText("Exact action and digest").click();
  await expect(packet).toContainText('"password": "(secret)"');
  expect(await reviewer.content()).not.toContain("hunter-two");

  await button(reviewer, "Open, on the record").click();
  await expect(packet).toContainText("hunter-two");
  await reviewer.reload();
  await expect(packet).toContainText(/Restricted content opened by .* · params.password/);
});

test("however an agent nests or pads its input, the first page is small", async ({
  reviewer,
  agent,
}) => {
  const nest = (depth) => (depth === 0 ? 1 : Array(20).fill(nest(depth - 1)));
  const action = {
    ...anAction({ nested: nest(4), ["\u200Ba".repeat(50_000)]: 1 }),
    target: { type: "order", id: `1${"\n.".repeat(990)}` },
  };
  await reviewer.goto((await agent.propose({ action })).url);
  expect(await packetOf(reviewer).locator("*").count()).toBeLessThan(10_000);
  expect((await reviewer.getByRole("heading", { level: 1 }).boundingBox()).height).toBeLessThan(
    200,
  );
});

test("every packet of the demo fits a phone, and axe finds nothing in light or dark", async ({
  page,
}) => {
  const demo = countersign(["demo"], { PORT: await freePort() });
  try {
    await page.goto(await demo.printed(/http:\/\/localhost:\d+/));
    await button(page, /^Demo reviewer/).click();
    const rows = page.getByRole("region", { name: "Inbox" }).getByRole("link");
    await expect(rows).toHaveCount(13);
    const links = await rows.evaluateAll((all) => all.map(({ href }) => href));
    await page.setViewportSize({ width: 375, height: 800 });
    let everything = "";
    for (const link of links) {
      await page.goto(link);
      await expect(button(page, "Approve")).toBeEnabled();
      everything += await packetOf(page).innerText();
      expect(await packetOf(page).evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(
        375,
      );
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        expect(await barriersOn(page), link).toEqual([]);
      }
    }
    expect(everything).toMatch(/Look-alike domain: exarnple.com is not example.com/);
  } finally {
    await demo.stop();
  }
});
