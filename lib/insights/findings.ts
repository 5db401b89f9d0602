import { hour } from "@/lib/gate/clocks";
import type { DeadEnds } from "./dead-ends";
import type { Insights, Reviewer, WorkFigures } from "./open-insights";
import type { Band, Outcomes, Ranked } from "./read-sums";

/** A finding takes `least` proposals, so that it is no accident, and then the rest of its row. */
export const thresholds = {
  hasty: { least: 10, percent: 25 },
  neverRefuses: { least: 30 },
  overloaded: { least: 30, times: 2 },
  expiring: { least: 3, percent: 10 },
  slow: { least: 10, seconds: 4 * hour },
  oftenRefused: { least: 10, percent: 30 },
  alwaysApproved: { least: 20 },
  needless: { least: 3 },
  oftenChanged: { least: 5, percent: 10 },
};

export type Finding =
  | { kind: "stuck"; count: number }
  | { kind: "deadEnd"; route: DeadEnds["routes"][number] }
  | { kind: "hasty" | "neverRefuses"; reviewer: Reviewer }
  | { kind: "overloaded"; reviewer: Reviewer; others: number }
  | { kind: "expiring"; all: Outcomes }
  | { kind: "slow"; median: Band }
  | { kind: "oftenRefused" | "alwaysApproved" | "needless"; work: WorkFigures }
  | { kind: "oftenChanged"; work: WorkFigures; field: Ranked };

export const refused = ({ revised, rejected }: Record<"revised" | "rejected", number>): number =>
  revised + rejected;

const reaches = (part: number, whole: number, { percent }: { percent: number }): boolean =>
  part * 100 >= whole * percent;

function aboutRoutes({ stuck, routes }: DeadEnds = { stuck: 0, routes: [] }): Finding[] {
  return [
    ...(stuck > 0 ? [{ kind: "stuck", count: stuck } as const] : []),
    ...routes.map((route) => ({ kind: "deadEnd", route }) as const),
  ];
}

function aboutReviewer(reviewer: Reviewer, everyone: Reviewer[]): (Finding | false)[] {
  const { hasty, neverRefuses, overloaded } = thresholds;
  const { answered, accepted } = reviewer;
  const total = everyone.reduce((sum, one) => sum + one.answered, 0);
  const others = (total - answered) / (everyone.length - 1);
  return [
    accepted >= hasty.least &&
      reaches(reviewer.hasty, accepted, hasty) && { kind: "hasty", reviewer },
    answered >= neverRefuses.least && accepted === answered && { kind: "neverRefuses", reviewer },
    everyone.length > 1 &&
      answered >= Math.max(overloaded.least, overloaded.times * others) && {
        ...{ kind: "overloaded", reviewer, others },
      },
  ];
}

function aboutDelay({ all, waits: { median } }: Insights): (Finding | false)[] {
  const { expiring, slow } = thresholds;
  return [
    all.expired >= expiring.least &&
      reaches(all.expired, all.asked, expiring) && { kind: "expiring", all },
    all.answered >= slow.least &&
      !!median &&
      median.over >= slow.seconds && { kind: "slow", median },
  ];
}

function aboutWork(work: WorkFigures): (Finding | false)[] {
  const { oftenRefused, alwaysApproved, needless, oftenChanged } = thresholds;
  const { answered, accepted } = work;
  const [field] = work.fields;
  return [
    answered >= oftenRefused.least &&
      reaches(refused(work), answered, oftenRefused) && { kind: "oftenRefused", work },
    answered >= alwaysApproved.least && accepted === answered && { kind: "alwaysApproved", work },
    work.needless >= needless.least && { kind: "needless", work },
    !!field &&
      field.count >= oftenChanged.least &&
      reaches(field.count, answered, oftenChanged) && { kind: "oftenChanged", work, field },
  ];
}

/** What holds agents up or lets harm through comes before what merely wastes time. */
const urgency: Finding["kind"][] = [
  ...(["stuck", "deadEnd", "hasty", "overloaded", "expiring", "alwaysApproved"] as const),
  ...(["oftenRefused", "neverRefuses", "slow", "needless", "oftenChanged"] as const),
];

/** The busiest case of each kind comes before the second of any, so that no kind crowds out the rest. */
export function findingsIn(insights: Insights): Finding[] {
  const { deadEnds, reviewers, work } = insights;
  const found = [
    ...aboutRoutes(deadEnds),
    ...reviewers.flatMap((reviewer) => aboutReviewer(reviewer, reviewers)),
    ...aboutDelay(insights),
    ...work.flatMap(aboutWork),
  ].filter((one) => one !== false);
  return urgency
    .flatMap((kind) => found.filter((one) => one.kind === kind).map((one, nth) => ({ one, nth })))
    .sort((a, b) => a.nth - b.nth)
    .map(({ one }) => one);
}
