"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { roles } from "@/lib/gate/authority";
import { channelInput } from "@/lib/notifications/channel-input";
import * as channels from "@/lib/notifications/channels";
import { choiceInput, choose } from "@/lib/notifications/choice";
import { sendTest } from "@/lib/notifications/send-test";

const channel = z.object({ id: z.uuid() });
const ofChannel = { role: "admin", input: channel } as const;

export const chooseChannelAction = action({ role: [...roles], input: choiceInput }, choose);

export const saveChannelAction = action(
  { role: "admin", input: channelInput },
  channels.saveChannel,
);
export const testChannelAction = action(ofChannel, sendTest);
export const retryChannelAction = action(ofChannel, channels.retryChannel);
export const rotateSecretAction = action(ofChannel, channels.rotateSecret);
export const removeChannelAction = action(ofChannel, channels.removeChannel);
export const switchChannelAction = action(
  { role: "admin", input: channel.extend({ enabled: z.boolean() }) },
  channels.setChannelEnabled,
);
