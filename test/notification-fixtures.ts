import { channelInput } from "@/lib/notifications/channel-input";
import { saveChannel } from "@/lib/notifications/channels";
import { notify } from "@/lib/notifications/deliver";
import { parse } from "@/lib/platform/parse";
import { startMailServer, startReceiver, startSlack } from "./channel-stand-ins";
import { newPerson, test as base, travel } from "./fixtures";
import { refundAction } from "./raw-agent";

export const refundOf = (id, params = {}) => ({
  action: {
    ...refundAction,
    target: { type: "order", id: String(id) },
    params: { ...refundAction.params, ...params },
  },
});

const standIn =
  (start) =>
  async ({ gate: _ }, use) => {
    const started = await start();
    await use(started);
    await started.close();
  };

export const test = base.extend({
  admin: async ({ gate: _ }, use) => use(await newPerson("admin", ["admin"])),
  smtp: standIn(startMailServer),
  slack: standIn(startSlack),
  receiver: standIn(startReceiver),
  /** Saves a channel to a stand-in, and gives its id. */
  connect: ({ admin }, use) =>
    use(async (standIn, settings = {}) => {
      const { id, secret } = await saveChannel(
        admin,
        parse(channelInput, { ...standIn.settings, ...settings }),
      );
      if (secret) standIn.secret = secret;
      return id;
    }),
  /** Moves the database's clock on by so many seconds, and runs the job. */
  after: ({ gate: _ }, use) => {
    let ahead = 0;
    return use(async (seconds, job = notify) => {
      await travel((ahead += seconds) / 3600);
      return job();
    });
  },
});
