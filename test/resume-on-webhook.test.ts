import { readFile } from "node:fs/promises";
import { expect, onTestFinished } from "vitest";
import { onWebhook } from "@/examples/frameworks/resume-on-webhook";
import { channelInput } from "@/lib/notifications/channel-input";
import { saveChannel } from "@/lib/notifications/channels";
import { notify } from "@/lib/notifications/deliver";
import { startReceiver } from "./channel-stand-ins";
import { newPerson } from "./fixtures";
import { call, party, statuses, test } from "./framework-fixtures";
import { aiKit, script } from "./framework-kits";
import { eventually } from "./sdk-fixtures";

test("a paused agent resumes when the webhook comes", async ({
  setUp,
  countersign,
  reviewer,
  effect,
}) => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const admin = await newPerson("admin", ["admin"]);
  receiver.secret = (await saveChannel(admin, channelInput.parse(receiver.settings))).secret;
  const model = script([call()]);
  const fresh = () => aiKit.agent(setUp(aiKit).tools, model, countersign);
  const { waiting } = await fresh().start(aiKit.input, { id: "r" });
  await reviewer.approve(waiting[0]);
  await notify();

  const hand = ({ headers, body }) =>
    onWebhook(
      fresh(),
      receiver.secret,
      new Request(receiver.url, { method: "POST", headers, body }),
    );
  const [pending, approved] = receiver.requests;
  await hand(pending);
  await expect(hand({ ...pending, body: approved.body })).rejects.toThrow("signature");
  expect(effect).not.toHaveBeenCalled();
  await hand(approved);
  await eventually(async () => expect(await statuses()).toEqual(["succeeded"]));
  expect(effect.mock.calls).toEqual([[party]]);
});

test("the example is the code on its page", async () => {
  const example = await readFile("examples/frameworks/resume-on-webhook.ts", "utf8");
  expect(await readFile("docs/notifications.md", "utf8")).toContain("```ts\n" + example + "```");
});
