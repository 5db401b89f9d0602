import { batch, failed, failedRows, revisionOf } from "@countersign/sdk";
import { describe, expect, vi } from "vitest";
import { describeType, sql } from "./fixtures";
import { start, test as base } from "./sdk-fixtures";

const invitation = { room: "blue", to: ["a@example.com", "b@example.com", "c@example.com"] };
const keepFirst = { keep: { "params.to": [0] } };
const moveTo = (text: string) => ({ edits: [{ steps: ["room"], text }] });
const containing = (...parts: string[]) => expect.stringMatching(new RegExp(parts.join(".*")));

function spiedTool(overrides = {}) {
  return {
    target: ({ room }) => ({ type: "room", id: room }),
    facts: vi.fn(({ room, to }) => ({ floor: room.length, seats: to.length })),
    run: vi.fn(() => "sent"),
    dryRun: vi.fn(() => "would send"),
    draft: vi.fn(() => "saved"),
    ...overrides,
  };
}

const runsOf = ({ run, dryRun, draft }) =>
  [run, dryRun, draft].map((handler) => handler?.mock.calls.length ?? 0);

const test = base.extend({
  /** Guards a tool whose guest list can be narrowed. */
  guard: async ({ countersign }, use) => {
    await describeType({ type: "invite", fields: { "params.to": { narrow: "subset" } } });
    await use((tool) => countersign.guard("invite", tool));
  },
});

// With no facts the guard asks to redeem the whole action before the decision is known.
describe.each([
  { kind: "facts", overrides: {} },
  { kind: "no facts", overrides: { facts: undefined } },
])("with $kind", ({ overrides }) => {
  test("Narrow runs what is left, and tells a retry so", async ({ guard, reviewer }) => {
    const tool = spiedTool(overrides);
    const call = start(guard(tool), invitation, { key: "k" });
    await reviewer.narrow(await call.proposed, { ...keepFirst, note: "One will do." });

    const params = { room: "blue", to: ["a@example.com"] };
    const message = containing('only to: \\["a@example.com"\\]', "not propose the rest", "will do");
    const told = { status: "succeeded", narrowed: true, edited: false, params, message };
    expect(await call.outcome).toMatchObject({ ...told, alreadyDone: false });
    expect(await guard(tool)(invitation, { key: "k" })).toMatchObject({
      ...told,
      alreadyDone: true,
    });
    expect(tool.run).toHaveBeenCalledExactlyOnceWith(params, expect.anything());
    expect(runsOf(tool)).toEqual([1, 0, 0]);
  });

  test.for([
    { answer: "dryRun", status: "dry_run_only", result: "would send", runs: [0, 1, 0] },
    { answer: "draftOnly", status: "draft_only", result: "saved", runs: [0, 0, 1] },
  ])("$status runs that handler alone, once", async (expected, { guard, reviewer }) => {
    const { answer, status, result, runs } = expected;
    const tool = spiedTool(overrides);
    const call = start(guard(tool), invitation, { key: "k" });
    await reviewer[answer](await call.proposed);

    const told = { status, ended: "succeeded", result, message: containing("not been done") };
    expect(await call.outcome).toMatchObject(told);
    expect(await guard(tool)(invitation, { key: "k" })).toMatchObject(told);
    expect(runsOf(tool)).toEqual(runs);
  });
});

test("Approve runs the live handler alone", async ({ guard, approved }) => {
  const tool = spiedTool();

  expect(await guard(tool)(invitation, approved)).toMatchObject({
    status: "succeeded",
    params: invitation,
    narrowed: false,
    edited: false,
  });
  expect(runsOf(tool)).toEqual([1, 0, 0]);
});

test("a narrowed grant is redeemed once when the reply is lost", async ({
  guard: _,
  relayed,
  relay,
  reviewer,
}) => {
  const tool = spiedTool();
  relay.loseReply("redeem");
  const onProposed = (proposal) => reviewer.narrow(proposal, keepFirst);

  const outcome = await relayed.guard("invite", tool)(invitation, { onProposed });
  expect(outcome).toMatchObject({ status: "succeeded", narrowed: true });
  expect(runsOf(tool)).toEqual([1, 0, 0]);
});

test("aborting gives a lesser grant up", async ({ guard, reviewer }) => {
  const [tool, cancel] = [spiedTool(), new AbortController()];
  const onProposed = (proposal) => reviewer.dryRun(proposal).then(() => cancel.abort());

  const outcome = await guard(tool)(invitation, { onProposed, signal: cancel.signal });
  expect(outcome.status).toBe("withdrawn");
  expect(runsOf(tool)).toEqual([0, 0, 0]);
});

describe("a dry run", () => {
  test.for([
    { ended: "failed", dryRun: () => failed("No such room") },
    { ended: "unknown", dryRun: () => Promise.reject(new Error("Timed out")) },
    { ended: "partial", dryRun: () => batch([{ status: "succeeded" }, { status: "failed" }]) },
  ])("that ends $ended is not the action", async ({ ended, dryRun }, { guard, reviewer }) => {
    const tool = spiedTool({ dryRun: vi.fn(dryRun) });
    const told = { status: "dry_run_only", ended, message: containing("itself has not been done") };

    const options = { key: "k", onProposed: reviewer.dryRun };
    expect(await guard(tool)(invitation, options)).toMatchObject(told);
    expect(await guard(tool)(invitation, { key: "k" })).toMatchObject(told);
    expect(runsOf(tool)).toEqual([0, 1, 0]);
  });

  test("goes live as a revision, once", async ({ guard, reviewer, approved, agent }) => {
    const tool = spiedTool();
    const rehearsal = await guard(tool)(invitation, { onProposed: reviewer.dryRun });
    const live = await guard(tool)(invitation, { ...approved, ...revisionOf(rehearsal) });

    expect(live.status).toBe("succeeded");
    expect((await agent.get(rehearsal.proposal)).revisedBy).toBe(live.proposal.id);
    expect(await guard(tool)(invitation, revisionOf(rehearsal))).toMatchObject({
      alreadyDone: true,
    });
    expect(runsOf(tool)).toEqual([1, 1, 0]);
  });

  test("is not offered without a handler", async ({ guard, reviewer }) => {
    const { proposal } = await guard({ run: vi.fn() })(invitation, { waitSeconds: 0 });

    await expect(reviewer.dryRun(proposal)).rejects.toThrow("has no dry run");
  });

  test("is left for a caller that has the handler", async ({ guard, reviewer }) => {
    const [tool, older] = [spiedTool(), spiedTool({ dryRun: undefined })];
    await reviewer.dryRun((await guard(tool)(invitation, { waitSeconds: 0 })).proposal);

    await expect(guard(older)(invitation)).rejects.toMatchObject({ code: "unsupported_grant" });
    expect(await guard(tool)(invitation)).toMatchObject({ status: "dry_run_only" });
    expect(runsOf(older)).toEqual([0, 0, 0]);
  });
});

test("Draft only with no handler closes the grant", async ({ guard, reviewer, agent }) => {
  const tool = spiedTool({ draft: undefined });
  const outcome = await guard(tool)(invitation, { onProposed: reviewer.draftOnly });

  expect(outcome).toMatchObject({ status: "draft_only", result: undefined });
  const { execution } = await agent.get(outcome.proposal);
  expect(execution).toMatchObject({ mode: "draft", status: "succeeded" });
  expect(execution).not.toHaveProperty("result");
  expect(runsOf(tool)).toEqual([0, 0, 0]);
});

test("a revision request comes back with its reasons", async ({ guard, reviewer, approved }) => {
  const tool = spiedTool();
  const onProposed = (proposal) =>
    reviewer.requestRevision(proposal, { reasons: ["wrong_target"], note: "Use the red room." });
  const outcome = await guard(tool)(invitation, { key: "k", onProposed });

  expect(outcome).toMatchObject({
    status: "revision_requested",
    message: containing("target is wrong", "red room"),
    proposal: { feedback: { reasons: ["wrong_target"] } },
  });
  expect(runsOf(tool)).toEqual([0, 0, 0]);
  await guard(tool)({ ...invitation, room: "red" }, { ...approved, ...revisionOf(outcome) });
  expect(runsOf(tool)).toEqual([1, 0, 0]);
});

describe("an edit", () => {
  test("is proposed with a fresh target and facts, and can be edited and narrowed in turn", async ({
    guard,
    reviewer,
    agent,
  }) => {
    const tool = spiedTool();
    const onProposed = vi
      .fn()
      .mockImplementationOnce((proposal) => reviewer.edit(proposal, moveTo("green")))
      .mockImplementationOnce((proposal) => reviewer.edit(proposal, moveTo("red")))
      .mockImplementationOnce((proposal) => reviewer.narrow(proposal, keepFirst));
    const outcome = await guard(tool)(invitation, { onProposed });

    const params = { room: "red", to: ["a@example.com"] };
    expect(outcome).toMatchObject({
      status: "succeeded",
      edited: true,
      narrowed: true,
      params,
      message: containing('edited.*room: "red"', "narrowed"),
      proposal: { action: { target: { id: "red" } } },
    });
    const [first, second] = onProposed.mock.calls.flat();
    expect((await agent.get(first)).revisedBy).toBe(second.id);
    const context = expect.objectContaining({ facts: { floor: 3, seats: 3 } });
    expect(tool.run).toHaveBeenCalledExactlyOnceWith(params, context);
  });

  test("brings joined and resumed callers to one revision, which needs its own approval", async ({
    guard,
    reviewer,
  }) => {
    const tool = spiedTool();
    const resume = (options = {}) => guard(tool)(invitation, { key: "k", ...options });
    const calls = [1, 2, 3].map(() => start(guard(tool), invitation, { key: "k" }));
    const [proposal] = await Promise.all(calls.map((call) => call.proposed));
    await reviewer.edit(proposal, moveTo("red"));

    const waiting = await resume({ waitSeconds: 0 });
    expect(waiting).toMatchObject({ status: "pending", edited: true });
    expect(runsOf(tool)).toEqual([0, 0, 0]);
    await reviewer.approve(waiting.proposal);

    const outcomes = [...(await Promise.all(calls.map((call) => call.outcome))), await resume()];
    expect(outcomes).toMatchObject(Array(4).fill({ status: "succeeded", edited: true }));
    expect(await sql("SELECT FROM proposals")).toHaveLength(2);
    expect(runsOf(tool)).toEqual([1, 0, 0]);
  });

  test("with no key is resumed by the edited params", async ({ guard, reviewer }) => {
    const tool = spiedTool();
    // Facts that go missing at the revision's redemption end the first call as pending.
    for (const facts of [{ floor: 1 }, { floor: 1 }, {}]) tool.facts.mockReturnValueOnce(facts);
    tool.facts.mockReturnValue({ floor: 1 });
    const onProposed = vi
      .fn(reviewer.approve)
      .mockImplementationOnce((proposal) => reviewer.edit(proposal, moveTo("red")));
    const { message, params, proposal } = await guard(tool)(invitation, { onProposed });

    expect(message).toContain("Use the edited params");
    expect((await guard(tool)(params)).proposal).toMatchObject({ id: proposal.id });
    expect(runsOf(tool)).toEqual([1, 0, 0]);
  });
});

describe("a batch's failed rows", () => {
  test("are proposed again, without those that were removed", async ({
    guard,
    reviewer,
    approved,
  }) => {
    const run = vi
      .fn(() => batch([{ status: "succeeded" }]))
      .mockReturnValueOnce(batch([{ status: "succeeded" }, { status: "failed" }]));
    const invite = guard({ run });
    const onProposed = (proposal) => reviewer.narrow(proposal, { keep: { "params.to": [0, 2] } });
    const outcome = await invite(invitation, { onProposed });
    expect(outcome).toMatchObject({ status: "partial", narrowed: true });

    const to = failedRows(outcome.params.to, outcome);
    await invite({ ...outcome.params, to }, { ...approved, ...revisionOf(outcome) });
    expect(run.mock.calls.map(([params]) => params.to)).toEqual([
      ["a@example.com", "c@example.com"],
      ["c@example.com"],
    ]);
  });

  test("are found by id in any order, and never guessed", () => {
    const rows = [{ id: 1 }, { id: 2 }, { id: 3 }];
    const items = [
      { id: "3", status: "failed" },
      { id: "1", status: "unknown" },
    ];

    expect(failedRows(rows, { items })).toEqual([{ id: 3 }]);
    expect(() => failedRows(rows, { items: [{ status: "failed" }] })).toThrow("cannot be matched");
    expect(() => failedRows(rows, {})).toThrow("cannot be matched");
  });
});
