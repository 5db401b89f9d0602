import { day, later } from "@/lib/gate/clocks";
import { confidence, runsToGo } from "./confidence";
import { leastScores, type Evidence } from "./evidence";
import { mostRuns, type Thresholds } from "./thresholds";

/** `says` gives the figure, and for one that is not met, what would meet it. */
export interface Criterion {
  name: "described" | "runs" | "incidents" | "scores" | "cost" | "rollback";
  met: boolean;
  says: string;
}

export interface Standing {
  now: Date;
  evidence: Evidence;
  thresholds: Thresholds;
  described: boolean;
  rollbackTestedAt: Date | null;
}

type Check = (standing: Standing) => [met: boolean, says: string];

export const figure = (value: number): string =>
  value.toLocaleString("en", { maximumFractionDigits: 3 });
/** Rounded down, since it is a bound. */
const percent = (share: number): string => `${Math.floor(share * 1000 + 1e-6) / 10}%`;

const described: Check = ({ described }) => [
  described,
  described
    ? "The action type is described."
    : "Describe the action type, so that a rule can tell its amounts and destinations.",
];

const runs: Check = ({ evidence: { trials, cleanIds, leastClean }, thresholds }) => {
  const { cleanPercent } = thresholds;
  const forBound = runsToGo(cleanIds.length, trials, cleanPercent / 100, mostRuns);
  const more = Math.max(forBound ?? mostRuns, thresholds.runs - trials);
  const seen =
    trials > 0
      ? `${cleanIds.length} of ${trials} reviewed runs were clean, so with ${percent(confidence)} confidence at least ${percent(leastClean)} are.`
      : "No reviewed run counts yet.";
  const wanted = `It takes ${cleanPercent}% and at least ${thresholds.runs} runs: ${forBound === undefined ? "up to " : ""}${more} more, all clean.`;
  return [more === 0, more === 0 ? seen : `${seen} ${wanted}`];
};

const incidents: Check = ({ evidence: { openSevereIds } }) =>
  openSevereIds.length === 0
    ? [true, "No severe incident is open."]
    : [false, `Open severe incidents: ${openSevereIds.length}. Record how the recovery went.`];

const scores: Check = ({ evidence: { score }, thresholds: { leastScore, scoreDrop } }) => {
  if (!score) return [true, "No evaluation scores are reported."];
  const { earlier, later } = score;
  if (earlier === undefined || later === undefined) {
    return [
      false,
      `Too few scores to call them steady. It takes ${leastScores} in the earlier and in the later half of the runs.`,
    ];
  }
  const seen = `The mean score went from ${figure(earlier)} to ${figure(later)}.`;
  const least = Math.max(leastScore, earlier - scoreDrop);
  return later >= least - 1e-9
    ? [true, seen]
    : [false, `${seen} It must be ${figure(least)} or more.`];
};

const cost: Check = ({ evidence: { cost }, thresholds: { mostCost } }) => {
  if (!cost) {
    return mostCost === undefined
      ? [true, "No cost is reported, so only the rule's budget bounds it."]
      : [
          false,
          `A run may cost ${figure(mostCost)}, but the agent reports no cost. Have it do so.`,
        ];
  }
  const seen = `The dearest run cost ${figure(cost.most)}`;
  return mostCost === undefined
    ? [false, `${seen}. Set the most that one may cost.`]
    : [cost.most <= mostCost, `${seen}, and one may cost ${figure(mostCost)}.`];
};

const rollback: Check = ({ now, rollbackTestedAt: at, thresholds: { rollbackDays } }) => {
  if (!at) return [false, "Try undoing this action, and record that it worked."];
  return later(at, rollbackDays * day) > now
    ? [true, "A rollback is on record as tested."]
    : [false, `The rollback was tested over ${rollbackDays} days ago. Test it again.`];
};

const checks = { described, runs, incidents, scores, cost, rollback };

/** A rule is suggested only when each of these is met. */
export function criteriaOf(standing: Standing): Criterion[] {
  return Object.entries(checks).map(([name, check]) => {
    const [met, says] = check(standing);
    return { name: name as Criterion["name"], met, says };
  });
}
