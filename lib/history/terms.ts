import type { Content, Request } from "@/lib/gate/content";
import { spelling } from "@/lib/gate/identifiers";
import type { Severity } from "@/lib/gate/incident-words";
import { keyOf } from "@/lib/gate/key";
import type { Measures } from "@/lib/gate/measure";
import type { Proposal, Status } from "@/lib/gate/proposal";
import type { SpotCheck } from "@/lib/gate/spot-check";
import type { DecisionKind, EventType } from "@/lib/gate/verdict";
import type { Actor } from "@/lib/platform/audit";

const [mostWords, longestWord] = [200, 60];

const named = (name: string): string => keyOf(spelling(name).toLowerCase()).slice(0, 22);

/** What a rule did in a person's place. */
export const rulings = ["allowed_by_rule", "denied_by_rule"] as const;
export type Answer = DecisionKind | (typeof rulings)[number];

/** Everything that can be said of a proposal in a search. Each is a `kind:value` string. */
export const term = {
  agent: (id: string): string => `agent:${id}`,
  type: (type: string): string => `type:${type}`,
  environment: (name: string): string => `environment:${name}`,
  status: (status: Status): string => `status:${status}`,
  /** A person or a team that it is or was routed to. */
  audience: (id: string): string => `audience:${id}`,
  /** One who decided on it, or acted on it in another way. */
  person: (id: string): string => `person:${id}`,
  decision: (kind: Answer, personId = ""): string => `decision:${kind}:${personId}`,
  /** One that allowed or denied it. */
  rule: (id: string): string => `rule:${id}`,
  /** The rejected proposal whose note is quoted in this one's feedback. */
  blockedBy: (id: string): string => `blocked-by:${id}`,
  had: (what: "refused_redemption" | "late_revocation" | "incident"): string => `had:${what}`,
  /** What has not been erased. */
  keeps: (part: Part): string => `keeps:${part}`,
  // The rest come from content, and go when it is erased.
  target: (id: string): string => `target:${named(id)}`,
  /** With its type, and in the exact case, since erasure must not mistake one for another. */
  exactTarget: ({ type, id }: Record<"type" | "id", string>): string =>
    `exact-target:${keyOf(type, spelling(id)).slice(0, 22)}`,
  onBehalfOf: (name: string): string => `for:${keyOf(spelling(name)).slice(0, 22)}`,
  word: (word: string): string => `word:${word}`,
};

/** What is kept for one period. `content` is all of it, the other two included. */
export const parts = ["content", "evidence", "state"] as const;
export type Part = (typeof parts)[number];

/** The name under which a lesser part is stored. */
export const storedAs = { evidence: "claims", state: "state" } satisfies Record<
  Exclude<Part, "content">,
  keyof Content
>;

/** Scripts without spaces count each character as a word. */
const word =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])+/gu;

/** The same for what is stored and what is typed: no case, no accents, no punctuation, and 1,250 is 1250. */
export function wordsOf(text: string): string[] {
  const plain = text
    .slice(0, 10_000)
    .normalize("NFKD")
    .replace(/\p{M}|(?<=\d),(?=\d{3}(?!\d))/gu, "")
    .toLowerCase();
  const words = (plain.match(word) ?? []).map((one) => one.slice(0, longestWord).toWellFormed());
  return [...new Set(words)].slice(0, mostWords);
}

/** Events that differ only in their time and content are one of these. */
export interface Happening {
  type: EventType;
  actorKind: Actor["kind"];
  actorId: string | null;
  /** Of the latest. */
  at: string;
  data: Measures &
    Partial<Pick<SpotCheck, "verdict" | "readSeconds">> & {
      decision?: DecisionKind;
      reasons?: string[];
      fields?: string[];
      needless?: boolean;
      severity?: Severity;
      ruleId?: string;
      blockedBy?: string | null;
      code?: string;
    };
}

/** All that a summary is made from. */
export interface Story extends Pick<
  Proposal,
  "agentId" | "type" | "environment" | "status" | "audience" | "mode" | "incident" | "recovery"
> {
  /** Oldest first. */
  happenings: Happening[];
  /** The names of the content that it still has. */
  kept: (keyof Content)[];
  request?: Request;
  sentence?: string;
}

/** A grant that a redemption ends, it ends in refusing that redemption. */
const isRefusal = ({ type, actorKind, data }: Happening): boolean =>
  type === "redemption.refused" ||
  (type === "proposal.stale" && data.code === "facts_changed") ||
  (actorKind === "agent" && (type === "proposal.stale" || type === "proposal.revoked"));

function termsOfHappening(happening: Happening): (string | false | null | undefined)[] {
  const { type, actorKind, actorId, data } = happening;
  const personId = actorKind === "person" && !type.startsWith("content.") && actorId;
  return [
    personId && term.person(personId),
    data.decision && term.decision(data.decision),
    data.decision && personId && term.decision(data.decision, personId),
    data.ruleId && term.rule(data.ruleId),
    data.ruleId && term.decision(data.code === "denied_by_rule" ? data.code : "allowed_by_rule"),
    data.blockedBy && term.blockedBy(data.blockedBy),
    isRefusal(happening) && term.had("refused_redemption"),
    type === "revocation.too_late" && term.had("late_revocation"),
  ];
}

export function termsOf(story: Story): string[] {
  const { agentId, type, environment, status, audience, incident, kept } = story;
  const { target, onBehalfOf } = story.request?.action ?? {};
  const text = [type, target?.id, onBehalfOf, story.sentence].join(" ");
  const terms = [
    ...[term.agent(agentId), term.type(type), term.environment(environment), term.status(status)],
    ...audience.map(term.audience),
    ...story.happenings.flatMap(termsOfHappening),
    incident && term.had("incident"),
    kept.length > 0 && term.keeps("content"),
    kept.includes(storedAs.evidence) && term.keeps("evidence"),
    kept.includes(storedAs.state) && term.keeps("state"),
    ...(target ? [term.target(target.id), term.exactTarget(target)] : []),
    onBehalfOf && term.onBehalfOf(onBehalfOf),
    ...wordsOf(text).map(term.word),
  ];
  return [...new Set(terms.filter((one) => typeof one === "string"))];
}
