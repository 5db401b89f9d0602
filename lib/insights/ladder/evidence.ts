import type { Recovery, Severity } from "@/lib/gate/incident-words";
import type { Answer, Figures } from "@/lib/history/figures";
import { leastClean } from "./confidence";
import { mostRuns, type Thresholds } from "./thresholds";

export interface Run extends Figures {
  id: string;
  at: Date;
}

/** The past of one agent, action type and environment. Each list has the latest first. */
export interface Past {
  /** Only incidents are older. */
  from: Date;
  /** Those that a person answered, beforehand or in a spot check. */
  reviewed: Run[];
  latest: Run[];
  incidents: Run[];
}

export interface Evidence {
  /** The profile that the agent had last. What it did under another counts for nothing. */
  profile?: string;
  /** Only what came after this counts. */
  since?: { at: string; cause: "incident" | "earned" };
  /** Reviewed runs that are left out because of those two, or of erasure. */
  setAside: number;
  runs: number;
  answers: Record<Answer, number>;
  needless: number;
  hasty: number;
  spotChecks: number;
  /** The reviewed runs that say something, and those of them in which all went well. */
  trials: number;
  cleanIds: string[];
  leastClean: number;
  failures: number;
  /** Under any profile, and whenever. */
  incidents: Record<Severity, number>;
  recoveries: Record<Recovery | "open", number>;
  openSevereIds: string[];
  cost?: { reported: number; mean: number; most: number };
  /** The means of the earlier and the later half of the runs, where each has enough scores. */
  score?: { reported: number; earlier?: number; later?: number };
}

export const leastScores = 3;

const meanOf = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0) / numbers.length;

const isBad = ({ answer = "accepted", outcome = "succeeded", incident }: Run): boolean =>
  answer !== "accepted" || outcome !== "succeeded" || incident !== undefined;

function countBy<Key extends string>(keys: Key[], found: (Key | undefined)[]): Record<Key, number> {
  const counts = keys.map((key) => [key, found.filter((one) => one === key).length]);
  return Object.fromEntries(counts) as Record<Key, number>; // It has each of the keys.
}

function scoreOf(runs: Run[]): Evidence["score"] {
  const first = runs.findLastIndex(({ score }) => score !== undefined);
  if (first < 0) return undefined;
  // Halved by runs and not by scores, so that an evaluation that has stopped shows.
  const middle = Math.ceil((first + 1) / 2);
  const [later = [], earlier = []] = [runs.slice(0, middle), runs.slice(middle)].map((half) =>
    half.flatMap(({ score }) => score ?? []),
  );
  const mean = (scores: number[]): number | undefined =>
    scores.length >= leastScores ? meanOf(scores) : undefined;
  return { reported: earlier.length + later.length, earlier: mean(earlier), later: mean(later) };
}

function sinceOf({ incidents }: Past, earnedAt: Date | null): Evidence["since"] {
  const starts = incidents.flatMap(({ severeAt }): NonNullable<Evidence["since"]>[] =>
    severeAt ? [{ at: severeAt, cause: "incident" }] : [],
  );
  if (earnedAt) starts.push({ at: earnedAt.toISOString(), cause: "earned" });
  return starts.sort((a, b) => Date.parse(b.at) - Date.parse(a.at))[0];
}

/** Each once, the latest first. */
const merged = (...lists: Run[][]): Run[] =>
  [...new Map(lists.flat().map((run) => [run.id, run])).values()].sort((a, b) => +b.at - +a.at);

/** Whoever reports an incident has judged that run, though a rule allowed it. */
function judgedIn({ from, reviewed, incidents }: Past): Run[] {
  const oldest = reviewed[mostRuns - 1]?.at ?? from;
  return merged(
    reviewed,
    incidents.filter(({ at }) => at >= oldest),
  );
}

/** What earned a rule is spent on it, so a wider one takes new evidence. */
export function evidenceOf(past: Past, earnedAt: Date | null, thresholds: Thresholds): Evidence {
  const { incidents } = past;
  const profile = past.latest.find((run) => run.profile)?.profile;
  const since = sinceOf(past, earnedAt);
  // An erased run may have had this profile, so it keeps its blame and loses its credit.
  const isFresh = (run: Run): boolean =>
    (run.profile ? run.profile === profile : isBad(run)) &&
    !(since && run.at <= new Date(since.at));
  const judged = judgedIn(past);
  const reviewed = judged.filter(isFresh);
  // A flood of later proposals must not leave a run its credit, and hide its cost or score.
  const ran = merged(past.latest, judged).filter((run) => isFresh(run) && run.outcome);
  const isHasty = ({ answer, readSeconds = 0 }: Run): boolean =>
    answer === "accepted" && readSeconds < thresholds.readSeconds;
  // Haste takes a run's credit away, and never its blame.
  const bad = reviewed.filter(isBad);
  const clean = reviewed.filter((run) => run.outcome && !isBad(run) && !isHasty(run));
  const costs = ran.flatMap(({ cost }) => cost ?? []);
  return {
    ...{ profile, since, setAside: judged.length - reviewed.length, runs: ran.length },
    answers: countBy(
      ["accepted", "narrowed", "revised", "rejected"],
      reviewed.filter((run) => !isHasty(run)).map(({ answer }) => answer),
    ),
    needless: reviewed.filter((run) => run.needless && !isHasty(run)).length,
    hasty: reviewed.filter(isHasty).length,
    spotChecks: reviewed.filter(({ spotCheck }) => spotCheck).length,
    trials: clean.length + bad.length,
    cleanIds: clean.map(({ id }) => id),
    leastClean: leastClean(clean.length, clean.length + bad.length),
    failures: ran.filter(({ outcome }) => outcome !== "succeeded").length,
    incidents: countBy(
      ["minor", "major", "severe"],
      incidents.map(({ incident }) => incident),
    ),
    recoveries: countBy(
      ["recovered", "partly_recovered", "not_recovered", "not_needed", "open"],
      incidents.map(({ recovery }) => recovery ?? "open"),
    ),
    openSevereIds: incidents.flatMap((run) =>
      run.incident === "severe" && !run.recovery ? run.id : [],
    ),
    cost:
      costs.length > 0
        ? { reported: costs.length, mean: meanOf(costs), most: Math.max(...costs) }
        : undefined,
    score: scoreOf(ran),
  };
}
