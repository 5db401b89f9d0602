import type { ReactNode } from "react";
import type { Insights } from "@/lib/insights/open-insights";
import { periods } from "@/lib/insights/period";
import type { Handled } from "@/lib/insights/read-sums";
import { counted } from "../ui/words";
import { Card, Legend, Numbers, Parts, type Series } from "./chart";
import { historyOf } from "./links";
import { dateWords, figure, share } from "./words";

const series: Series<Handled>[] = [
  { name: "Allowed by a rule", fill: "bg-good", of: (row) => row.allowed },
  { name: "Denied by a rule", fill: "bg-bad", of: (row) => row.denied },
  { name: "Blocked or unmet", fill: "bg-edge", of: (row) => row.stopped },
  { name: "Asked a person", fill: "bg-accent", of: (row) => row.asked },
];

export const byRules = ({ allowed, denied, total }: Handled): string =>
  share(allowed + denied, total);

export function OverTime({ insights }: { insights: Insights }): ReactNode {
  const { overTime, all, period } = insights;
  const { span } = periods[period];
  const tallest = Math.max(...overTime.map(({ total }) => total));
  const labels = overTime.map(({ start }) => dateWords(start, span));
  const rows = overTime.map((row, index) => {
    const next = overTime[index + 1]?.start;
    return { ...row, label: labels[index] ?? "", to: next && `${next}T00:00` };
  });
  return (
    <Card
      wide
      title="Handled by rules"
      lead={`Rules settled ${figure(all.allowed + all.denied)} of ${counted(all.total, "proposal")} without asking anyone.`}
    >
      <Legend series={series} />
      <div
        role="img"
        aria-label={`Proposals by ${span}, at most ${figure(tallest)}. The numbers follow.`}
        className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-1 text-xs text-soft tabular-nums"
      >
        <div className="-my-2 flex flex-col justify-between text-right">
          <span>{figure(tallest)}</span>
          <span>0</span>
        </div>
        <div className="flex h-40 items-end justify-around border-y">
          {rows.map((row) => (
            <div
              key={row.start}
              title={`${row.label}: ${counted(row.total, "proposal")}, ${byRules(row)} by rules`}
              className="flex flex-col-reverse gap-px"
              style={{ height: `${(100 * row.total) / tallest}%`, width: `${75 / rows.length}%` }}
            >
              <Parts row={row} series={series} />
            </div>
          ))}
        </div>
        <div className="col-start-2 flex justify-between">
          <span>{labels[0]}</span>
          <span>{labels.at(-1)}</span>
        </div>
      </div>
      <Numbers
        head={span === "day" ? "Day" : "Month"}
        rows={rows.toReversed()}
        label={({ label }) => label}
        href={({ start, to }) => historyOf(insights, { from: start, to })}
        columns={[{ name: "By rules", of: byRules }, ...series]}
      />
    </Card>
  );
}
