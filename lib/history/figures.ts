import type { Recovery, Severity } from "@/lib/gate/incident-words";
import type { Measures } from "@/lib/gate/measure";
import { pinKeyOf, pinOf } from "@/lib/gate/profile";
import type { DecisionKind } from "@/lib/gate/verdict";
import type { Story } from "./terms";

/** From the best to the worst. */
const answers = ["accepted", "narrowed", "revised", "rejected"] as const;
export type Answer = (typeof answers)[number];

export const answerOf: Record<DecisionKind | "fine" | "wrong", Answer | undefined> = {
  ...{ approve: "accepted", fine: "accepted", reroute: undefined },
  ...{ narrow: "narrowed", draft_only: "narrowed", dry_run: "narrowed" },
  ...{ request_revision: "revised", edit: "revised" },
  ...{ reject: "rejected", revoke: "rejected", wrong: "rejected" },
};

export const worstOf = (given: { answer: Answer }[]): Answer | undefined =>
  answers.findLast((one) => given.some(({ answer }) => answer === one));

/** What one proposal says about whether its agent can be trusted with such work. */
export interface Figures extends Measures {
  /** Of the agent's profile and key. It goes when the content is erased. */
  profile?: string;
  /** The worst that a person gave it, beforehand or in a spot check. */
  answer?: Answer;
  spotCheck?: true;
  /** The longest that one of those who accepted it had it on screen. */
  readSeconds?: number;
  needless?: true;
  /** Of a live execution. */
  outcome?: "succeeded" | "failed" | "partial" | "unknown";
  incident?: Severity;
  recovery?: Recovery;
  severeAt?: string;
}

export function figuresOf(story: Story): Figures {
  const { request, happenings, mode, status, incident, recovery } = story;
  const given = happenings.flatMap(({ data }) => {
    const kind = data.decision ?? data.verdict;
    const answer = kind && answerOf[kind];
    return answer ? { ...data, answer } : [];
  });
  const accepted = given.filter(({ answer }) => answer === "accepted");
  const latest = (name: keyof Measures): number | undefined =>
    happenings.findLast(({ data }) => data[name] !== undefined)?.data[name];
  const outcomes = ["succeeded", "failed", "partial", "unknown"] as const;
  return {
    profile: request && pinKeyOf(pinOf(request)),
    answer: worstOf(given),
    spotCheck: given.some(({ verdict }) => verdict) || undefined,
    readSeconds:
      accepted.length > 0
        ? Math.max(...accepted.map(({ readSeconds = 0 }) => readSeconds))
        : undefined,
    needless: accepted.some(({ needless }) => needless) || undefined,
    outcome: mode === "live" ? outcomes.find((one) => one === status) : undefined,
    incident: incident ?? undefined,
    recovery: recovery ?? undefined,
    severeAt: happenings.findLast(({ data }) => data.severity === "severe")?.at,
    ...{ cost: latest("cost"), score: latest("score") },
  };
}
