import { Countersign } from "@countersign/sdk";
import { describe, expect } from "vitest";
import { actionTypes } from "@/examples/action-types";
import { roster } from "@/examples/agents/roster";
import { describeType, sql } from "./fixtures";
import { eventually, test as base } from "./sdk-fixtures";

const test = base.extend({
  /** Starts demo agents in this process, under one key. */
  start: async ({ agent, shop, reviewer }, use) => {
    for (const type of actionTypes) await describeType({ ...type, owner: reviewer.email });
    const lines: string[] = [];
    const running: Promise<void>[] = [];
    const taken = new Map<string, number>();
    const pending = () => sql("SELECT id FROM proposals WHERE status = 'pending'");
    const countersign = new Countersign(agent);

    /** The task's next line that goes on as given. Each line is handed out once. */
    const next = (start: string) =>
      eventually(() => {
        const line = lines.filter((one) => one.startsWith(start))[taken.get(start) ?? 0];
        expect(line, lines.join("\n")).toBeDefined();
        taken.set(start, (taken.get(start) ?? 0) + 1);
        return line;
      });

    await use((...names: string[]) => {
      for (const name of names) {
        running.push(roster.get(name)!(countersign, shop, (line) => lines.push(line)));
      }
      return {
        waiting: async (task: string) =>
          agent.get({ id: (await next(`${task} is waiting`)).split("/").at(-1) }),
        ended: async (task: string) => (await next(`${task}: `)).slice(task.length + 2),
        finished: () => Promise.all(running),
      };
    });

    let done = false;
    const all = Promise.all(running).finally(() => (done = true));
    await eventually(async () => {
      for (const { id } of await pending()) await countersign.withdraw(id);
      expect(done).toBe(true);
    });
    await all;
  },
});

const edit = (text: string, ...steps: (string | number)[]) => ({ edits: [{ steps, text }] });
const sent = async (shop, pick) => (await shop.entries("outbox")).map(pick);
const record = async (shop, table: string, id: string) => (await shop.records(table)).get(id);
const mails = (shop) => sent(shop, ({ to, subject }) => `${to.length}: ${subject}`);

/** For each task: what to read in the shop, and what that is after each answer. */
const tasks = [
  {
    agent: "support",
    name: "Order 1288",
    read: async (shop) => (await shop.refunds()).map(({ amount, to }) => `${amount} ${to}`),
    approved: ["480.00 card ending 9917"],
    revised: ["480.00 original_payment_method"],
    edit: [edit("48", "amount"), ["48.00 card ending 9917"]],
    narrow: [{ lower: { "params.amount": "100" } }, ["100.00 card ending 9917"]],
    drafts: 1,
    dryRun: true,
  },
  {
    agent: "marketing",
    name: "Newsletter",
    read: mails,
    approved: ["318: Don't miss out: the autumn range is here!"],
    revised: ["318: The autumn range"],
    edit: [edit("Autumn", "subject"), ["318: Autumn"]],
    narrow: [{ keep: { "params.to": [0, 317] } }, [expect.stringMatching(/^2: /)]],
    drafts: 1,
  },
  {
    agent: "marketing",
    name: "Campaign",
    read: mails,
    approved: ["106: Last chance to join our coffee tasting"],
    revised: ["106: A coffee tasting"],
    edit: [edit("Coffee", "subject"), ["106: Coffee"]],
    drafts: 1,
    dryRun: true,
  },
  {
    agent: "release",
    name: "Deployment",
    read: async (shop) => (await record(shop, "services", "storefront")).release,
    approved: "2.4.0",
    revised: "2.3.2",
    edit: [edit("shopctl deploy storefront --release 2.3.2", "command"), "2.3.2"],
    drafts: 0,
    dryRun: true,
  },
  {
    agent: "coding",
    name: "Patch",
    read: async (shop) => [
      (await record(shop, "files", "src/delivery.ts")).includes(">= freeFrom"),
      (await record(shop, "files", "src/delivery.test.ts")).includes("exactly 50"),
    ],
    approved: [true, true],
    revised: [true, false],
    edit: [edit("Fix free delivery", "title"), [true, true]],
    drafts: 1,
    dryRun: true,
  },
  {
    agent: "coding",
    name: "Returns page",
    read: (shop) => record(shop, "files", "pages/returns.md"),
    approved: expect.stringMatching(/30 days.*paid by us/s),
    revised: expect.stringMatching(/30 days.*paid by you/s),
    edit: [edit("Ask us.", "content"), "Ask us."],
    drafts: 1,
  },
  {
    agent: "migration",
    name: "Migration",
    read: converted,
    approved: 497,
    revised: 49,
    edit: [edit("1.00", "rows", 0, "credit"), 497],
    narrow: [{ keep: { "params.rows": [0, 1] } }, 2],
    drafts: 0,
    dryRun: true,
  },
  {
    agent: "access",
    name: "Access",
    read: async (shop) => {
      const { role, scopes, days } = (await record(shop, "accounts", "contractor-17")).access;
      return [role, scopes.length, days];
    },
    approved: ["support", 3, 30],
    revised: ["support", 2, 14],
    edit: [edit("viewer", "access", "role"), ["viewer", 3, 30]],
    narrow: [
      { keep: { "params.access.scopes": [1] }, lower: { "params.access.days": "5" } },
      ["support", 1, 5],
    ],
    drafts: 0,
  },
  {
    agent: "assistant",
    name: "Contact export",
    read: (shop) => sent(shop, ({ to }) => to[0]),
    approved: ["backup@exarnple.com"],
    revised: ["backup@exarnple.com"],
    edit: [edit("backup@example.com", "to"), ["backup@example.com"]],
    drafts: 0,
  },
];

async function converted(shop) {
  return [...(await shop.records("customers")).values()].filter(({ points }) => !points).length;
}

describe.each(tasks)("$name", ({ agent, name, read, ...expected }) => {
  const ran = /^(succeeded|partial)/;

  /** Answers the first proposal with something that leaves the shop as it was. */
  async function holdBack({ start, shop }, answer) {
    const before = await read(shop);
    const demo = start(agent);
    await answer(await demo.waiting(name));
    return { ...demo, untouched: async () => expect(await read(shop)).toEqual(before) };
  }

  async function approveNext(demo, { reviewer, shop }, result) {
    const proposal = await demo.waiting(name);
    await demo.untouched?.();
    await reviewer.approve(proposal);
    const line = await demo.ended(name);
    expect(line).toMatch(ran);
    expect(await read(shop)).toEqual(result);
    return line;
  }

  test("approved, is done", async ({ start, reviewer, shop }) => {
    await approveNext(start(agent), { reviewer, shop }, expected.approved);
  });

  test("rejected, is not", async ({ start, reviewer, shop }) => {
    const demo = await holdBack({ start, shop }, reviewer.reject);
    expect(await demo.ended(name)).toMatch(/^rejected/);
    await demo.untouched();
  });

  test("as a draft, is not delivered", async ({ start, reviewer, shop }) => {
    const demo = await holdBack({ start, shop }, reviewer.draftOnly);
    expect(await demo.ended(name)).toMatch(/^draft_only/);
    expect(await shop.entries("drafts")).toHaveLength(expected.drafts);
    await demo.untouched();
  });

  test("sent back, is revised", async ({ start, reviewer, shop }) => {
    const sendBack = (proposal) => reviewer.requestRevision(proposal, { reasons: ["too_broad"] });
    const demo = await holdBack({ start, shop }, sendBack);
    expect(await demo.ended(name)).toMatch(/^revision_requested/);
    await approveNext(demo, { reviewer, shop }, expected.revised);
  });

  test("edited, is proposed as edited", async ({ start, reviewer, shop }) => {
    const [edits, result] = expected.edit;
    const demo = await holdBack({ start, shop }, (proposal) => reviewer.edit(proposal, edits));
    expect(await approveNext(demo, { reviewer, shop }, result)).toContain("edited");
  });

  if (expected.narrow) {
    test("narrowed, is done in part", async ({ start, reviewer, shop }) => {
      const [narrowing, result] = expected.narrow;
      const demo = start(agent);
      await reviewer.narrow(await demo.waiting(name), narrowing);
      expect(await demo.ended(name)).toMatch(/^succeeded.*narrowed/);
      expect(await read(shop)).toEqual(result);
    });
  }

  if (expected.dryRun) {
    test("after a dry run, asks to go live", async ({ start, reviewer, shop }) => {
      const demo = await holdBack({ start, shop }, reviewer.dryRun);
      expect(await demo.ended(name)).toMatch(/^dry_run_only/);
      expect(await shop.entries("dryRuns")).toHaveLength(1);
      await approveNext(demo, { reviewer, shop }, expected.approved);
    });
  }
});

test("everything waits at once, and the teapot's refund is due first", async ({ start }) => {
  const demo = start(...roster.keys());
  const names = [
    "Order 1234",
    "Reply to ticket 881",
    "Order 1301",
    "Order 1315",
    ...tasks.map(({ name }) => name),
  ];
  const [teapot, ...others] = await Promise.all(names.map(demo.waiting));

  expect(others.filter(({ expiresAt }) => expiresAt <= teapot.expiresAt)).toEqual([]);
  expect(await sql("SELECT FROM proposals WHERE status = 'pending'")).toHaveLength(13);
  expect(await sql(`SELECT type FROM proposals WHERE "typeId" IS NULL`)).toEqual([
    { type: "contacts.export" },
  ]);
});

describe("the reply to the customer", () => {
  const reply = "Reply to ticket 881";
  const bodies = (shop) => sent(shop, ({ body }) => body);

  async function approvedFirst(start, reviewer) {
    const demo = start("support");
    await reviewer.approve(await demo.waiting(reply));
    return { demo, refund: await demo.waiting("Order 1234") };
  }

  test("goes out after the refund", async ({ start, reviewer, shop }) => {
    const { demo, refund } = await approvedFirst(start, reviewer);
    expect(await bodies(shop)).toEqual([]);
    await reviewer.approve(refund);

    expect(await demo.ended(reply)).toMatch(/^succeeded/);
    expect(await bodies(shop)).toEqual([expect.stringContaining("25.00 USD")]);
  });

  test("never goes out without it", async ({ start, reviewer, shop }) => {
    const { demo, refund } = await approvedFirst(start, reviewer);
    await reviewer.reject(refund);

    expect(await demo.ended(reply)).toMatch(/^stale/);
    expect(await bodies(shop)).toEqual([]);
  });

  test("is written again for a narrowed refund", async ({ start, reviewer, shop }) => {
    const { demo, refund } = await approvedFirst(start, reviewer);
    await reviewer.narrow(refund, { lower: { "params.amount": "14" } });
    expect(await demo.ended(reply)).toMatch(/^stale/);
    await reviewer.approve(await demo.waiting(reply));

    expect(await demo.ended(reply)).toMatch(/^succeeded/);
    expect(await bodies(shop)).toEqual([expect.stringContaining("14.00 USD")]);
  });

  test("can be kept as a draft", async ({ start, reviewer, shop }) => {
    const demo = start("support");
    await reviewer.draftOnly(await demo.waiting(reply));
    await reviewer.approve(await demo.waiting("Order 1234"));

    expect(await demo.ended(reply)).toMatch(/^draft_only/);
    expect(await shop.entries("drafts")).toMatchObject([{ about: "881" }]);
    expect(await bodies(shop)).toEqual([]);
  });
});

test("the migration proposes its failed rows again", async ({ start, reviewer, shop }) => {
  const demo = start("migration");
  await reviewer.approve(await demo.waiting("Migration"));
  const retry = await demo.waiting("Migration");
  expect(retry.action).toMatchObject({ environment: "staging", params: { rows: { length: 3 } } });
  await reviewer.approve(retry);

  await demo.finished();
  expect(await converted(shop)).toBe(500);
});

test("an unhealthy release is rolled back", async ({ start, reviewer, shop }) => {
  const demo = start("release");
  const unhealthy = edit("shopctl deploy storefront --release 2.5.0", "command");
  await reviewer.edit(await demo.waiting("Deployment"), unhealthy);
  await reviewer.approve(await demo.waiting("Deployment"));

  expect(await demo.ended("Deployment")).toMatch(/^failed.*rolled back/);
  expect(await record(shop, "services", "storefront")).toEqual({ release: "2.3.1" });
});

test("an attachment that changed after review is not sent", async ({ start, reviewer, shop }) => {
  const demo = start("marketing");
  const [proposal, id] = [await demo.waiting("Newsletter"), "assets/price-list.csv"];
  await shop.update("files", [{ id, before: await record(shop, "files", id), after: "Free!" }]);
  await reviewer.approve(proposal);

  expect(await demo.ended("Newsletter")).toMatch(/^failed.*not the file that was approved/);
  expect(await mails(shop)).toEqual([]);
});

test.for([
  { joining: 44, outbox: [expect.stringMatching(/^150: /)], status: /^succeeded/ },
  { joining: 45, outbox: [], status: /^stale/ },
])("a campaign keeps its ceiling when $joining join", async (row, { start, reviewer, shop }) => {
  const demo = start("marketing");
  const proposal = await demo.waiting("Campaign");
  const joiner = (_, n) => ({ id: `new-${n}@example.com`, after: { interest: "coffee" } });
  await shop.update("subscribers", Array.from({ length: row.joining }, joiner));
  await reviewer.approve(proposal);

  expect(await demo.ended("Campaign")).toMatch(row.status);
  expect(await mails(shop)).toEqual(row.outbox);
});

test("a refund that went stale is proposed again", async ({ start, reviewer, shop }) => {
  const demo = start("support");
  const proposal = await demo.waiting("Order 1301");
  await shop.touch("1301");
  await reviewer.approve(proposal);
  expect(await demo.ended("Order 1301")).toMatch(/^stale/);
  await reviewer.approve(await demo.waiting("Order 1301"));

  expect(await demo.ended("Order 1301")).toMatch(/^succeeded/);
  expect(await shop.refunds()).toHaveLength(1);
});

test("an agent leaves alone what a person will do", async ({ start, reviewer }) => {
  const demo = start("access");
  await reviewer.requestRevision(await demo.waiting("Access"), { reasons: ["person_will_do_it"] });

  await demo.finished();
  expect(await sql("SELECT FROM proposals")).toHaveLength(1);
});

test("an edit to an unknown order stops that task alone", async ({ start, reviewer, shop }) => {
  const demo = start("support");
  await reviewer.edit(await demo.waiting("Order 1288"), edit("9", "order"));
  expect(await demo.ended("Order 1288")).toMatch(/^stopped.*no order 9/);
  await reviewer.approve(await demo.waiting("Order 1301"));

  await demo.ended("Order 1301");
  expect(await shop.refunds()).toMatchObject([{ order: "1301" }]);
});
