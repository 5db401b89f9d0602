import { day, hour } from "@/lib/gate/clocks";
import { activePeople } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { loadChannels } from "./channels";
import { enqueue } from "./enqueue";
import { takes } from "./notice";

/** Only a copy held elsewhere exposes a rewrite, so the log's checkpoint is sent out as it grows. */
export async function sendCheckpoints(): Promise<void> {
  const { db, signals } = runtime();
  const [head, channels] = await Promise.all([
    db.logHead.findFirst(),
    loadChannels({ enabled: true }),
  ]);
  if (!head || channels.length === 0) return;
  const { checkpoint, publicKey: key, signedAt } = head;
  const data = { type: "log.checkpoint", timestamp: signedAt.toISOString(), checkpoint, key };
  const [now, people] = await Promise.all([databaseTime(), activePeople(["auditor", "admin"])]);
  for (const channel of channels) {
    const byMail = channel.kind === "email";
    if (!byMail && !takes(channel, "event")) continue;
    const last = await db.delivery.findFirst({
      where: { channelId: channel.id, proposalId: null, key: { startsWith: "checkpoint:" } },
      orderBy: { createdAt: "desc" },
    });
    if ((last?.data as typeof data | undefined)?.checkpoint === checkpoint) continue;
    // A recipient has one delivery for a key, whichever nodes run this and however often.
    const period = Math.floor(now.getTime() / 1000 / (byMail ? day : hour));
    const to = byMail
      ? { topic: "checkpoint", recipients: people.map(({ id }) => id) }
      : { topic: "event", recipients: [""] };
    await enqueue([{ ...to, channelId: channel.id, key: `checkpoint:${period}`, data }], now);
  }
  signals.send("job:notify");
}
