import { randomUUID } from "node:crypto";
import { requireRole, type Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { attempt } from "./attempt";
import { findChannel } from "./channels";
import { reachesPeople } from "./notice";

/** Sends a test now, to the channel's own address and to the admin who asked, whichever it has. */
export async function sendTest(viewer: Viewer, { id }: { id: string }): Promise<void> {
  requireRole(viewer, "admin");
  const [channel, now] = await Promise.all([findChannel(id), databaseTime()]);
  const { settings } = channel;
  const hasOwn = settings.kind === "webhook" || (settings.kind === "slack" && settings.channel);
  for (const recipient of [
    ...(hasOwn ? [""] : []),
    ...(reachesPeople(channel) ? [viewer.id] : []),
  ]) {
    const delivery = await runtime().db.delivery.create({
      data: {
        channelId: id,
        recipient,
        topic: "test",
        key: randomUUID(),
        data: {},
        createdAt: now,
        dueAt: now,
      },
    });
    const { problem } = await attempt(channel, { deliveries: [delivery] });
    if (problem) throw new Fault("unavailable", problem);
  }
}
