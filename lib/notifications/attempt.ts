import { hour, later, minute } from "@/lib/gate/clocks";
import { findViewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import type { Delivery } from "@/lib/platform/generated/client";
import { whyUnreachable } from "@/lib/platform/outbound";
import { runtime } from "@/lib/platform/runtime";
import { hostOf } from "./channel-input";
import { openCredential, type Channel } from "./channels";
import { sendEmail } from "./email";
import { compose, type Receipt } from "./message";
import { concerns, isCurrent, reachesPeople, subjectFields, takes } from "./notice";
import { sendToSlack } from "./slack";
import { sendWebhook } from "./webhook";

/** The wait after each failed attempt: about a day in all. */
const waits = [
  5,
  30,
  2 * minute,
  10 * minute,
  30 * minute,
  hour,
  2 * hour,
  4 * hour,
  8 * hour,
  8 * hour,
];

/** Deliveries to one recipient that go out as one message, perhaps in place of an earlier one. */
export interface Batch {
  deliveries: [Delivery, ...Delivery[]];
  replaces?: string | null;
}

const among = (deliveries: Delivery[]): { id: { in: string[] } } => ({
  id: { in: deliveries.map(({ id }) => id) },
});

/** Those that the recipient still needs, and may still have. */
async function stillWanted(
  channel: Channel,
  { deliveries, replaces }: Batch,
  now: Date,
): Promise<{ wanted: Delivery[]; email?: string }> {
  const { recipient, topic } = deliveries[0];
  const person = recipient ? await findViewer({ id: recipient }) : undefined;
  if ((recipient && !person) || (topic === "update" && !replaces)) return { wanted: [] };
  const forAll = channel.settings.kind === "webhook" && !channel.settings.agentId;
  if (topic === "update" || topic === "test" || forAll)
    return { wanted: deliveries, email: person?.email };
  if (person && !reachesPeople(channel)) return { wanted: [] };
  const proposals = await runtime().db.proposal.findMany({
    where: { id: { in: deliveries.flatMap(({ proposalId }) => proposalId ?? []) } },
    select: subjectFields,
  });
  const byId = new Map<string | null, (typeof proposals)[number]>(
    proposals.map((one) => [one.id, one]),
  );
  const wanted = deliveries.filter(({ topic, proposalId }) => {
    const proposal = byId.get(proposalId);
    if (proposal && !isCurrent(topic, proposal, now)) return false;
    return person
      ? !proposal || concerns(topic, proposal, person)
      : takes(channel, topic, proposal);
  });
  return { wanted, email: person?.email };
}

async function send(
  channel: Channel,
  { deliveries, replaces }: Batch,
  email: string | undefined,
  now: Date,
): Promise<Receipt> {
  const { id: channelId, settings, formerCredential, formerUntil } = channel;
  const credential = openCredential(channel.credential);
  if (settings.kind === "webhook") {
    const former = formerUntil && formerUntil > now ? [openCredential(formerCredential)] : [];
    return sendWebhook(settings, [credential, ...former], deliveries[0]);
  }
  const carried = replaces
    ? await runtime().db.delivery.findMany({
        where: { channelId, message: replaces, originalId: null },
        orderBy: { id: "asc" },
      })
    : deliveries;
  const message = await compose(carried, settings.withSentence);
  return settings.kind === "email"
    ? sendEmail(settings, credential, email ?? "", message)
    : sendToSlack(settings, credential, { email, replaces }, message);
}

/** Direct messages that arrive say nothing for the Slack channel, nor the other way round. */
async function otherProblem({ channelId, recipient }: Delivery): Promise<string | null> {
  const failing = await runtime().db.delivery.findFirst({
    where: {
      ...{ channelId, recipient: recipient ? "" : { not: "" } },
      ...{ status: "pending", problem: { not: null } },
    },
  });
  return failing?.problem ?? null;
}

/** Sends a batch once, and records how that went. */
export async function attempt(channel: Channel, batch: Batch): Promise<Receipt> {
  const { db } = runtime();
  const start = await databaseTime();
  const { wanted, email } = await stillWanted(channel, batch, start);
  const kept = new Set(wanted);
  const needless = batch.deliveries.filter((one) => !kept.has(one));
  if (needless.length > 0)
    await db.delivery.updateMany({ where: among(needless), data: { status: "skipped" } });
  const [first, ...rest] = wanted;
  if (!first) return {};

  const receipt = await send(
    channel,
    { ...batch, deliveries: [first, ...rest] },
    email,
    start,
  ).catch((error: unknown): Receipt => ({
    problem: whyUnreachable(hostOf(channel.settings), error),
  }));
  const [now, problem] = [await databaseTime(), receipt.problem ?? null];
  const wait =
    first.topic === "test" ? undefined : waits[Math.min(...wanted.map(({ attempts }) => attempts))];
  const outcome =
    receipt.problem === undefined
      ? ({ status: "sent", sentAt: now, message: receipt.message } as const)
      : receipt.final || !wait
        ? ({ status: "failed" } as const)
        : { dueAt: later(now, Math.max(wait, receipt.waitSeconds ?? 0)) };
  await db.delivery.updateMany({
    where: among(wanted),
    data: { ...outcome, problem, attempts: { increment: 1 } },
  });
  if (receipt.problem === undefined ? channel.problem : !receipt.final) {
    await db.channel.updateMany({
      where: { id: channel.id },
      data: { problem: problem ?? (await otherProblem(first)) },
    });
  }
  return receipt;
}
