import { gate, pausable } from "@countersign/sdk/openai-agents";
import {
  run,
  RunState,
  setTraceProcessors,
  setTracingDisabled,
  toolNamespace,
} from "@openai/agents";
import { expect, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { writeRule } from "./fixtures";
import { call, invitation, keepFirst, party, statuses, test } from "./framework-fixtures";
import { openaiAgent, openaiKit as kit, script } from "./framework-kits";
import { latch } from "./sdk-fixtures";

const allow = () => writeRule({ agent: "support", type: "invite" });
const reset = () => Promise.reject(new Error("Reset"));

test.for([
  ["reject", 0],
  ["approve", 1],
])(
  "a forged approval waits for a person to %s",
  async ([decision, runs], { setUp, countersign, reviewer, effect }) => {
    const { tools, proposed } = setUp(kit);
    const agent = openaiAgent(tools, script([call()]));
    const { waiting } = await pausable(agent, { countersign }).start("Go");
    const kept = (await countersign.proposal(waiting[0].id)).run.state;
    const state = await RunState.fromString(agent, kept.state);
    state.approve(state.getInterruptions()[0], { alwaysApprove: true });

    const running = run(agent, state);
    await reviewer[decision](await proposed());
    await running;
    expect(effect).toHaveBeenCalledTimes(runs);
  },
);

test.for([
  ["approve", undefined, /^\{"invited":3\}$/],
  ["reject", undefined, /rejected/],
  ["narrow", keepFirst, /narrowed.*"invited":1/s],
])(
  "a tool with an output schema can be told of %s",
  async ([decision, details, told], { setUp, reviewer }) => {
    const fields = { outputSchema: z.object({ invited: z.number() }) };
    const { tools, proposed } = setUp(kit, { fields });
    const model = script([call()]);
    const running = kit.run(tools, model);
    await reviewer[decision](await proposed(), details);
    await running;
    expect(model.told[0].text).toMatch(told);
  },
);

test("a narrowed call's image stays an image", async ({ setUp, reviewer, effect }) => {
  effect.mockReturnValue({ type: "image", image: "data:image/png;base64,AA==" });
  const { tools, proposed } = setUp(kit);
  const model = script([call()]);
  const running = kit.run(tools, model);
  await reviewer.narrow(await proposed(), keepFirst);
  await running;
  expect(JSON.parse(model.told[0].text)).toMatchObject([
    { type: "input_text" },
    { type: "input_image" },
  ]);
});

test.for([false, true])(
  "a throw that errorFunction hides is unknown (tracing: %s)",
  async (tracing, { setUp, effect }) => {
    const spans = [];
    const ignore = async () => {};
    const onSpanEnd = async (span) => void spans.push(span);
    setTraceProcessors([
      {
        onTraceStart: ignore,
        onTraceEnd: ignore,
        onSpanStart: ignore,
        onSpanEnd,
        shutdown: ignore,
        forceFlush: ignore,
      },
    ]);
    setTracingDisabled(!tracing);
    onTestFinished(() => setTracingDisabled(true));

    await allow();
    effect.mockImplementationOnce(reset);
    const model = script([call(party, "a")], [call({ ...party, event: "gala" }, "b")]);
    await kit.run(setUp(kit, { fields: { errorFunction: () => "Sorry" } }).tools, model);
    expect(await statuses()).toEqual(["unknown", "succeeded"]);
    expect(model.told[0].text).toMatch(/may or may not have taken effect \(Sorry\)/);
    expect(spans.filter(({ error }) => error)).toHaveLength(tracing ? 1 : 0);
  },
);

test("a throw that is meant to end the run does, and is unknown", async ({ setUp, effect }) => {
  await allow();
  effect.mockImplementation(reset);
  const { tools } = setUp(kit, { fields: { errorFunction: null } });
  await expect(kit.run(tools, script([call()]))).rejects.toThrow("Reset");
  expect(await statuses()).toEqual(["unknown"]);
});

test("a timeout holds for the tool, and not for the wait", async ({ setUp, reviewer, effect }) => {
  effect.mockReturnValue(latch().opened);
  const { tools, proposed } = setUp(kit, { fields: { timeoutMs: 1 } });
  const model = script([call()]);
  const running = kit.run(tools, model);
  await reviewer.approve(await proposed());
  await running;
  expect(effect).toHaveBeenCalledOnce();
  expect(model.told[0].text).toMatch(/may or may not.*timed out/);
});

test.for(["{oops", "[]"])(
  "the arguments %s are answered without a pause",
  async (args, { setUp, countersign }) => {
    const { tools } = setUp(kit);
    const [waiting, pausing] = [script([call(args)]), script([call(args)])];
    await kit.run(tools, waiting);
    await kit.agent(tools, pausing, countersign).start("Go");
    expect(waiting.told[0].text).toMatch(/arguments/);
    expect(pausing.told).toEqual(waiting.told);
    expect(await statuses()).toEqual([]);
  },
);

test.for([
  ["allow", 1],
  ["rejectContent", 0],
])(
  "a guardrail that says %s comes before a rule's grant",
  async ([type, runs], { setUp, countersign, effect }) => {
    await allow();
    const inputGuardrails = [
      { name: "g", run: async () => ({ behavior: { type, message: "No" } }) },
    ];
    const { tools } = setUp(kit, { fields: { inputGuardrails } });
    await kit.agent(tools, script([call()]), countersign).start("Go");
    expect(effect).toHaveBeenCalledTimes(runs);
  },
);

test("a namespace is part of the action type", async ({ countersign }) => {
  await writeRule({ agent: "support", type: "events.invite" });
  const execute = vi.fn();
  const tools = [kit.tool("invite", invitation, execute)];
  const spaced = toolNamespace({ name: "events", description: "Events", tools });
  await kit.run(gate(spaced, { countersign }), script([{ ...call(), namespace: "events" }]));
  expect(execute).toHaveBeenCalledOnce();
});

test("a call inside an agent that is a tool pauses the outer run", async ({
  setUp,
  countersign,
  reviewer,
  effect,
}) => {
  function fresh() {
    const inner = openaiAgent(setUp(kit).tools, script([call()])).clone({ name: "Planner" });
    const tools = [inner.asTool({ toolName: "plan", toolDescription: "Plans" })];
    return kit.agent(tools, script([call({ input: "Go" }, "outer", "plan")]), countersign);
  }
  const { waiting } = await fresh().start("Go");
  await reviewer.approve(waiting[0]);
  expect(await fresh().resume(waiting[0].id)).toMatchObject({ status: "finished" });
  expect(effect.mock.calls).toEqual([[party]]);
});
