import type { ReactNode } from "react";
import { hastySeconds } from "@/lib/gate/clocks";
import { refused } from "@/lib/insights/findings";
import type { Insights, Reviewer, WorkFigures } from "@/lib/insights/open-insights";
import type { Answers } from "@/lib/insights/read-sums";
import { counted } from "../ui/words";
import { Bars, Card, Label, type Series } from "./chart";
import { historyOf, workFilter } from "./links";
import { byRules, OverTime } from "./over-time";
import { bandWords, figure, reasonWords, share } from "./words";

const lesser: Series<Answers>[] = [
  { name: "Narrowed", fill: "bg-accent", of: (row) => row.narrowed },
  { name: "Refused", fill: "bg-bad", of: refused },
];
const ofWork: Series<WorkFigures>[] = [
  { name: "Approved", fill: "bg-good", of: (row) => row.accepted },
  ...lesser,
];
const ofReviewer: Series<Reviewer>[] = [
  {
    name: `Approved after ${hastySeconds} s`,
    fill: "bg-good",
    of: (row) => row.accepted - row.hasty,
  },
  { name: "Approved sooner", fill: "bg-edge", of: (row) => row.hasty },
  ...lesser,
];
const ofExpiry: Series<WorkFigures>[] = [
  { name: "Undecided", fill: "bg-warn", of: (row) => row.expired },
  { name: "Grant not used", fill: "bg-edge", of: (row) => row.unused },
];
const proposals: Series<{ count: number }>[] = [
  { name: "Proposals", fill: "bg-accent", of: (row) => row.count },
];

const nameOf = ({ agent, type, environment }: WorkFigures): string =>
  [type, agent, ...(environment === "production" ? [] : [environment])].join(" · ");

function Totals({ insights }: { insights: Insights }): ReactNode {
  const { all, waits } = insights;
  const { median, p90 } = waits;
  const totals: [name: string, value: string, note: string, href?: string][] = [
    ["Proposals", figure(all.total), `${byRules(all)} handled by rules`, historyOf(insights)],
    ["Asked a person", figure(all.asked), `${figure(all.needless)} marked as needless`],
    [
      "Median time to answer",
      median ? bandWords(median) : "–",
      p90 ? `90th percentile: ${bandWords(p90)}` : "Nobody has answered",
    ],
    ["Expired undecided", figure(all.expired), `${share(all.expired, all.asked)} of those asked`],
  ];
  return (
    <dl className="grid grid-cols-2 gap-4 lg:col-span-2 lg:grid-cols-4">
      {totals.map(([name, value, note, href]) => (
        <div key={name} className="rounded-xl border p-3 md:p-4">
          <dt className="text-sm font-semibold text-soft">{name}</dt>
          <dd className="text-lg font-semibold tracking-tight tabular-nums md:text-xl">
            <Label href={href}>{value}</Label>
          </dd>
          <dd className="text-sm text-soft">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Figures({ insights }: { insights: Insights }): ReactNode {
  const { all, reviewers, waits, work } = insights;
  const expiries = (one: WorkFigures): number => one.expired + one.unused;
  const fields = work.flatMap((one) => one.fields.map((field) => ({ ...field, work: one })));
  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      <Totals insights={insights} />
      <OverTime insights={insights} />
      <Card title="Load per reviewer" lead="The proposals that each person answered, and how.">
        <Bars
          head="Reviewer"
          rows={reviewers}
          label={({ name }) => name}
          href={({ id }) => historyOf(insights, { person: id })}
          series={ofReviewer}
        />
      </Card>
      <Card title="Answers by type" lead="Refused is rejected, revoked or sent back for revision.">
        <Bars
          head="Type"
          rows={work.filter((one) => one.answered > 0).sort((a, b) => b.answered - a.answered)}
          label={nameOf}
          href={(one) => historyOf(insights, workFilter(one))}
          series={ofWork}
          columns={[{ name: "Marked as needless", of: (one) => one.needless }]}
        />
      </Card>
      <Card
        title="Time to answer"
        lead="From a proposal to its first answer. Times are counted in these bands, so the median and the 90th percentile are exact to the band."
      >
        <Bars head="Time" rows={waits.bands} label={bandWords} series={proposals} most={Infinity} />
      </Card>
      <Card
        title="Expiries"
        lead={`${counted(all.expired, "proposal")} expired undecided, and ${counted(all.unused, "grant")} unused.`}
      >
        <Bars
          head="Type"
          rows={work.filter(expiries).sort((a, b) => expiries(b) - expiries(a))}
          label={nameOf}
          href={(one) => historyOf(insights, { ...workFilter(one), outcome: "expired" })}
          series={ofExpiry}
        />
      </Card>
      <Card title="Reasons for refusing" lead="A refusal can give several, or none.">
        <Bars
          head="Reason"
          rows={all.reasons}
          label={({ name }) => reasonWords(name)}
          series={proposals}
        />
      </Card>
      <Card title="Edited fields" lead="What reviewers changed with Edit or Narrow.">
        <Bars
          head="Field"
          rows={fields.sort((a, b) => b.count - a.count).slice(0, 100)}
          label={(field) => `${field.name} in ${nameOf(field.work)}`}
          href={(field) => historyOf(insights, workFilter(field.work))}
          series={proposals}
        />
      </Card>
    </div>
  );
}
