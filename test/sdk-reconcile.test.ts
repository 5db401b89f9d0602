import { join } from "node:path";
import { text } from "node:stream/consumers";
import { batch, failed } from "@countersign/sdk";
import { build } from "esbuild";
import { describe, expect, vi } from "vitest";
import { refundTool } from "@/examples/agents/support";
import { reconcile } from "@/lib/proposals/decide";
import { pendingProposal, proposals, serverThat, startProgram } from "./agent-programs";
import { describeType, eventsOf, runOutOfTime, sql, writeRule } from "./fixtures";
import { scratchFolder } from "./launcher-process";
import { eventually, latch, teapot, test as base } from "./sdk-fixtures";

const lost = () => Promise.reject(new Error("The connection broke"));
const actThenLose = (act) => act().then(lost);
const resends = async (proposal) =>
  (await eventsOf(proposal)).filter((type) => type === "execution.resent").length;

const test = base.extend({
  /** The sample agent's refund. Each step takes one request to the shop, with `act` to send it. */
  troubled: ({ countersign, shop }, use) =>
    use((steps, changes = {}) => {
      const send = vi.fn((...request) =>
        (steps.shift() ?? ((act) => act()))(() => shop.refund(...request)),
      );
      return { send, refund: refundTool(countersign, { ...shop, refund: send, ...changes }) };
    }),
});

test("a refund whose reply is lost is found in the ledger", async ({
  troubled,
  approved,
  shop,
}) => {
  const { refund, send } = troubled([actThenLose]);
  const outcome = await refund(teapot, approved);

  const ledger = await shop.refunds();
  expect([ledger.length, send.mock.calls.length]).toEqual([1, 1]);
  expect(outcome).toMatchObject({
    status: "succeeded",
    alreadyDone: false,
    result: ledger[0],
    proposal: { status: "succeeded" },
  });
});

test.for(["a person", "a rule"])(
  "a refund that never arrived is sent again, the same, when %s granted it",
  async (by, { troubled, approved, shop }) => {
    if (by === "a rule") await writeRule({ agent: "support", type: "billing.refund" });
    const { refund, send } = troubled([lost]);

    expect(await refund(teapot, by === "a rule" ? {} : approved)).toMatchObject({
      status: "succeeded",
      proposal: { status: "succeeded" },
    });
    const [first, ...again] = send.mock.calls.map((request) => JSON.stringify(request));
    expect([again, (await shop.refunds()).length]).toEqual([[first], 1]);
  },
);

test("a narrowed refund is sent again as it was granted", async ({ troubled, reviewer, shop }) => {
  await describeType({ type: "billing.refund", fields: { "params.amount": { narrow: "lower" } } });
  const onProposed = (proposal) =>
    reviewer.narrow(proposal, { lower: { "params.amount": "10.00" } });

  expect(await troubled([lost]).refund(teapot, { onProposed })).toMatchObject({
    status: "succeeded",
    narrowed: true,
  });
  expect(await shop.refunds()).toMatchObject([{ amount: "10.00" }]);
});

test("nothing is sent again once the facts have changed", async ({ troubled, approved, shop }) => {
  const { refund, send } = troubled([() => shop.touch("1234").then(lost)]);

  expect(await refund(teapot, approved)).toMatchObject({
    status: "unknown",
    message: expect.stringContaining("the facts have changed"),
  });
  expect([send.mock.calls.length, await shop.refunds()]).toEqual([1, []]);
});

test("a look-up that throws settles nothing, and a later call's does", async ({
  troubled,
  refund,
  approved,
  shop,
}) => {
  const blind = troubled([actThenLose], { refunds: lost });
  expect(await blind.refund(teapot, { ...approved, key: "k" })).toMatchObject({
    status: "unknown",
    proposal: { status: "unknown" },
    message: expect.stringContaining("The look-up settled nothing: The connection broke."),
  });
  expect((await refund(teapot, { key: "k", proposeOnly: true })).status).toBe("unknown");

  expect(await refund(teapot, { key: "k" })).toMatchObject({
    status: "succeeded",
    alreadyDone: true,
    result: teapot,
  });
  expect(await shop.refunds()).toHaveLength(1);
});

test.for([
  ["nothing", "unknown", undefined],
  ["false", "unknown", false],
  ["an empty list", "unknown", []],
  ["an unknown item", "unknown", batch([{ status: "unknown" }])],
  ["a failure", "failed", failed("The bank declined it")],
  ["a record", "succeeded", { id: 1 }],
])(
  "a look-up that gives %s leaves it %s, with no resend",
  async ([, status, found], { countersign, approved }) => {
    const run = vi.fn(lost);
    const outcome = await countersign.guard("job.run", { run, reconcile: () => found })(
      {},
      approved,
    );

    expect([outcome.status, outcome.proposal.status, run.mock.calls.length]).toEqual([
      status,
      status,
      1,
    ]);
  },
);

test("a refused resend is no failure, and the tries end", async ({
  countersign,
  approved,
  agent,
  reviewer,
}) => {
  const run = vi.fn(() => failed("Refused")).mockImplementationOnce(lost);
  const { status, proposal } = await countersign.guard("job.run", { run, keysKeptSeconds: 3600 })(
    {},
    approved,
  );

  expect([status, run.mock.calls.length, await resends(proposal)]).toEqual(["unknown", 4, 3]);
  await reconcile(reviewer, { id: proposal.id, status: "failed", note: "Not in the log" });
  expect((await agent.get(proposal)).status).toBe("failed");
});

test("a resend that outlasts its lease is still no failure", async ({
  countersign,
  approved,
  agent,
}) => {
  const run = vi
    .fn(async () => (await runOutOfTime((await proposals())[0]), failed("Refused")))
    .mockImplementationOnce(lost);
  const { proposal } = await countersign.guard("job.run", { run, keysKeptSeconds: 3600 })(
    {},
    approved,
  );

  expect([run.mock.calls.length, (await agent.get(proposal)).status]).toEqual([4, "unknown"]);
});

test.for([
  { resent: false, status: "failed" },
  { resent: true, status: "unknown" },
])(
  "a late failure of the first send is $status (resent: $resent)",
  async (row, { countersign, approved, agent }) => {
    const second = countersign.guard("job.run", { run: lost, keysKeptSeconds: 3600 });
    async function run() {
      await runOutOfTime((await proposals())[0]);
      if (row.resent) await second({}, { key: "k", waitSeconds: 0 });
      return failed("Refused");
    }
    const { status, proposal } = await countersign.guard("job.run", { run })(
      {},
      { ...approved, key: "k" },
    );

    expect([status, (await agent.get(proposal)).status]).toEqual([row.status, row.status]);
  },
);

test("a resend's lease is renewed", async ({ countersign, approved }) => {
  const renewals = async () => {
    const events = await eventsOf((await proposals())[0]);
    expect(events.slice(events.indexOf("execution.resent"))).toContain("execution.renewed");
  };
  const run = vi.fn(() => eventually(renewals)).mockImplementationOnce(lost);
  const tool = countersign.guard("job.run", { run, keysKeptSeconds: 3600, leaseSeconds: 3 });

  expect((await tool({}, approved)).status).toBe("succeeded");
});

test("nothing is resent if the key may be forgotten, or the call is aborted", async ({
  countersign,
  approved,
}) => {
  const run = vi.fn(lost);
  const forgetful = countersign.guard("job.run", { run, keysKeptSeconds: 30 });
  expect((await forgetful({}, approved)).message).toMatch(/may have forgotten its key/);

  const cancel = new AbortController();
  const stopped = countersign.guard("job.stop", {
    run: () => (cancel.abort(), run()),
    keysKeptSeconds: 3600,
  });
  expect((await stopped({}, { ...approved, signal: cancel.signal })).status).toBe("unknown");
  expect(run).toHaveBeenCalledTimes(2);
});

test("a retention that the server would refuse is refused at once", ({ countersign }) => {
  expect(() => countersign.guard("job.run", { run: lost, keysKeptSeconds: 0.5 })).toThrow(
    /keysKeptSeconds is 0.5/,
  );
});

test.for(["dryRun", "draftOnly"])(
  "no live handler runs for an unknown %s",
  async (decision, { countersign, reviewer }) => {
    const live = vi.fn(() => "done");
    const tool = countersign.guard("job.run", {
      run: live,
      reconcile: live,
      dryRun: lost,
      draft: lost,
      keysKeptSeconds: 3600,
    });

    const first = await tool(
      {},
      { key: "k", onProposed: (proposal) => reviewer[decision](proposal) },
    );
    expect([first, await tool({}, { key: "k" })]).toMatchObject([
      { ended: "unknown" },
      { ended: "unknown" },
    ]);
    expect(live).not.toHaveBeenCalled();
  },
);

test("a look-up that contradicts the owner is an incident, and the caller is told", async ({
  troubled,
  approved,
  reviewer,
  shop,
}) => {
  async function refunds(order) {
    const [{ id }] = await proposals();
    await reconcile(reviewer, { id, status: "failed", note: "Not in the ledger" });
    return shop.refunds(order);
  }

  expect(await troubled([actThenLose], { refunds }).refund(teapot, approved)).toMatchObject({
    status: "succeeded",
    proposal: { status: "failed" },
    reportError: { code: "outcome_settled" },
    message: expect.stringMatching(/settled as failed.*incident: tell the agent's owner/),
  });
  expect(await sql("SELECT incident FROM proposals")).toEqual([{ incident: "major" }]);
});

describe("after a process is killed", () => {
  /** Starts the sample refund in a process of its own, whose requests to the shop pass `door`. */
  async function setUp({ agent, shop }) {
    const root = join(import.meta.dirname, "..");
    const cwd = await scratchFolder();
    const contents = `
      import { Countersign } from "@countersign/sdk";
      import { refundTool } from "./examples/agents/support";
      import { shopClient } from "./examples/shop/client";
      const refund = refundTool(new Countersign(), shopClient(process.env.SHOP_URL));
      const { status, alreadyDone } = await refund(${JSON.stringify(teapot)}, { key: "k" });
      console.log(status, alreadyDone);`;
    await build({
      stdin: { contents, resolveDir: root },
      alias: { "@countersign/sdk": join(root, "sdk/src/index.ts") },
      ...{ outfile: join(cwd, "refund.mjs"), bundle: true, platform: "node", format: "esm" },
    });
    const door = { sent: 0, onRefund: (act) => act() };
    const url = await serverThat(async (request, reply) => {
      const { method, headers } = request;
      const body = (await text(request)) || undefined;
      const act = () => fetch(shop.url + request.url, { method, headers, body });
      const response = await (body ? (door.sent++, door.onRefund(act)) : act());
      reply.writeHead(response?.status ?? 500).end(await response?.text());
    });
    const env = { COUNTERSIGN_URL: agent.url, COUNTERSIGN_KEY: agent.key, SHOP_URL: url };
    return { door, launch: () => startProgram([process.execPath, "refund.mjs"], { cwd, env }) };
  }

  async function killWhileSending({ door, launch }, reviewer, { arrives }) {
    const first = launch();
    door.onRefund = async (act) => {
      if (arrives) await act();
      first.child.kill("SIGKILL");
      await first.ended;
    };
    const proposal = await pendingProposal();
    await reviewer.approve(proposal);
    await first.ended;
    door.onRefund = (act) => act();
    await runOutOfTime(proposal);
    return proposal;
  }

  test.for([
    { arrives: true, sent: 1, prints: "succeeded true\n" },
    { arrives: false, sent: 2, prints: "succeeded false\n" },
  ])(
    "the next settles it (the request arrived: $arrives)",
    async (row, { agent, shop, reviewer }) => {
      const setting = await setUp({ agent, shop });
      const proposal = await killWhileSending(setting, reviewer, row);

      expect(await setting.launch().ended).toMatchObject({ code: 0, stdout: row.prints });
      expect([setting.door.sent, (await shop.refunds()).length]).toEqual([row.sent, 1]);
      expect((await agent.get(proposal)).status).toBe("succeeded");
    },
  );

  test("of two that reconcile at once, one sends and the other waits", async ({
    agent,
    shop,
    reviewer,
    relay,
  }) => {
    const setting = await setUp({ agent: { ...agent, url: relay.url }, shop });
    const proposal = await killWhileSending(setting, reviewer, { arrives: false });
    const bothAsked = latch();
    setting.door.onRefund = (act) => bothAsked.opened.then(act);

    const both = [setting.launch(), setting.launch()];
    await eventually(() =>
      expect(relay.calls.slice(relay.calls.indexOf("resend")).join()).toMatch(
        /resend.*resend.*get/,
      ),
    );
    bothAsked.open();

    const printed = await Promise.all(both.map(async ({ ended }) => (await ended).stdout));
    expect(printed.sort()).toEqual(["succeeded false\n", "succeeded true\n"]);
    expect([setting.door.sent, await resends(proposal), (await shop.refunds()).length]).toEqual([
      2, 1, 1,
    ]);
  });
});
