import { counted, waits, type Handling } from "@/lib/history/counts";
import type { Answer } from "@/lib/history/figures";
import type { Sums } from "./tallies";

export type Handled = Record<Handling | "total", number>;
export type Answers = Record<Answer | "answered", number>;

export interface Ranked {
  name: string;
  count: number;
}

export function handledIn(sums: Sums = {}): Handled {
  const of = (how: Handling): number => sums[counted.handled(how)] ?? 0;
  const [allowed, denied, stopped, asked] = [
    of("allowed"),
    of("denied"),
    of("stopped"),
    of("asked"),
  ];
  return { allowed, denied, stopped, asked, total: allowed + denied + stopped + asked };
}

function answersBy(of: (answer: Answer) => number): Answers {
  const [accepted, narrowed] = [of("accepted"), of("narrowed")];
  const [revised, rejected] = [of("revised"), of("rejected")];
  return {
    accepted,
    narrowed,
    revised,
    rejected,
    answered: accepted + narrowed + revised + rejected,
  };
}

/** The terms of one kind, the commonest first. */
export function rankedIn(sums: Sums, kind: "reason" | "field" | "reviewer"): Ranked[] {
  return Object.entries(sums)
    .filter(([term]) => term.startsWith(`${kind}:`))
    .map(([term, count = 0]) => ({ name: term.slice(kind.length + 1), count }))
    .sort((a, b) => b.count - a.count || a.name.localeCompare(b.name));
}

export interface Outcomes extends Handled, Answers {
  needless: number;
  /** Nobody had decided by the deadline. */
  expired: number;
  /** The grant ran out. */
  unused: number;
  reasons: Ranked[];
}

export function outcomesIn(sums: Sums): Outcomes {
  return {
    ...handledIn(sums),
    ...answersBy((answer) => sums[counted.answer(answer)] ?? 0),
    needless: sums[counted.needless] ?? 0,
    expired: sums[counted.expired("review")] ?? 0,
    unused: sums[counted.expired("grant")] ?? 0,
    reasons: rankedIn(sums, "reason"),
  };
}

/** The hasty approvals are among the accepted. */
export type Load = Answers & { id: string; hasty: number };

export function loadsIn(sums: Sums): Load[] {
  const ids = new Set(rankedIn(sums, "reviewer").map(({ name }) => name.split(":")[0] ?? ""));
  return [...ids].map((id) => {
    const of = (answer: Answer | "hasty"): number => sums[counted.reviewer(id, answer)] ?? 0;
    const hasty = of("hasty");
    return {
      id,
      hasty,
      ...answersBy((answer) => of(answer) + (answer === "accepted" ? hasty : 0)),
    };
  });
}

/** In seconds. */
export interface Band {
  over: number;
  upTo: number;
  count: number;
}

export interface Waits extends Partial<Record<"median" | "p90", Band>> {
  /** From the first that has any to the last. */
  bands: Band[];
}

export function waitsIn(sums: Sums): Waits {
  const bands = waits.map((upTo, index) => ({
    ...{ over: waits[index - 1] ?? 0, upTo },
    count: sums[counted.wait(upTo)] ?? 0,
  }));
  const within = (seconds: number): number =>
    bands.reduce((sum, { upTo, count }) => (upTo <= seconds ? sum + count : sum), 0);
  const at = (percent: number): Band | undefined =>
    bands.find(({ upTo, count }) => count > 0 && within(upTo) * 100 >= within(Infinity) * percent);
  const hasAny = ({ count }: Band): boolean => count > 0;
  const used = bands.slice(bands.findIndex(hasAny), bands.findLastIndex(hasAny) + 1);
  return { bands: used, median: at(50), p90: at(90) };
}
