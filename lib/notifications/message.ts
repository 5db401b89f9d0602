import { isGranted } from "@/lib/gate/proposal";
import { namesOf } from "@/lib/people/names";
import type { Delivery, Prisma } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { sentencesOf } from "@/lib/proposals/sentences";
import { currentRulebook } from "@/lib/rules/rulebook";
import { subjectFields } from "./notice";

/** One line of a message. Everything in it is plain text, to be escaped by whoever sends it. */
export interface Item {
  headline: string;
  url: string;
  sentence?: string;
  deadline?: Date;
  /** How the request was answered. */
  answer?: string;
  /** Lines that must arrive exactly as they are. */
  verbatim?: string;
}

export interface Message {
  title: string;
  items: Item[];
  /** How many more there are than `items` shows. */
  more: number;
}

/** What a channel made of a message. Unless the problem is `final`, it is tried again. */
export type Receipt =
  | { problem?: undefined; message?: string }
  | { problem: string; final?: boolean; waitSeconds?: number };

const mostItems = 20;
const longestSentence = 300;

/** Short, on one line, and with nothing in it that hides or turns round what follows. */
export function tamed(text: string): string {
  const plain = Array.from(
    text
      .slice(0, longestSentence * 2)
      .replace(/\s+/g, " ")
      .replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, "\uFFFD"),
  );
  return plain.length > longestSentence
    ? `${plain.slice(0, longestSentence).join("")}…`
    : plain.join("");
}

export async function sentenceOf(proposalId: string): Promise<string | undefined> {
  const proposal = await runtime().db.proposal.findUniqueOrThrow({
    where: { id: proposalId },
    select: { id: true, type: true, typeId: true },
  });
  const sentence = (await sentencesOf([proposal])).get(proposalId);
  return sentence && tamed(sentence);
}

const fields = {
  ...subjectFields,
  ...{ approvals: true, redeemedAt: true, grantExpiresAt: true, narrowed: true, mode: true },
  decisions: { orderBy: { version: "desc" }, take: 1 },
} as const satisfies Prisma.ProposalSelect;

const refusals: Partial<Record<string, string>> = {
  reject: "Rejected",
  request_revision: "Sent back",
  edit: "Edited",
  revoke: "Revoked",
};

async function answerTo(
  proposal: Prisma.ProposalGetPayload<{ select: typeof fields }>,
): Promise<string | undefined> {
  const {
    status,
    mode,
    narrowed,
    redeemedAt,
    grantExpiresAt,
    approvals,
    decisions: [last],
  } = proposal;
  const by = async (verb: string, ids: string[]): Promise<string> =>
    `${verb} by ${new Intl.ListFormat("en").format([...(await namesOf(ids)).values()].map(tamed))}`;
  if (status === "pending") return undefined;
  const verb = refusals[last?.kind ?? ""];
  if (last && verb) return by(verb, [last.personId]);
  if (!grantExpiresAt) return `No longer waiting: ${status}`;
  const live = narrowed ? "Narrowed and approved" : "Approved";
  const granted = await by(
    { live, draft: "Allowed as a draft", dry_run: "Allowed as a dry run" }[mode],
    approvals,
  );
  return isGranted(status) || redeemedAt ? granted : `${granted}, then ${status}`;
}

async function aboutProposal(topic: string, id: string, withSentence: boolean): Promise<Item> {
  const { db, config } = runtime();
  const proposal = await db.proposal.findUniqueOrThrow({ where: { id }, select: fields });
  const { agent, type, environment, deadline } = proposal;
  const what = `${type} in ${environment}`;
  const waiting = { deadline: deadline ?? undefined, answer: await answerTo(proposal) };
  const asks = `${agent.name} ${topic === "reminder" && !waiting.answer ? "still waits" : "asks"} to run ${what}`;
  // Admins are told of these, and a proposal's content is not for them.
  if (topic === "stuck")
    return {
      headline: waiting.answer ? asks : `Nobody can decide ${what}, which ${agent.name} asks for`,
      url: `${config.url}/settings/routes`,
      ...waiting,
    };
  const item = {
    url: `${config.url}/proposals/${id}`,
    sentence: withSentence ? await sentenceOf(id) : undefined,
  };
  if (topic === "unknown")
    return { ...item, headline: `Nobody knows whether ${what} ran for ${agent.name}` };
  if (topic === "incident")
    return { ...item, headline: `An incident was reported on ${what}, run for ${agent.name}` };
  return { ...item, ...waiting, headline: asks };
}

async function aboutInstallation({ topic, data }: Delivery): Promise<Item> {
  const { url } = runtime().config;
  const {
    change = "",
    personId,
    agentId,
    ruleId = null,
    name = "",
    why = "",
    checkpoint,
  } = data as Partial<Record<string, string>>;
  if (topic === "test")
    return {
      headline: "This is a test from Countersign, and it arrived",
      url: `${url}/settings/notifications`,
    };
  if (topic === "checkpoint")
    return {
      headline: "Keep this checkpoint of the audit log: it exposes any later rewrite",
      url: `${url}/history/proof`,
      verbatim: checkpoint,
    };
  if (topic === "rule")
    return { headline: `The rule ${tamed(name)} needs you: ${why}`, url: `${url}/rules` };
  if (topic === "passkey") {
    const what = change === "passkey.added" ? "added to" : "removed from";
    return {
      headline: `A passkey was ${what} your account. If you did not expect that, tell an admin`,
      url: `${url}/settings`,
    };
  }
  const [named = name] = (await namesOf([personId ?? agentId ?? null])).values();
  const subject = (await currentRulebook()).find(ruleId)?.name ?? named;
  const what = `${change.replace(/[._]/g, " ")}${subject && ` (${tamed(subject)})`}`;
  return { headline: `A command on the server made a change: ${what}`, url };
}

/** The words for deliveries that go out together, as things stand now. */
export async function compose(deliveries: Delivery[], withSentence: boolean): Promise<Message> {
  // A request and its reminders are one line.
  const isRequest = ({ topic }: Delivery): boolean => topic === "asked" || topic === "reminder";
  // They are listed last, since what the list leaves out can be found only in the inbox.
  const comesInBulk = (one: Delivery): boolean => isRequest(one) || one.topic === "stuck";
  const distinct = [
    ...new Map(deliveries.map((one) => [isRequest(one) ? one.proposalId : one.id, one])).values(),
  ].sort((a, b) => Number(comesInBulk(a)) - Number(comesInBulk(b)));
  const items: Item[] = [];
  for (const delivery of distinct.slice(0, mostItems)) {
    const { topic, proposalId } = delivery;
    items.push(
      await (proposalId
        ? aboutProposal(topic, proposalId, withSentence)
        : aboutInstallation(delivery)),
    );
  }
  const count = distinct.length.toLocaleString("en");
  const several = distinct.every(isRequest)
    ? `${count} proposals to decide`
    : `${count} things to look at`;
  return {
    title: (distinct.length === 1 && items[0]?.headline) || several,
    items,
    more: distinct.length - items.length,
  };
}

export const inUtc = (moment: Date): string =>
  `${moment.toISOString().slice(0, 16).replace("T", " ")} UTC`;
