import { once } from "node:events";
import { createServer } from "node:http";
import { Countersign, failed } from "@countersign/sdk";
import { describe, expect, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { writeRule } from "./fixtures";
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
import { kits, script, variants } from "./framework-kits";
import { eventually } from "./sdk-fixtures";

const allow = () => writeRule({ agent: "support", type: "invite" });

describe.for(variants)("$name, waiting in place", (kit) => {
  test.for([
    { decision: "approve", ran: [party], told: /^\{"invited":3\}$/ },
    { decision: "reject", details: { note: "No party" }, ran: [], told: /rejected.*No party/ },
    {
      decision: "narrow",
      details: keepFirst,
      ran: [{ ...party, guests: ["guest-1"] }],
      told: /narrowed.*only guests: \["guest-1"\]. Do not propose the rest.*\{"invited":1\}/s,
    },
    {
      decision: "requestRevision",
      details: { reasons: ["other"], note: "Fewer" },
      ran: [],
      told: /Fewer/,
    },
    { decision: "dryRun", ran: [], told: /has not been done.*Would invite 3/s },
    { decision: "draftOnly", ran: [], told: /Only a draft/ },
  ])("$decision: the model is told $told", async (row, { setUp, reviewer, effect }) => {
    const dryRun = ({ guests }) => `Would invite ${guests.length}`;
    const { tools, proposed } = setUp(kit, { options: { dryRun } });
    const model = script([call()]);
    const running = kit.run(tools, model);
    const proposal = await proposed();
    expect(effect).not.toHaveBeenCalled();

    await reviewer[row.decision](proposal, row.details);
    await running;
    expect(effect.mock.calls.flat()).toEqual(row.ran);
    expect(model.told).toEqual([{ id: "call_0", text: expect.stringMatching(row.told) }]);
  });

  test("an edit runs as edited, once that is approved", async ({ setUp, reviewer, effect }) => {
    const { tools, proposed } = setUp(kit);
    const model = script([call()]);
    const running = kit.run(tools, model);
    await reviewer.edit(await proposed(), toPicnic);
    await reviewer.approve(await proposed());
    await running;
    expect(effect.mock.calls).toEqual([[{ ...party, event: "picnic" }]]);
    expect(model.told[0].text).toMatch(/edited.*event: "picnic".*"invited":3/s);
  });

  test("parallel calls are decided one by one, beside an ungated one", async ({
    setUp,
    reviewer,
    effect,
  }) => {
    const clock = kit.tool("clock", z.object({}), () => "noon");
    const { tools, proposed } = setUp(kit, { beside: { clock } });
    const model = script([call(party, "a"), call({}, "b", "clock"), call(dinner, "c")]);
    const running = kit.run(tools, model);
    const both = [await proposed(), await proposed()];
    const about = ({ event }) => both.find(({ action }) => action.params.event === event);

    await reviewer.approve(about(dinner));
    await eventually(() => expect(effect.mock.calls).toEqual([[dinner]]));
    await reviewer.reject(about(party));
    await running;
    expect(effect).toHaveBeenCalledOnce();
    expect(model.told.toSorted((one, other) => one.id.localeCompare(other.id))).toEqual([
      { id: "a", text: expect.stringContaining("rejected") },
      { id: "b", text: "noon" },
      { id: "c", text: '{"invited":1}' },
    ]);
  });

  test.for([
    ["no run", (_, work) => work()],
    ["a run of its own", (id, work) => kit.withRun(id, work)],
  ])(
    "another conversation with %s inherits nothing",
    async ([, within], { setUp, reviewer, effect }) => {
      const { tools, proposed } = setUp(kit);
      const running = ["one", "two"].map((id) =>
        within(id, () => kit.run(tools, script([call()]))),
      );
      const [first, second] = [await proposed(), await proposed()];
      expect(second.id).not.toBe(first.id);
      await reviewer.requestRevision(second, { reasons: ["other"] });
      await reviewer.approve(first);
      await Promise.all(running);
      expect(effect).toHaveBeenCalledOnce();
    },
  );

  test("a retried run is told that it is already done", async ({ setUp, reviewer, effect }) => {
    const { tools, proposed } = setUp(kit);
    const outage = script([call(party, "first-id")], new Error("Overloaded"));
    const failing = expect(kit.withRun("r", () => kit.run(tools, outage))).rejects.toThrow();
    await reviewer.approve(await proposed());
    await failing;

    const retry = script([call(party, "second-id")]);
    await kit.withRun("r", () => kit.run(tools, retry));
    expect(effect).toHaveBeenCalledOnce();
    expect(retry.told[0].text).toMatch(/already done.*"invited":3/s);
  });

  test("the same action later in a run is asked about again", async ({ setUp, reviewer }) => {
    const { tools, proposed } = setUp(kit);
    const model = script([call(party, "a")], [call(party, "b")]);
    const running = kit.withRun("r", () => kit.run(tools, model));
    await reviewer.approve(await proposed());
    await reviewer.reject(await proposed());
    await running;
    expect(await statuses()).toEqual(["succeeded", "rejected"]);
  });

  test("defaults are shown, and a transform applies once", async ({ setUp, reviewer, effect }) => {
    const schema = invitation.extend({
      event: z.string().overwrite((name) => `${name}!`),
      remind: z.boolean().default(true),
    });
    const { tools, proposed } = setUp(kit, { schema });
    const running = kit.run(tools, script([call()]));
    const proposal = await proposed();
    expect(proposal.action.params).toEqual({ ...party, event: "party!", remind: true });
    await reviewer.narrow(proposal, keepFirst);
    await running;
    expect(effect.mock.calls).toEqual([[{ event: "party!", guests: ["guest-1"], remind: true }]]);
  });

  test.for([
    ["break the schema", { event: 7 }],
    ["hold a number that JSON would round", { ...party, seats: 2 ** 63 }],
  ])("arguments that %s are not proposed", async ([, args], { setUp, effect }) => {
    await allow();
    const schema = invitation.extend({ seats: z.number().default(1) });
    const model = script([call(args, "a")], [call(party, "b")]);
    await kit.run(setUp(kit, { schema }).tools, model);
    expect(model.told[0].text).toMatch(/event|seats/);
    expect(effect.mock.calls).toEqual([[{ ...party, seats: 1 }]]);
    expect(await statuses()).toEqual(["succeeded"]);
  });

  test.for([
    { status: "succeeded", end: () => ({ error: null, sent: true }), told: /"sent":true/ },
    { status: "failed", end: () => ({ error: "Full" }), told: /failed \(Full\)/ },
    { status: "succeeded", end: () => ({ id: "re_1", error: "Bounced" }), told: /re_1.*Bounced/ },
    { status: "succeeded", end: () => ({ error: {} }), told: /"error":\{\}/ },
    { status: "failed", end: () => ({ data: null, error: new Error("Full") }), told: /\(Full\)/ },
    { status: "failed", end: () => ({ isError: true, content: [], id: "re_1" }), told: /re_1/ },
    { status: "failed", end: () => failed("Full"), told: /failed \(Full\)/ },
    { status: "failed", end: () => ({ isError: true, content: [{ text: "Full" }] }), told: /Full/ },
    {
      status: "unknown",
      end: () => Promise.reject(new Error("Reset")),
      told: /may or may not have taken effect \((Reset|An error occurred while running the tool)\)/,
    },
  ])("a tool that ends with $end is $status", async ({ status, end, told }, { setUp, effect }) => {
    await allow();
    effect.mockImplementation(end);
    const model = script([call()]);
    await kit.run(setUp(kit).tools, model);
    expect(await statuses()).toEqual([status]);
    expect(model.told[0].text).toMatch(told);
  });

  test("an aborted run withdraws", async ({ setUp, effect }) => {
    const { tools, proposed } = setUp(kit);
    const abort = new AbortController();
    const running = expect(kit.run(tools, script([call()]), abort.signal)).rejects.toThrow();
    await proposed();
    abort.abort();
    await running;
    await eventually(async () => expect(await statuses()).toEqual(["withdrawn"]));
    expect(effect).not.toHaveBeenCalled();
  });
});

describe.for(kits)("$name", (kit) => {
  test("a tool's options reach the proposal, and its execution the tool", async ({
    setUp,
    reviewer,
    effect,
    countersign,
  }) => {
    const { tools, proposed } = setUp(kit, {
      options: {
        type: "note",
        environment: "staging",
        target: ({ event }) => ({ type: "event", id: event }),
        facts: () => ({ version: 7 }),
        errorIn: () => undefined,
      },
    });
    effect.mockImplementation(() => ({ error: "None", ...kit.currentExecution(), signal: 0 }));
    const run = { id: "r", onBehalfOf: "customer-1" };
    const running = kit.withRun(run, () => kit.run(tools, script([call()])));
    const { id, digest } = await proposed();
    await reviewer.approve({ id, digest });
    await running;

    expect(await countersign.proposal(id)).toMatchObject({
      status: "succeeded",
      run: { id: "r" },
      action: {
        type: "note",
        environment: "staging",
        target: { id: "party" },
        onBehalfOf: "customer-1",
      },
      execution: { result: { facts: { version: 7 }, idempotencyKey: expect.stringContaining(id) } },
    });
    expect(kit.currentExecution).toThrow(/inside a gated tool/);
  });

  test("a tool that cannot be gated is refused, unless left ungated", ({ countersign }) => {
    const tools = { search: kit.hostedTool };
    expect(() => kit.gate(tools, { countersign })).toThrow(/search cannot be gated.*search: false/);
    const kept = kit.gate(tools, { countersign, tools: { search: false } });
    expect(Object.values(kept)).toEqual([kit.hostedTool]);
  });

  test("options for a tool that is not there are refused", ({ countersign }) => {
    const tools = { invite: kit.tool("invite", invitation, vi.fn()) };
    expect(() => kit.gate(tools, { countersign, tools: { invit: {} } })).toThrow(/invit, but no/);
    expect(() => kit.gate(tools, { countersign, tools: { invite: {} } })).not.toThrow();
  });

  test.for([
    ["is down", undefined],
    ["answers {}", "{}"],
    ["answers with a bare approval", '{"status":"approved"}'],
    ["answers with a sign-in page", "<h1>Sign in</h1>"],
  ])("nothing runs when the server %s", async ([, body], { setUp, effect }) => {
    const server = createServer((request, reply) => (body ? reply.end(body) : request.destroy()));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}`;
    const countersign = new Countersign({ url, key: "key", retrySeconds: 0 });
    const { tools } = setUp(kit, { countersign });

    const model = script([call()]);
    await kit.run(tools, model);
    expect(model.told[0].text).toMatch(/^This call ran nothing/);

    const pausing = kit.agent(tools, model, countersign);
    const ended = await pausing.start(kit.input).catch((error) => ({ status: error.message }));
    expect(ended.status).toMatch(kit.name === "langchain" ? "finished" : /Countersign/);
    await expect(pausing.resume("any")).rejects.toMatchObject({ name: "CountersignError" });
    expect(effect).not.toHaveBeenCalled();
  });
});
