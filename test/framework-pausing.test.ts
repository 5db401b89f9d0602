import { randomUUID } from "node:crypto";
import { describe, expect, vi } from "vitest";
import { z } from "zod";
import { runOutOfTime, writeRule } from "./fixtures";
import {
  call,
  dinner,
  invitation,
  keepFirst,
  party,
  statuses,
  test,
  toPicnic,
} from "./framework-fixtures";
import { aiKit, script, variants } from "./framework-kits";
import { eventually } from "./sdk-fixtures";

describe.for(variants)("$name, pausing", (kit) => {
  /** Starts a run that pauses. Each resume is by an agent and tools that have seen nothing. */
  async function paused({ setUp, countersign }, model = script([call()]), how = {}) {
    const fresh = () => kit.agent(setUp(kit, how).tools, model, countersign);
    const { status, waiting } = await fresh().start(kit.input, { id: "r", onBehalfOf: "c-1" });
    expect(status).toBe("paused");
    return { model, waiting, proposal: waiting[0], resume: ({ id }) => fresh().resume(id) };
  }

  test.for([
    { decision: "approve", ran: [party], told: /^\{"invited":3\}$/ },
    { decision: "reject", ran: [], told: /rejected/ },
    {
      decision: "narrow",
      details: keepFirst,
      ran: [{ ...party, guests: ["guest-1"] }],
      told: /narrowed.*"invited":1/s,
    },
  ])("$decision, then resume", async (row, { setUp, countersign, reviewer, effect }) => {
    const { proposal, resume, model } = await paused({ setUp, countersign });
    await reviewer[row.decision](proposal, row.details);
    expect(effect).not.toHaveBeenCalled();

    expect(await resume(proposal)).toMatchObject({ status: "finished" });
    expect(effect.mock.calls.flat()).toEqual(row.ran);
    expect(model.told).toEqual([{ id: "call_0", text: expect.stringMatching(row.told) }]);
  });

  test("a call that a rule decides does not pause", async ({ setUp, countersign, effect }) => {
    const when = (event) => [{ field: "params.event", op: "eq", value: event }];
    await writeRule({ agent: "support", type: "invite", when: when("party") });
    await writeRule({ name: "no", effect: "deny", type: "invite", when: when("dinner") });
    const model = script([call(party, "a")], [call(dinner, "b")]);
    const progress = await kit.agent(setUp(kit).tools, model, countersign).start(kit.input);
    expect(progress.status).toBe("finished");
    expect(effect.mock.calls).toEqual([[party]]);
    expect(await statuses()).toEqual(["succeeded", "denied"]);
  });

  test("resuming early stays paused", async ({ setUp, countersign, reviewer, effect }) => {
    const { proposal, resume, model } = await paused({ setUp, countersign });
    expect(proposal.run).toBeUndefined();
    for (let tries = 0; tries < 2; tries++) {
      expect(await resume(proposal)).toEqual({ status: "paused", waiting: [proposal] });
    }
    expect(model.requests).toBe(1);

    await reviewer.approve(proposal);
    await resume(proposal);
    expect(effect).toHaveBeenCalledOnce();
  });

  test("resuming twice has one effect", async ({ setUp, countersign, reviewer, effect }) => {
    const { proposal, resume, model } = await paused({ setUp, countersign });
    await reviewer.approve(proposal);
    await resume(proposal);
    expect(await resume(proposal)).toMatchObject({ status: "finished" });
    expect(effect).toHaveBeenCalledOnce();
    expect(model.told[0].text).toMatch(/already done.*"invited":3/s);
  });

  test("tampered arguments run nothing", async ({ setUp, countersign, reviewer, effect }) => {
    const { proposal, resume } = await paused({ setUp, countersign });
    await reviewer.approve(proposal);
    const kept = (await countersign.proposal(proposal.id)).run.state;
    const state = kept.state.replaceAll("guest-3", "guest-9");
    await countersign.keepState(proposal.id, { ...kept, state });

    const { waiting } = await resume(proposal);
    expect(waiting).toMatchObject([{ action: { params: { guests: { 2: "guest-9" } } } }]);
    expect(effect).not.toHaveBeenCalled();

    await countersign.keepState(proposal.id, kept);
    await resume(proposal);
    expect(effect.mock.calls).toEqual([[party]]);
  });

  test("an edit pauses on its revision", async ({ setUp, countersign, reviewer, effect }) => {
    const { proposal, resume, model } = await paused({ setUp, countersign });
    await reviewer.edit(proposal, toPicnic);
    const [revision] = (await resume(proposal)).waiting;
    await reviewer.approve(revision);
    await resume(revision);
    expect(effect.mock.calls).toEqual([[{ ...party, event: "picnic" }]]);
    expect(model.told[0].text).toMatch(/edited.*picnic/);
  });

  test("each parallel call runs when it is decided", async ({
    setUp,
    countersign,
    reviewer,
    effect,
  }) => {
    const clock = kit.tool("clock", z.object({}), () => "noon");
    const model = script([call(party, "a"), call({}, "b", "clock"), call(dinner, "c")]);
    const { waiting, resume } = await paused({ setUp, countersign }, model, { beside: { clock } });
    const about = ({ event }) => waiting.find(({ action }) => action.params.event === event);

    await reviewer.approve(about(dinner));
    expect(await resume(about(dinner))).toEqual({ status: "paused", waiting: [about(party)] });
    expect(effect.mock.calls).toEqual([[dinner]]);

    await reviewer.reject(about(party));
    expect(await resume(about(party))).toMatchObject({ status: "finished" });
    expect(effect).toHaveBeenCalledOnce();
    expect(model.told.toSorted((one, other) => one.id.localeCompare(other.id))).toEqual([
      { id: "a", text: expect.stringContaining("rejected") },
      { id: "b", text: "noon" },
      { id: "c", text: expect.stringContaining('{"invited":1}') },
    ]);
  });

  test("the same action in a later turn pauses again", async ({
    setUp,
    countersign,
    reviewer,
    effect,
  }) => {
    const model = script([call(party, "a")], [call(party, "b")]);
    const { proposal, resume } = await paused({ setUp, countersign }, model);
    await reviewer.approve(proposal);
    const [again] = (await resume(proposal)).waiting;
    expect(effect).toHaveBeenCalledOnce();
    expect(await resume(proposal)).toEqual({ status: "paused", waiting: [again] });

    await reviewer.approve(again);
    await resume(again);
    expect(await statuses()).toEqual(["succeeded", "succeeded"]);
  });

  test("a reused call id inherits nothing", async ({ setUp, countersign, reviewer, effect }) => {
    const model = script([call()], [call()]);
    const { proposal, resume } = await paused({ setUp, countersign }, model);
    await reviewer.approve(proposal);
    if (kit.dropsReusedIds) await expect(resume(proposal)).rejects.toThrow(/Max turns|Recursion/);
    else expect((await resume(proposal)).waiting).toMatchObject([{ status: "pending" }]);
    expect(effect).toHaveBeenCalledOnce();
  });

  test("the model is told of a proposal that expired", async ({ setUp, countersign, effect }) => {
    const { proposal, resume, model } = await paused({ setUp, countersign });
    await runOutOfTime(proposal);
    expect(await resume(proposal)).toMatchObject({ status: "finished" });
    expect(model.told[0].text).toMatch(/propose it again/i);
    expect(await statuses()).toEqual(["expired"]);
    expect(effect).not.toHaveBeenCalled();
  });

  test("facts that changed during the pause run nothing", async ({
    setUp,
    countersign,
    reviewer,
    effect,
  }) => {
    const facts = vi.fn(() => ({ version: 7 }));
    const { proposal, resume, model } = await paused({ setUp, countersign }, undefined, {
      options: { facts },
    });
    await reviewer.approve(proposal);
    facts.mockReturnValue({ version: 8 });
    await resume(proposal);
    expect(model.told[0].text).toMatch(/7 → 8/);
    expect(effect).not.toHaveBeenCalled();
  });

  // The AI SDK itself refuses to resume a call whose arguments parse differently.
  test.skipIf(kit.gate === aiKit.gate)(
    "a random default stays as shown",
    async ({ setUp, countersign, reviewer, effect }) => {
      const schema = invitation.extend({ ticket: z.string().default(() => randomUUID()) });
      const { proposal, resume } = await paused({ setUp, countersign }, undefined, { schema });
      await reviewer.approve(proposal);
      await resume(proposal);
      expect(effect.mock.calls).toEqual([[proposal.action.params]]);
    },
  );

  test("a run that is aborted as it pauses withdraws", async ({ setUp, countersign, effect }) => {
    const when = [{ field: "params.event", op: "eq", value: "dinner" }];
    await writeRule({ agent: "support", type: "invite", when });
    const abort = new AbortController();
    effect.mockImplementation(async () => {
      await eventually(async () => expect(await statuses()).toContain("pending"));
      abort.abort();
    });
    const model = script([call(party, "a"), call(dinner, "b")]);
    const agent = kit.agent(setUp(kit).tools, model, countersign);
    await expect(agent.start(kit.input, { signal: abort.signal })).rejects.toThrow();
    await eventually(async () => expect(await statuses()).toContain("withdrawn"));
  });

  test("a proposal that paused no run cannot be resumed", async ({ setUp, countersign }) => {
    const { id } = await countersign.propose({ action: { type: "invite", params: party } });
    const agent = kit.agent(setUp(kit).tools, script(), countersign);
    await expect(agent.resume(id)).rejects.toMatchObject({ code: "not_paused" });
  });
});
