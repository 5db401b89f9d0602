import { grantedStatuses } from "@/lib/gate/proposal";
import { databaseTime } from "@/lib/platform/audit";
import type { Event } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { enqueue } from "./enqueue";
import { address, isAdmin, subjectFields, type Notice, type Subject } from "./notice";

type Told = Event & { proposal: Subject | null };

const atOnce = 200;

const answers = [
  ...grantedStatuses,
  "rejected",
  "revision_requested",
  "revoked",
  "denied",
  "expired",
  "withdrawn",
  "stale",
].map((status) => `proposal.${status}`);

// Every event's data is an object of ids and codes.
const dataOf = ({ data }: Event): Partial<Record<string, string>> => data as Record<string, string>;

function aboutProposal(event: Event, proposal: Subject): Notice[] {
  const { decision, status } = dataOf(event);
  const key = `event:${event.id}`;
  const webhook = (type: string): Notice => ({
    ...{ topic: "event", key, proposal },
    data: { type, timestamp: event.at.toISOString() },
  });
  // Each is asked once, and again only if a person changes the offer or turns to them.
  const again = event.actorKind === "person" && decision !== "approve";
  const { to: awaiting = proposal.awaiting } = event.data as { to?: string[] };
  const asks: Notice[] = [
    { topic: "asked", key: `asked:${proposal.id}`, proposal },
    ...(again ? [{ topic: "asked", key, proposal: { ...proposal, awaiting } } as const] : []),
    ...(proposal.stuck ? [{ topic: "stuck", key: `stuck:${proposal.id}`, proposal } as const] : []),
  ];
  switch (event.type) {
    case "proposal.created":
      return [webhook("proposal.pending"), ...asks];
    case "proposal.rerouted":
    case "approval.recorded":
      return asks;
    case "proposal.unknown":
      return [webhook(event.type), { topic: "unknown", key: `unknown:${proposal.id}`, proposal }];
    case "execution.reconciled":
      return [webhook(`proposal.${status ?? ""}`)];
    case "spot_check.answered": // It is news only if the action should not have run.
    case "incident.reported":
    case "execution.contradicted":
      return [webhook("proposal.incident"), { topic: "incident", key, proposal }];
    default:
      return [webhook(event.type)];
  }
}

function noticesOf(event: Told): Notice[] {
  if (event.proposal) return aboutProposal(event, event.proposal);
  const { personId, agentId, ruleId, type, name = type } = dataOf(event);
  const [key, change] = [
    `event:${event.id}`,
    { change: event.type, personId, agentId, ruleId, name },
  ];
  const own: Notice = { topic: "passkey", key, data: change, to: ({ id }) => id === personId };
  const announced = { type: "operator.changed", timestamp: event.at.toISOString(), ...change };
  const byOperator: Notice[] = [
    { topic: "operator", key, data: change, to: isAdmin },
    { topic: "event", key, data: announced, to: () => false },
  ];
  return [
    ...(event.type.startsWith("passkey.") ? [own] : []),
    ...(event.actorKind === "operator" ? byOperator : []),
  ];
}

/** Slack messages that asked for a decision are rewritten once there is one. */
async function outdate(events: Told[], now: Date): Promise<void> {
  const { db } = runtime();
  const answered = new Map(
    events
      .filter(({ type }) => answers.includes(type))
      .map(({ proposalId, id }) => [proposalId, id]),
  );
  const originals = await db.delivery.findMany({
    where: {
      proposalId: { in: [...answered.keys()].filter((id) => id !== null) },
      ...{ topic: { in: ["asked", "reminder", "stuck"] }, status: { in: ["pending", "sent"] } },
      channel: { kind: "slack", enabled: true },
    },
    select: { id: true, channelId: true, recipient: true, proposalId: true },
  });
  await enqueue(
    originals.map(({ id, channelId, recipient, proposalId }) => ({
      ...{ channelId, recipients: [recipient], proposalId, originalId: id, topic: "update" },
      ...{ key: `update:${id}:${answered.get(proposalId) ?? 0}`, data: {} },
    })),
    now,
  );
}

async function readSome(): Promise<void> {
  const { db, signals } = runtime();
  const news = await db.news.findMany({
    include: { event: { include: { proposal: { select: subjectFields } } } },
    orderBy: { eventId: "asc" },
    take: atOnce,
  });
  if (news.length === 0) return;
  const [events, now] = [news.map(({ event }) => event), await databaseTime()];
  await address(events.flatMap(noticesOf), now);
  await outdate(events, now);
  await db.news.deleteMany({ where: { eventId: { in: events.map(({ id }) => id) } } });
  // The rest is for another job, so that a flood of news does not keep everyone from sending.
  if (news.length === atOnce) signals.send("job:notify");
}

let reading = Promise.resolve();

/**
 * Turns events into deliveries. An event stays news until that is done, so a crash loses none.
 * A node's jobs take turns, or each would do the same work.
 */
export function readNews(): Promise<void> {
  return (reading = reading.then(readSome, readSome));
}
