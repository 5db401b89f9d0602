import { day, hastySeconds, hour, minute } from "@/lib/gate/clocks";
import { answerOf, worstOf, type Answer } from "./figures";
import type { Happening, Story } from "./terms";

/** A time to answer is counted under the first of these, in seconds, that it does not exceed. */
export const waits = [
  ...[10, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * minute),
  ...[1, 2, 4, 8, 12].map((hours) => hours * hour),
  ...[1, 2, 7].map((days) => days * day),
  Infinity,
];

/** What met it on arrival. A block, an unmet condition or a failed forerunner has `stopped` it. */
export type Handling = "allowed" | "denied" | "stopped" | "asked";

/** Everything that a proposal can be counted as. None comes from content, so erasure changes none. */
export const counted = {
  handled: (how: Handling): string => `handled:${how}`,
  expired: (clock: "review" | "grant"): string => `expired:${clock}`,
  // The rest are only for proposals that people were asked about.
  /** The worst that anybody gave. */
  answer: (answer: Answer): string => `answer:${answer}`,
  /** The worst that this person gave. `hasty` takes the place of `accepted`. */
  reviewer: (id: string, answer: Answer | "hasty"): string => `reviewer:${id}:${answer}`,
  /** Until the first answer. */
  wait: (seconds: number): string => `wait:${waits.find((most) => seconds <= most)}`,
  reason: (reason: string): string => `reason:${reason}`,
  field: (path: string): string => `field:${path}`,
  needless: "needless",
};

function handlingOf({ code, ruleId }: Happening["data"] = {}): Handling {
  if (code) return code === "denied_by_rule" ? "denied" : "stopped";
  return ruleId ? "allowed" : "asked";
}

function countsOfAnswers({ happenings }: Story, askedAt: string): string[] {
  const given = happenings.flatMap(({ actorId, at, data }) => {
    const answer = data.decision && answerOf[data.decision];
    return answer && actorId ? { ...data, answer, at, personId: actorId } : [];
  });
  const [first] = given;
  if (!first) return [];
  function reviewerOf(id: string): string {
    const own = given.filter(({ personId }) => personId === id);
    const worst = worstOf(own) ?? "accepted";
    const isHasty = own.every(({ readSeconds = Infinity }) => readSeconds < hastySeconds);
    return counted.reviewer(id, worst === "accepted" && isHasty ? "hasty" : worst);
  }
  return [
    counted.answer(worstOf(given) ?? first.answer),
    counted.wait((Date.parse(first.at) - Date.parse(askedAt)) / 1000),
    ...given.flatMap(({ personId, answer, reasons = [], fields = [], needless }) => [
      reviewerOf(personId),
      ...(answer === "revised" || answer === "rejected" ? reasons.map(counted.reason) : []),
      ...fields.map(counted.field),
      ...(needless ? [counted.needless] : []),
    ]),
  ];
}

/** A proposal counts at most once as each. */
export function countsOf(story: Story): string[] {
  const created = story.happenings.find(({ type }) => type === "proposal.created");
  const expiry = story.happenings.find(({ type }) => type === "proposal.expired");
  const handling = handlingOf(created?.data);
  const counts = [
    counted.handled(handling),
    ...(created && handling === "asked" ? countsOfAnswers(story, created.at) : []),
    ...(expiry ? [counted.expired(expiry.data.code === "grant_expired" ? "grant" : "review")] : []),
  ];
  return [...new Set(counts)];
}
