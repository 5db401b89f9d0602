import { setTimeout as sleep } from "node:timers/promises";
import { revisionOf } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { operator } from "@/lib/platform/audit";
import { setRuleEnabled } from "@/lib/policy/save-rules";
import { eventsOf, runOutOfTime, sql, writeRule } from "./fixtures";
import { eventually, latch, start, stopUntilRetried, test as base } from "./sdk-fixtures";

const params = { size: 1 };
const small = { type: "job.run", when: [{ field: "params.size", op: "lte", value: 5 }] };

function newJob(countersign) {
  const world = { version: 1 };
  const tool = {
    facts: vi.fn(() => ({ ...world })),
    run: vi.fn(() => "done"),
    dryRun: vi.fn(() => "would be done"),
    draft: vi.fn(() => "drafted"),
  };
  const guarded = (more = {}) => countersign.guard("job.run", { ...tool, ...more });
  return { world, ...tool, guarded, call: guarded() };
}

const test = base.extend<{ job: ReturnType<typeof newJob> }>({
  /** A tool behind the relay, and a rule that allows its small calls. */
  job: async ({ relayed }, use) => {
    await writeRule(small);
    await use(newJob(relayed));
  },
});

const statuses = async () => (await sql("SELECT status FROM proposals")).map((row) => row.status);
/** Longer than the guard lets a permit lie unchecked. */
const dawdle = () => sleep(150);

describe("a call that a rule allows", () => {
  test("takes two requests and one reading of the facts", async ({ job, relay }) => {
    const onProposed = vi.fn(() => expect(job.run).not.toHaveBeenCalled());

    const outcome = await job.call(params, { onProposed, waitSeconds: 0 });
    expect(outcome).toMatchObject({ status: "succeeded", result: "done", alreadyDone: false });
    expect(outcome.message).not.toMatch(/review|approv/);
    expect(relay.calls).toEqual(["proposals", "outcome"]);
    expect(job.facts).toHaveBeenCalledOnce();
    expect(job.run).toHaveBeenCalledExactlyOnceWith(params, {
      idempotencyKey: outcome.proposal.execution.idempotencyKey,
      facts: { version: 1 },
    });
    expect(onProposed).toHaveBeenCalledOnce();
    expect(JSON.stringify([onProposed.mock.calls, outcome])).not.toContain("attempt");
  });

  test("has the lease that its tool asked for", async ({ job }) => {
    await job.guarded({ leaseSeconds: 600 })(params);

    expect(await sql(`SELECT "leaseSeconds" FROM proposals`)).toEqual([{ leaseSeconds: 600 }]);
  });

  test.for([undefined, "job-1"])("runs once among six, with key %s", async (key, { job }) => {
    const allProposed = latch();
    const run = vi.fn(() => allProposed.opened);
    const calls = Array.from({ length: 6 }, () => start(job.guarded({ run }), params, { key }));
    await Promise.all(calls.map(({ proposed }) => proposed));
    allProposed.open();

    const outcomes = await Promise.all(calls.map(({ outcome }) => outcome));
    expect(outcomes.filter(({ alreadyDone }) => alreadyDone)).toHaveLength(5);
    expect(run).toHaveBeenCalledOnce();
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("waits for the proposal that it comes after", async ({ job, reviewer }) => {
    const first = start(job.call, { size: 9 });
    const second = start(job.call, params, { after: (await first.proposed).id });
    expect(await second.proposed).toMatchObject({ status: "approved" });
    await reviewer.approve(await first.proposed);

    expect(await second.outcome).toMatchObject({ status: "succeeded" });
    expect(job.run.mock.calls.map(([{ size }]) => size)).toEqual([9, 1]);
  });

  test("goes to a person once the budget is spent", async ({ job, approved }) => {
    await writeRule({ ...small, budget: { uses: 1 } });
    expect(await job.call({ size: 1 })).toMatchObject({ status: "succeeded" });

    expect(await job.call({ size: 2 }, { waitSeconds: 0 })).toMatchObject({ status: "pending" });
    expect(await job.call({ size: 2 }, approved)).toMatchObject({ status: "succeeded" });
    expect(job.run).toHaveBeenCalledTimes(2);
  });
});

describe("when the reply to its proposal is lost", () => {
  test.for([undefined, "job-1"])("it runs once, with key %s", async (key, { job, relay }) => {
    relay.loseReply("proposals");

    expect(await job.call(params, { key })).toMatchObject({ alreadyDone: false });
    expect(relay.calls.slice(0, 2)).toEqual(["proposals", "proposals"]);
    expect(job.run).toHaveBeenCalledOnce();
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test("it does not run on facts that have changed", async ({ job, relay }) => {
    relay.loseReply("proposals", () => job.world.version++);

    expect((await job.call(params)).message).toContain("The facts changed");
    expect(job.run).not.toHaveBeenCalled();
    expect(await statuses()).toEqual(["failed"]);
  });

  test("and it is aborted, its execution is closed", async ({ job, relay }) => {
    const cancel = new AbortController();
    relay.loseReply("proposals", () => cancel.abort());

    expect((await job.call(params, { signal: cancel.signal })).message).toContain("cancelled");
    expect(job.run).not.toHaveBeenCalled();
    expect(await statuses()).toEqual(["failed"]);
  });

  test("it does not take another worker's execution", async ({ job, relay }) => {
    const finish = latch();
    const first = start(job.guarded({ run: () => finish.opened }), params);
    await first.proposed;
    relay.loseReply("proposals");

    expect(await job.call(params, { waitSeconds: 0 })).toMatchObject({ status: "executing" });
    finish.open();
    expect(await first.outcome).toMatchObject({ status: "succeeded", alreadyDone: false });
    expect(job.run).not.toHaveBeenCalled();
  });
});

test.for([
  { changes: false, status: "succeeded", runs: 1 },
  { changes: true, status: "stale", runs: 0 },
])(
  "a proposal sent again after an outage is $status if the facts changed: $changes",
  async ({ changes, status, runs }, { job, gate, relay }) => {
    const outage = await stopUntilRetried(gate, relay, "proposals");
    const outcome = job.call(params);
    if (changes) job.world.version++;
    await outage.restarted;

    expect(await outcome).toMatchObject({ status });
    expect(job.run).toHaveBeenCalledTimes(runs);
  },
);

describe("between a rule's redemption and the run", () => {
  test.for(["while proposing", "in onProposed"])(
    "an abort %s runs nothing",
    async (at, { job }) => {
      const cancel = new AbortController();
      const abort = () => cancel.abort();
      const onProposed = at === "in onProposed" ? abort : undefined;
      const outcome = job.call(params, { signal: cancel.signal, onProposed });
      if (!onProposed) setImmediate(abort);

      expect((await outcome).message).toContain("The call was cancelled, so the tool did not run");
      expect(job.run).not.toHaveBeenCalled();
      expect(await statuses()).toEqual(["failed"]);
    },
  );

  test("an error in onProposed is thrown, and closes the execution", async ({ job }) => {
    const error = new Error("The log is full");

    await expect(job.call(params, { onProposed: () => Promise.reject(error) })).rejects.toBe(error);
    expect(job.run).not.toHaveBeenCalled();
    expect(await statuses()).toEqual(["failed"]);
  });

  test("a slow onProposed keeps the lease", async ({ job }) => {
    const onProposed = (proposal) =>
      eventually(async () => expect(await eventsOf(proposal)).toContain("execution.renewed"));

    const outcome = await job.guarded({ leaseSeconds: 4 })(params, { onProposed });
    expect(outcome).toMatchObject({ status: "succeeded" });
    expect(await eventsOf(outcome.proposal)).not.toContain("proposal.unknown");
    expect(job.run).toHaveBeenCalledOnce();
  });

  test.for(["The facts changed", "The lease ran out"])(
    "a slow onProposed runs nothing when: %s",
    async (cause, { job }) => {
      const onProposed = async (proposal) => {
        await dawdle();
        if (cause === "The facts changed") job.world.version++;
        else await runOutOfTime(proposal);
      };

      expect((await job.call(params, { onProposed })).message).toContain(cause);
      expect(job.run).not.toHaveBeenCalled();
      expect(await statuses()).toEqual(["failed"]);
    },
  );

  test("facts that cannot be read again close the execution", async ({ job }) => {
    const onProposed = async () => {
      await dawdle();
      job.facts.mockRejectedValue(new Error("The store is down"));
    };

    await expect(job.call(params, { onProposed })).rejects.toMatchObject({
      code: "facts_unreadable",
    });
    expect(job.run).not.toHaveBeenCalled();
    expect(await statuses()).toEqual(["failed"]);
  });
});

describe("what a rule decides is not put down to a reviewer", () => {
  const freeze = { ...small, name: "freeze", effect: "deny", reason: "Jobs are frozen" };

  test("a denial", async ({ job }) => {
    await writeRule(freeze);

    expect(await job.call(params)).toMatchObject({
      status: "denied",
      message: expect.stringMatching(/^The rule freeze denies this action: Jobs are frozen\./),
      proposal: { feedback: { code: "denied_by_rule" } },
    });
    expect(job.run).not.toHaveBeenCalled();
  });

  test.for([
    { code: "denied_by_rule", change: () => writeRule(freeze) },
    { code: "rule_withdrawn", change: () => setRuleEnabled(operator, "routine", false) },
  ])("a grant revoked as $code", async ({ code, change }, { job }) => {
    const notBefore = new Date(Date.now() + 3_600_000);

    const outcome = await job.call(params, { notBefore, onProposed: change });
    expect(outcome).toMatchObject({ status: "revoked", proposal: { feedback: { code } } });
    expect(outcome.message).toMatch(/^The rule /);
    expect(outcome.message).not.toContain("reviewer");
    expect(job.run).not.toHaveBeenCalled();
  });

  test.for([
    { mode: "dry_run", result: "would be done" },
    { mode: "draft", result: "drafted" },
  ])("a grant of a $mode, after which a person is asked", async ({ mode, result }, { job }) => {
    await writeRule({ ...small, mode });

    const outcome = await job.call(params, { key: "job-1" });
    const repeated = await job.call(params, { key: "job-1" });
    for (const one of [outcome, repeated]) {
      expect(one).toMatchObject({ status: `${mode}_only`, ended: "succeeded", result });
      expect(one.message).toContain("has not been done");
      expect(one.message).not.toContain("reviewer");
    }
    const live = await job.call(params, { ...revisionOf(outcome), waitSeconds: 0 });
    expect(live).toMatchObject({ status: "pending" });
    expect(job.run).not.toHaveBeenCalled();
  });
});
