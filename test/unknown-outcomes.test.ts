import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, onTestFinished, vi } from "vitest";
import { pauseAgent } from "@/lib/agents/manage-agents";
import { removeEndedDispatches } from "@/lib/connectors/dispatch";
import { updatePerson } from "@/lib/people/manage-people";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { reconcile } from "@/lib/proposals/decide";
import { dispatch, test, writeConnector } from "./connector-fixtures";
import { actThenBreak, answering, breakAtOnce, hang } from "./destinations";
import { describeType, eventsOf, sql, travel, writeRule } from "./fixtures";
import { refundAction } from "./raw-agent";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const statusOf = async ({ id }) =>
  (await sql("SELECT status FROM proposals WHERE id = $1", id))[0].status;

test.for([
  ["a timeout", hang, "unknown"],
  ["a broken connection", breakAtOnce, "unknown"],
  ["a 500", answering(500), "unknown"],
  ["a redirect", answering(303, "", { location: "/refunds" }), "unknown"],
  ["a 408", answering(408), "unknown"],
  ["a 422", answering(422), "failed"],
  ["a 201 that is not JSON", answering(201, "Done"), "succeeded"],
])("%s is recorded as what it proves", async ([, trouble, status], { approved, front }) => {
  await writeConnector(front, { timeout: "2s" });
  const proposal = await approved();
  front.trouble.POST.push(trouble);
  await dispatch();
  expect([await statusOf(proposal), front.sent().length]).toEqual([status, 1]);
});

test("a request that never left has failed", async ({ agent, approved, front }) => {
  await writeConnector(front, {
    facts: undefined,
    version: undefined,
    run: { path: "/{target.id}", body: { all: "{params}" } },
  });
  const proposal = await approved();
  front.close();
  await dispatch();
  expect((await agent.get(proposal)).execution).toMatchObject({
    status: "failed",
    result: { error: expect.stringContaining("refused the connection") },
  });
});

describe("with no look-up", () => {
  test.for([actThenBreak, breakAtOnce])(
    "the same bytes go again, and the effect is one",
    async (trouble, { approved, shop, front }) => {
      await writeConnector(front, { lookup: undefined });
      const proposal = await approved();
      front.trouble.POST.push(trouble);
      await dispatch();
      await dispatch();
      const [first, second] = front.sent();
      expect(second).toEqual(first);
      expect([await statusOf(proposal), (await shop.refunds()).length]).toEqual(["succeeded", 1]);
    },
  );

  test("a rule's grant is resent, though the unknown outcome stops the rule", async ({
    agent,
    front,
  }) => {
    await writeConnector(front, { lookup: undefined });
    await writeRule({ agent: "support", type: "billing.refund", stopAfter: { unknown: 1 } });
    const proposal = await agent.propose();
    front.trouble.POST.push(breakAtOnce);
    await dispatch();
    await dispatch();
    expect(await statusOf(proposal)).toBe("succeeded");
  });

  test("a refused resend proves nothing, and the effect stays blocked until a person says", async ({
    agent,
    reviewer,
    approved,
    shop,
    front,
    after,
  }) => {
    await writeConnector(front, { lookup: undefined });
    const proposal = await approved();
    front.trouble.POST.push(breakAtOnce, answering(409));
    await dispatch();
    await dispatch();
    expect([await statusOf(proposal), front.sent().length]).toEqual(["unknown", 2]);

    await travel(2);
    const fresh = await approved({
      action: { ...refundAction, params: { amount: "24.00", currency: "USD" } },
    });
    await after(7300);
    expect([await statusOf(fresh), front.sent().length]).toEqual(["approved", 2]);
    await reconcile(reviewer, { id: proposal.id, status: "failed", note: "Not in the ledger" });
    await after(16);
    expect(await agent.get(fresh)).toMatchObject({ status: "succeeded" });
    expect(await shop.refunds()).toMatchObject([{ amount: "24.00" }]);
    expect(await sql("SELECT * FROM dispatches")).toHaveLength(1);
    await removeEndedDispatches();
    expect(await sql("SELECT * FROM dispatches")).toEqual([]);
  });

  test.for([
    ["no key retention is stated", { idempotency: undefined }, () => undefined, "keeps keys"],
    [
      "the key may be forgotten",
      { idempotency: { keptFor: "10m" } },
      () => travel(0.2),
      "forgotten its key",
    ],
    ["the grant has run out", {}, () => travel(1.1), "be expired"],
    [
      "someone tried to revoke it",
      {},
      ({ reviewer, proposal }) => expect(reviewer.revoke(proposal)).rejects.toThrow("too late"),
      "be expired",
    ],
    [
      "its approver has left",
      {},
      ({ reviewer }) => updatePerson(operator, { email: reviewer.email, roles: ["owner"] }),
      "be revoked",
    ],
    [
      "a rule now denies it",
      {},
      () => writeRule({ effect: "deny", type: "billing.refund" }),
      "be revoked",
    ],
    [
      "its target has been rejected since",
      {},
      async ({ agent, reviewer }) => reviewer.reject(await agent.propose({ key: "again" })),
      "be denied",
    ],
    ["the agent is paused", {}, () => pauseAgent(operator, "support"), "paused"],
    [
      "the connector has changed",
      {},
      ({ front, basedOn }) => writeConnector(front, { basedOn, lookup: undefined }),
      "be stale",
    ],
    [
      "the facts have changed",
      { version: undefined },
      ({ shop }) => shop.touch("1234"),
      "facts have changed",
    ],
  ])(
    "it is not sent again if %s",
    async ([, changes, meanwhile, why], { agent, reviewer, approved, shop, front }) => {
      const basedOn = await writeConnector(front, { lookup: undefined, ...changes });
      const proposal = await approved();
      front.trouble.POST.push(breakAtOnce);
      await dispatch();
      await meanwhile({ agent, reviewer, proposal, shop, front, basedOn });
      await dispatch();
      expect([await statusOf(proposal), front.sent().length]).toEqual(["unknown", 1]);
      expect(await sql("SELECT problem FROM dispatches")).toEqual([
        { problem: expect.stringContaining(why) },
      ]);
    },
  );

  test("a person cannot settle it while a resend is on its way", async ({
    reviewer,
    approved,
    front,
  }) => {
    await writeConnector(front, { lookup: undefined });
    const proposal = await approved();
    let refusal;
    front.trouble.POST.push(breakAtOnce, async (act) => {
      refusal = await reconcile(reviewer, {
        id: proposal.id,
        status: "failed",
        note: "Not there",
      }).catch(({ message }) => message);
      return act();
    });
    await dispatch();
    await dispatch();
    expect([refusal, await statusOf(proposal)]).toEqual([
      expect.stringContaining("being sent again"),
      "succeeded",
    ]);
  });
});

describe("the block on an unknown effect", () => {
  const asRead = () => describeType({ type: refundAction.type, impact: "read" });

  test.for([
    ["POST", "approved"],
    ["GET", "succeeded"],
  ])(
    "with a type that calls a connector's %s a read, a second grant is left %s",
    async ([method, status], { approved, front }) => {
      await asRead();
      await writeConnector(front, {
        ...{ facts: undefined, version: undefined, lookup: undefined, idempotency: undefined },
        run: { method, path: "/{target.id}", query: { all: "{params}" } },
      });
      front.trouble[method].push(breakAtOnce, answering(200, {}));
      await approved();
      await dispatch();
      const second = await approved({ key: "again" });
      await dispatch();
      expect(await statusOf(second)).toBe(status);
    },
  );

  test("cannot be escaped by giving the effect another key", async ({
    reviewer,
    approved,
    front,
  }) => {
    const basedOn = await writeConnector(front);
    const { id } = await approved();
    front.trouble.POST.push(breakAtOnce);
    await dispatch();
    const retarget = () => writeConnector(front, { basedOn, target: "purchase" });
    await expect(asRead()).rejects.toThrow("cannot become a read");
    await expect(retarget()).rejects.toThrow("target cannot change");
    await reconcile(reviewer, { id, status: "failed", note: "Not in the ledger" });
    await asRead();
    await retarget();
  });
});

test("a look-up that finds only other records settles nothing", async ({
  approved,
  shop,
  front,
}) => {
  await writeConnector(front, { idempotency: undefined });
  await shop.refund(
    { order: "1301", amount: "1.00", currency: "USD" },
    { idempotencyKey: "another" },
  );
  const proposal = await approved();
  front.trouble.POST.push(breakAtOnce);
  await dispatch();
  await dispatch();
  expect([await statusOf(proposal), front.requests.at(-1).url]).toEqual(["unknown", "/ledger"]);
});

test("a late reply that contradicts the owner raises an incident", async ({
  reviewer,
  approved,
  front,
}) => {
  await writeConnector(front);
  const proposal = await approved();
  front.trouble.POST.push(async (act) => {
    await travel(0.1);
    await reconcile(reviewer, { id: proposal.id, status: "failed", note: "Not in the ledger" });
    return act();
  });
  await dispatch();
  expect(await sql("SELECT status, incident FROM proposals")).toEqual([
    { status: "failed", incident: "major" },
  ]);
  expect((await eventsOf(proposal)).at(-1)).toBe("execution.contradicted");
});

describe("the server is killed", () => {
  /** A node that runs the real jobs. */
  function startNode() {
    const script = `
      await (await import("./lib/platform/open-runtime.ts")).openRuntime(${JSON.stringify(runtime().config)});
      await (await import("./server/jobs.ts")).startJobs();`;
    const child = spawn(
      process.execPath,
      ["--import", "tsx", "--input-type=module", "-e", script],
      { stdio: "inherit" },
    );
    const closed = once(child, "close");
    const kill = () => (child.kill("SIGKILL"), closed);
    onTestFinished(kill);
    return kill;
  }

  /** The reply reaches the node, whose write of it then waits for a lock until the node is dead. */
  const beforeRecording = (kill) => async (act) => {
    const reply = await act();
    const holder = await runtime().pool.connect();
    await holder.query("BEGIN; SELECT FROM proposals FOR UPDATE");
    const waiters =
      "FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()";
    void eventually(async () => expect(await sql(`SELECT ${waiters}`)).toHaveLength(1)).then(
      async () => {
        await sql(`SELECT pg_terminate_backend(pid, 5000) ${waiters}`).finally(kill);
        await holder.query("ROLLBACK");
        holder.release();
      },
    );
    return reply;
  };

  const points = [
    ["before redeeming", "GET", (kill) => async () => void (await kill()), "approved", 0],
    [
      "before the request arrives",
      "POST",
      (kill) => async () => void (await kill()),
      "executing",
      0,
    ],
    [
      "after sending",
      "POST",
      (kill) => async (act) => void (await act(), await kill()),
      "executing",
      1,
    ],
    ["before recording", "POST", beforeRecording, "executing", 1],
  ];
  const connectors = {
    "a look-up and resends": {},
    neither: { lookup: undefined, idempotency: undefined },
  };

  describe.for(Object.keys(connectors))("with %s", (kind) => {
    test.for(points)(
      "%s",
      async ([, method, trouble, statusThen, effectsThen], { approved, shop, front }) => {
        await writeConnector(front, connectors[kind]);
        const proposal = await approved();
        const kill = startNode();
        await new Promise((dead) => front.trouble[method].push(trouble(() => kill().then(dead))));
        expect([await statusOf(proposal), (await shop.refunds()).length]).toEqual([
          statusThen,
          effectsThen,
        ]);

        // Every lease has ended before a minute is out.
        await travel(45 / 3600);
        const stop = startNode();
        const recovers = kind !== "neither" || statusThen === "approved";
        await eventually(async () =>
          expect(await statusOf(proposal)).toBe(recovers ? "succeeded" : "unknown"),
        );
        expect(await shop.refunds()).toHaveLength(recovers ? 1 : effectsThen);
        await stop();
      },
    );
  });
});
