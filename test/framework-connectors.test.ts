import { describe, expect, vi } from "vitest";
import { answering } from "./destinations";
import { writeRule } from "./fixtures";
import { call, party, statuses, test as base } from "./framework-fixtures";
import { aiKit, kits, script } from "./framework-kits";
import { withConnectors } from "./sdk-connector-fixtures";
import { eventually } from "./sdk-fixtures";

const test = base.extend(withConnectors);
const allow = () => writeRule({ agent: "support", type: "invite" });
const told = (text: RegExp) => [{ id: "call_0", text: expect.stringMatching(text) }];
const done = told(/^This action was allowed and has been done, by Countersign.*refund-1/s);

describe.for(kits)("$name", (kit) => {
  test.for([undefined, { connector: true }])(
    "waits for a connector (options: %j)",
    async (options, { setUp, takeOver, reviewer, effect, shop }) => {
      await takeOver("invite");
      const [{ tools, proposed }, model] = [setUp(kit, { options }), script([call()])];
      const running = kit.run(tools, model);
      await reviewer.approve(await proposed());
      await running;

      expect([model.told, effect.mock.calls, (await shop.refunds()).length]).toEqual([done, [], 1]);
    },
  );

  test("resumes with what a connector did during the pause", async ({
    setUp,
    takeOver,
    countersign,
    reviewer,
    effect,
    shop,
  }) => {
    await takeOver("invite");
    const model = script([call()]);
    const fresh = () => kit.agent(setUp(kit).tools, model, countersign);
    const { waiting } = await fresh().start(kit.input);
    await reviewer.approve(waiting[0]);
    await eventually(async () => expect(await statuses()).toEqual(["succeeded"]));

    expect(await fresh().resume(waiting[0].id)).toMatchObject({ status: "finished" });
    expect([model.told, effect.mock.calls, (await shop.refunds()).length]).toEqual([done, [], 1]);
  });

  test("does not pause for a connector that a rule allows", async ({
    setUp,
    takeOver,
    relayed,
    effect,
    shop,
  }) => {
    await takeOver("invite");
    await allow();
    const model = script([call()]);
    const { tools } = setUp(kit, { countersign: relayed });

    expect(await kit.agent(tools, model, relayed).start(kit.input)).toMatchObject({
      status: "finished",
    });
    expect([model.told, effect.mock.calls, (await shop.refunds()).length]).toEqual([done, [], 1]);
  });

  test("tells the model of the destination's refusal", async ({ setUp, takeOver, front }) => {
    await takeOver("invite");
    await allow();
    front.trouble.POST.push(answering(422, { error: "No such event" }));
    const model = script([call()]);
    await kit.run(setUp(kit).tools, model);

    expect(model.told).toEqual(told(/failed \(the destination answered 422\).*No such event/s));
  });

  test("a tool that needs a connector never runs without one", async ({ setUp, effect }) => {
    await allow();
    const model = script([call()]);
    await kit.run(setUp(kit, { options: { connector: true } }).tools, model);

    expect([model.told, effect.mock.calls]).toEqual([told(/ran nothing.*has no connector/), []]);
  });

  test("a tool that throws is looked up", async ({ setUp, effect }) => {
    await allow();
    effect.mockRejectedValue(new Error("Timed out"));
    const [reconcile, model] = [vi.fn(() => ({ invited: 3 })), script([call()])];
    await kit.run(setUp(kit, { options: { reconcile } }).tools, model);

    expect([model.told, await statuses()]).toEqual([told(/^\{"invited":3\}$/), ["succeeded"]]);
    expect(reconcile.mock.calls).toMatchObject([[party, { idempotencyKey: expect.any(String) }]]);
  });
});

test("a connector's reply does not go through the tool's toModelOutput", async ({
  setUp,
  takeOver,
}) => {
  await takeOver("invite");
  await allow();
  const toModelOutput = ({ output }) => ({ type: "text", value: output.invited.toFixed() });
  const model = script([call()]);
  await aiKit.run(setUp(aiKit, { fields: { toModelOutput } }).tools, model);

  expect(model.told).toEqual(done);
});
