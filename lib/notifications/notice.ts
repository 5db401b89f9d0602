import { addressesOf, owns, roles, type Standing } from "@/lib/gate/authority";
import { activePeople } from "@/lib/people/standing";
import type { Agent, Prisma, Proposal } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { loadChannels, type Channel } from "./channels";
import { enqueue } from "./enqueue";

export type ProposalTopic = "asked" | "reminder" | "stuck" | "unknown" | "incident";
/** `event` is for webhooks alone, and `update` for Slack. */
export type Topic =
  ProposalTopic | "rule" | "operator" | "passkey" | "checkpoint" | "test" | "event" | "update";

export const subjectFields = {
  ...{ id: true, agentId: true, type: true, environment: true, status: true, deadline: true },
  ...{ awaiting: true, excused: true, stuck: true, agent: true },
} as const satisfies Prisma.ProposalSelect;

/** As much of a proposal as says whom it concerns. */
export type Subject = Pick<Proposal & { agent: Agent }, keyof typeof subjectFields>;

/** Something to tell, and to whom unless its proposal says so. */
export type Notice = { key: string; data?: Prisma.InputJsonObject } & (
  | { topic: ProposalTopic | "event"; proposal: Subject }
  | {
      topic: "rule" | "operator" | "passkey" | "event";
      proposal?: undefined;
      to: (person: Standing) => boolean;
    }
);

export const isAdmin = (person: Standing): boolean => person.roles.includes("admin");
const ownerOf = ({ agent }: Subject): string => agent.ownerPersonId ?? agent.ownerTeamId ?? "";

/** Whether there is still anything to do about it. */
export function isCurrent(topic: string, { status, deadline, stuck }: Subject, now: Date): boolean {
  const pending = status === "pending" && deadline !== null && deadline > now;
  if (topic === "asked" || topic === "reminder") return pending;
  if (topic === "stuck") return pending && stuck;
  return topic !== "unknown" || status === "unknown";
}

/** Asked when a notice is addressed, and again when it is sent. */
export function concerns(topic: string, proposal: Subject, person: Standing): boolean {
  if (topic === "stuck") return isAdmin(person);
  if (topic === "unknown" || topic === "incident")
    return owns(person, { owner: ownerOf(proposal) });
  const among = (ids: string[]): boolean => addressesOf(person).some((id) => ids.includes(id));
  return person.roles.includes("reviewer") && among(proposal.awaiting) && !among(proposal.excused);
}

/** Whether a channel's own address, as opposed to a person's, takes this notice. */
export function takes({ settings }: Channel, topic: string, proposal?: Subject): boolean {
  if (settings.kind === "webhook")
    return topic === "event" && (!settings.agentId || settings.agentId === proposal?.agentId);
  if (settings.kind === "email" || !settings.channel || !proposal || topic === "event")
    return false;
  const teams =
    topic === "unknown" || topic === "incident" ? [ownerOf(proposal)] : proposal.awaiting;
  return !settings.teamId || teams.includes(settings.teamId);
}

export const reachesPeople = ({ settings }: Channel): boolean =>
  settings.kind === "email" || (settings.kind === "slack" && settings.direct);

/** Whoever took over an account could otherwise first turn off the warning. */
const cannotBeMuted: Topic[] = ["passkey", "operator"];

/** A look-up or a resend settles most unknown outcomes within this, and then nobody need be told. */
const settlingSeconds = 30;

/** Makes a delivery for each channel and recipient of these notices. Repeating it adds nothing. */
export async function address(notices: Notice[], now: Date): Promise<void> {
  if (notices.length === 0) return;
  const { db } = runtime();
  const [channels, people, mutes] = await Promise.all([
    loadChannels({ enabled: true }),
    activePeople([...roles]),
    db.person.findMany({ where: { muted: { isEmpty: false } }, select: { id: true, muted: true } }),
  ]);
  const muted = new Set(mutes.flatMap(({ id, muted }) => muted.map((kind) => id + kind)));
  const addressed = notices.flatMap((notice) => {
    const { topic, key, proposal, data = {} } = notice;
    const told =
      topic === "event"
        ? []
        : people.filter((person) =>
            notice.proposal ? concerns(topic, notice.proposal, person) : notice.to(person),
          );
    return channels.map((channel) => {
      const willing = told.filter(
        ({ id }) => cannotBeMuted.includes(topic) || !muted.has(id + channel.kind),
      );
      const recipients = [
        ...(takes(channel, topic, proposal) ? [""] : []),
        ...(reachesPeople(channel) ? willing.map(({ id }) => id) : []),
      ];
      const delay = topic === "unknown" ? settlingSeconds : 0;
      return {
        channelId: channel.id,
        recipients,
        topic,
        key,
        data,
        delay,
        proposalId: proposal?.id,
      };
    });
  });
  await enqueue(addressed, now);
}
