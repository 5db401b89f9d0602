import { Countersign } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { refundTool } from "@/examples/agents/support";
import { eventsOf, sql } from "./fixtures";
import { eventually, start, stopUntilRetried, teapot, test } from "./sdk-fixtures";

describe("a restart of the server", () => {
  test.for(["proposals", "get", "redeem", "outcome"])(
    "is ridden out at the call %s",
    async (step, { gate, relay, relayed, reviewer }) => {
      let outage;
      const reach = async (here: string) => {
        if (here === step) outage = await stopUntilRetried(gate, relay, step);
      };
      const moments = ["proposals", "redeem"];
      const run = vi.fn(() => reach("outcome"));
      const facts = () => reach(moments.shift() ?? "").then(() => ({ version: 1 }));
      const onProposed = (proposal) => reach("get").then(() => reviewer.approve(proposal));

      const outcome = await relayed.guard("job.run", { facts, run })({}, { onProposed });
      await outage.restarted;
      expect(outcome).toMatchObject({ status: "succeeded", alreadyDone: false });
      expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "succeeded" }]);
      expect(run).toHaveBeenCalledOnce();
    },
  );

  test("does not end a wait, however short the retries", async ({
    gate,
    relay,
    agent,
    reviewer,
  }) => {
    const run = vi.fn();
    const countersign = new Countersign({ url: relay.url, key: agent.key, retrySeconds: 0 });
    const call = start(countersign.guard("job.run", { run }), {});
    await eventually(() => expect(relay.calls).toContain("redeem"));
    const outage = await stopUntilRetried(gate, relay, "redeem");
    await outage.restarted;
    await reviewer.approve(await call.proposed);

    expect(await call.outcome).toMatchObject({ status: "succeeded" });
    expect(run).toHaveBeenCalledOnce();
  });

  test("does not end the renewals", async ({ gate, relay, relayed, reviewer }) => {
    const run = async () => {
      const outage = await stopUntilRetried(gate, relay, "renew");
      await outage.restarted;
      await eventually(async () => expect(await eventsOf(proposal)).toContain("execution.renewed"));
    };
    const call = start(relayed.guard("job.run", { run, leaseSeconds: 6 }), {});
    const proposal = await call.proposed;
    await reviewer.approve(proposal);

    expect(await call.outcome).toMatchObject({ status: "succeeded" });
  });

  test("does not let old facts be presented", async ({ gate, relay, relayed, approved }) => {
    let version = 0;
    let outage;
    const run = vi.fn();
    const facts = async () => {
      if (++version === 2) outage = await stopUntilRetried(gate, relay, "redeem");
      return { changed: version > 2 };
    };

    const outcome = await relayed.guard("job.run", { facts, run })({}, approved);
    await outage.restarted;
    expect(outcome).toMatchObject({ status: "stale" });
    expect(run).not.toHaveBeenCalled();
  });
});

describe("a lost reply", () => {
  test.for(["proposals", "get", "redeem", "outcome"])(
    "to the call %s gives one proposal and one refund",
    async (call, { relay, relayed, shop, approved }) => {
      const lost = vi.fn();
      relay.loseReply(call, lost);

      const outcome = await refundTool(relayed, shop)(teapot, approved);
      expect(lost).toHaveBeenCalledOnce();
      expect(outcome).toMatchObject({ status: "succeeded", alreadyDone: false });
      expect(await sql("SELECT status FROM proposals")).toEqual([{ status: "succeeded" }]);
      expect(await shop.refunds()).toHaveLength(1);
    },
  );

  test("does not hide a change in the facts", async ({ relay, relayed, shop, approved }) => {
    relay.loseReply("redeem", () => shop.touch("1234"));

    const outcome = await refundTool(relayed, shop)(teapot, approved);
    expect(outcome).toMatchObject({ status: "failed", message: expect.stringMatching(/facts/) });
    expect(await shop.refunds()).toEqual([]);
  });
});

describe("a server that stays away", () => {
  test("runs nothing, and the error names it", async ({ gate, agent }) => {
    const run = vi.fn();
    const job = new Countersign({ ...agent, retrySeconds: 0.2 }).guard("job.run", { run });

    await gate.restart(() =>
      expect(job({})).rejects.toMatchObject({
        code: "unreachable",
        message: expect.stringContaining(gate.url),
      }),
    );
    expect(run).not.toHaveBeenCalled();
  });

  test("does not cost the caller a result", async ({ relay, agent, countersign, approved }) => {
    const run = () => (relay.close(), "done");
    const cutOff = new Countersign({ url: relay.url, key: agent.key, retrySeconds: 0.2 });

    const outcome = await cutOff.guard("job.run", { run })({}, approved);
    expect(outcome).toMatchObject({
      status: "succeeded",
      result: "done",
      message: expect.stringContaining("has not recorded"),
      reportError: { code: "unreachable" },
    });
    await countersign.report(outcome.proposal.execution.id, { status: "succeeded" });
    expect(await agent.get(outcome.proposal)).toMatchObject({ status: "succeeded" });
  });
});
