import { later } from "@/lib/gate/clocks";
import { databaseTime } from "@/lib/platform/audit";
import type { Delivery, Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { attempt, type Batch } from "./attempt";
import { leaseSeconds, loadChannels, type Channel } from "./channels";
import { readNews } from "./news";

/** What comes within this long of a message waits, and goes out as one. */
const gatherSeconds = 30;
/** Slack takes about one message a second in each of its channels. */
const slackPaceSeconds = 1.1;
/** A channel that fails is left alone this long, unless the other side names a time. */
const restSeconds = 5;
const turnSeconds = 20;
const largestBatch = 10_000;
const callsAtOnce = 16;
/** A test is sent by whoever asks for it. */
const waiting = { status: "pending", topic: { not: "test" } } as const;

/** When this recipient may next be sent such a message. */
async function readyAt(
  { channelId, recipient, topic }: Delivery,
  { kind }: Channel,
): Promise<number> {
  async function after(seconds: number, where: Prisma.DeliveryWhereInput): Promise<number> {
    const last = await runtime().db.delivery.findFirst({
      where: { channelId, recipient, sentAt: { not: null }, ...where },
      orderBy: { sentAt: "desc" },
    });
    return last?.sentAt ? later(last.sentAt, seconds).getTime() : 0;
  }
  return Math.max(
    kind === "slack" ? await after(slackPaceSeconds, {}) : 0,
    topic === "update" ? 0 : await after(gatherSeconds, { topic: { notIn: ["update", "test"] } }),
  );
}

async function nextMessage(channel: Channel, now: Date): Promise<Batch[]> {
  const { db } = runtime();
  const due = (topic: Prisma.StringFilter) =>
    db.delivery.findFirst({
      where: { ...waiting, channelId: channel.id, topic, dueAt: { lte: now } },
      orderBy: [{ dueAt: "asc" }, { id: "asc" }],
      include: { original: true },
    });
  for (;;) {
    // Slack takes some 50 updates a minute, so requests do not queue behind them.
    const first =
      (await due({ notIn: ["test", "update"] })) ??
      (channel.kind === "slack" ? await due({ equals: "update" }) : null);
    if (!first) return [];
    const replaces = first.original?.message;
    const alike = {
      ...waiting,
      ...{ channelId: channel.id, recipient: first.recipient, sentAt: null },
      original: first.original ? { message: replaces } : null,
    };
    const ready = await readyAt(first, channel);
    if (ready > now.getTime()) {
      await db.delivery.updateMany({
        where: { ...alike, dueAt: { lte: now } },
        data: { dueAt: new Date(ready) },
      });
      continue;
    }
    const [head = first, ...rest] = await db.delivery.findMany({
      where: alike,
      orderBy: { id: "asc" },
      take: largestBatch,
    });
    return [{ deliveries: [head, ...rest], replaces }];
  }
}

/** Several at once, but one proposal's in their order, and only one while the receiver is failing. */
async function nextCalls({ id: channelId, problem }: Channel, now: Date): Promise<Batch[]> {
  const due = await runtime().db.delivery.findMany({
    where: { ...waiting, channelId, dueAt: { lte: now } },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
    take: problem ? 1 : callsAtOnce,
  });
  return due
    .filter((one) => due.find(({ proposalId }) => proposalId === one.proposalId) === one)
    .map((one) => ({ deliveries: [one] }));
}

/** Sends what is due for a while, and says how long the channel must then rest. */
async function takeTurn(id: string, end: Date): Promise<number> {
  for (let now = await databaseTime(); now < end; now = await databaseTime()) {
    const [channel] = await loadChannels({ id, enabled: true });
    if (!channel) break;
    const batches = await (channel.kind === "webhook" ? nextCalls : nextMessage)(channel, now);
    if (batches.length === 0) break;
    const receipts = await Promise.all(batches.map((batch) => attempt(channel, batch)));
    const rests = receipts.flatMap((one) =>
      one.problem && !one.final ? (one.waitSeconds ?? restSeconds) : [],
    );
    if (rests.length > 0) return Math.max(...rests);
  }
  return 0;
}

/** One node at a time sends by a channel. Returns when there is more to send. */
async function serve({ id }: Channel): Promise<Date | undefined> {
  const { db } = runtime();
  const now = await databaseTime();
  const lease = later(now, leaseSeconds);
  const { count } = await db.channel.updateMany({
    where: {
      id,
      OR: [{ busyUntil: null }, { busyUntil: { lte: now } }],
      deliveries: { some: { ...waiting, dueAt: { lte: now } } },
    },
    data: { busyUntil: lease },
  });
  if (count > 0) {
    const rest = await takeTurn(id, later(now, turnSeconds));
    await db.channel.updateMany({
      where: { id, busyUntil: lease },
      data: { busyUntil: rest ? later(await databaseTime(), rest) : null },
    });
  }
  const next = await db.delivery.findFirst({
    where: { ...waiting, channelId: id },
    orderBy: { dueAt: "asc" },
    include: { channel: true },
  });
  return next
    ? new Date(Math.max(next.dueAt.getTime(), next.channel.busyUntil?.getTime() ?? 0))
    : undefined;
}

/** Reads the news and sends what is due, by every channel at once. Returns when to do so again. */
export async function notify(): Promise<Date | undefined> {
  await readNews();
  const times = await Promise.all((await loadChannels({ enabled: true })).map(serve));
  return times.filter((time) => time !== undefined).sort((a, b) => a.getTime() - b.getTime())[0];
}
