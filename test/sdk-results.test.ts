import { batch, failed } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { refundTool } from "@/examples/agents/support";
import { reconcile } from "@/lib/proposals/decide";
import { eventsOf, runOutOfTime } from "./fixtures";
import { eventually, start, teapot, test } from "./sdk-fixtures";

test("a thrown error is unknown, and a repeat runs nothing", async ({ countersign, approved }) => {
  const error = new Error("Timed out");
  const run = vi.fn().mockRejectedValue(error);
  const send = countersign.guard("mail.send", { run });
  const unknown = { status: "unknown", message: expect.stringContaining("Timed out") };

  expect(await send({}, approved)).toMatchObject({ ...unknown, error });
  expect(await send({})).toMatchObject(unknown);
  expect(run).toHaveBeenCalledOnce();
});

test("even an unprintable error is recorded", async ({ countersign, approved }) => {
  const send = countersign.guard("mail.send", { run: () => Promise.reject(Object.create(null)) });

  expect((await send({}, approved)).proposal.status).toBe("unknown");
});

test("a failure is recorded, and blocks nothing", async ({ countersign, approved }) => {
  const run = vi.fn(() => "sent").mockReturnValueOnce(failed("No such mailbox", { smtp: 550 }));
  const send = countersign.guard("mail.send", { run });
  const result = { error: "No such mailbox", details: { smtp: 550 } };

  expect(await send({}, approved)).toMatchObject({
    status: "failed",
    message: expect.stringContaining("No such mailbox"),
    result,
    proposal: { execution: { status: "failed", result } },
  });
  expect(await send({}, approved)).toMatchObject({ status: "succeeded", result: "sent" });
});

test("a result that only looks like a failure is a result", async ({ countersign, approved }) => {
  const result = { status: "failed", items: [], error: "none" };
  const outcome = await countersign.guard("job.read", { run: () => result })({}, approved);

  expect(outcome).toMatchObject({ status: "succeeded", result });
});

test("a refund that the shop refuses has failed", async ({ countersign, approved, shop }) => {
  const refund = refundTool(countersign, {
    ...shop,
    refund: (...request) => shop.touch("1234").then(() => shop.refund(...request)),
  });

  expect(await refund(teapot, approved)).toMatchObject({ status: "failed" });
  expect(await shop.refunds()).toEqual([]);
});

describe("a batch", () => {
  test.for([
    { statuses: ["succeeded", "succeeded"], status: "succeeded" },
    { statuses: ["succeeded", "failed"], status: "partial" },
    { statuses: ["failed", "failed"], status: "failed" },
    { statuses: ["succeeded", "failed", "unknown"], status: "unknown" },
  ])("of $statuses is $status", async ({ statuses, status }, { countersign, approved }) => {
    const items = statuses.map((status, index) => ({ id: `#${index}`, status, result: index }));
    const invite = countersign.guard("calendar.invite", { run: () => batch(items) });

    const outcome = await invite({}, { ...approved, key: "party" });
    expect(outcome).toMatchObject({ status, items, proposal: { status, execution: { items } } });
    expect(await invite({}, { key: "party" })).toMatchObject({ status, items });
  });

  test("that is empty has succeeded", async ({ countersign, approved }) => {
    const invite = countersign.guard("calendar.invite", { run: () => batch([]) });

    expect((await invite({}, approved)).proposal.status).toBe("succeeded");
  });

  test("too long to record keeps its status", async ({ countersign, approved }) => {
    const items = [...Array(10_000).fill({ status: "succeeded" }), { status: "failed" }];
    const invite = countersign.guard("calendar.invite", { run: () => batch(items) });

    const outcome = await invite({}, approved);
    expect(outcome.items).toBe(items);
    expect(outcome.proposal.execution).toMatchObject({
      status: "partial",
      resultOmitted: expect.stringContaining("refused"),
    });
    expect(outcome.proposal.execution.items).toBeUndefined();
  });
});

describe("a result", () => {
  const circular = { next: {} };
  circular.next = circular;

  test.for(
    Object.entries({
      huge: "x".repeat(40 * 2 ** 20),
      circular,
      "a Map": new Map([["a", 1]]),
      "a bigint": { id: 10n },
      "broken Unicode": "\ud800",
      "a getter that throws": {
        get id() {
          throw new Error("Detached");
        },
      },
    }),
  )("that is %s reaches only the caller", async ([, result], { countersign, approved, agent }) => {
    const outcome = await countersign.guard("job.run", { run: () => result })({}, approved);

    expect(outcome.result === result).toBe(true);
    const { execution } = await agent.get(outcome.proposal);
    expect(execution).toMatchObject({ status: "succeeded", resultOmitted: expect.any(String) });
    expect(execution).not.toHaveProperty("result");
  });

  test("that is large, or holds a date or a NUL, is recorded", async ({
    countersign,
    approved,
  }) => {
    const result = { at: new Date(0), text: "a\0b", large: "x".repeat(3 * 2 ** 20) };
    const outcome = await countersign.guard("job.run", { run: () => result })({}, approved);

    expect(outcome.result).toBe(result);
    expect(outcome.proposal.execution.result).toEqual({ ...result, at: result.at.toISOString() });
  });
});

describe("the lease", () => {
  test("is renewed while the tool runs", async ({ countersign, reviewer }) => {
    const renewed = async () => expect(await eventsOf(proposal)).toContain("execution.renewed");
    const run = () => eventually(renewed);
    const call = start(countersign.guard("job.run", { run, leaseSeconds: 3 }), {});
    const proposal = await call.proposed;
    await reviewer.approve(proposal);

    expect(await call.outcome).toMatchObject({ status: "succeeded" });
    expect(await eventsOf(proposal)).not.toContain("proposal.unknown");
  });

  test.for([
    { settled: undefined, status: "succeeded", reportError: undefined },
    { settled: "failed", status: "failed", reportError: "outcome_settled" },
  ])(
    "once lost, is followed by a late report (the owner said: $settled)",
    async ({ settled, status, reportError }, { countersign, reviewer, agent }) => {
      const run = vi.fn(async () => {
        await runOutOfTime(proposal);
        expect(await agent.get(proposal)).toMatchObject({ status: "unknown" });
        if (settled)
          await reconcile(reviewer, { id: proposal.id, status: settled, note: "Looked" });
        return "done";
      });
      const call = start(countersign.guard("job.run", { run }), {});
      const proposal = await call.proposed;
      await reviewer.approve(proposal);

      const outcome = await call.outcome;
      expect(outcome).toMatchObject({ status: "succeeded", result: "done" });
      expect(outcome.reportError?.code).toBe(reportError);
      expect(await agent.get(proposal)).toMatchObject({ status });
      expect(run).toHaveBeenCalledOnce();
    },
  );
});
