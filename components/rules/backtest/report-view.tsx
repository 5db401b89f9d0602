import type { ReactNode } from "react";
import type { Report } from "@/lib/policy/backtest-report";
import { Disclosure } from "../../ui/disclosure";
import { Notice } from "../../ui/notice";
import { Text } from "../../ui/text";
import { counted } from "../../ui/words";
import { CaseList } from "./case-list";
import { effectWords, headlineOf } from "./words";

/** What speaks against the draft comes first. */
export function ReportView({ report }: { report: Report }): ReactNode {
  const { effect, considered, conflicts, nearConflicts, decided, unreadable } = report;
  const { did, against, clear } = effectWords[effect];
  return (
    <>
      {conflicts.count > 0 ? (
        <>
          <Notice tone={effect === "allow" ? "bad" : "warn"}>
            <b>
              It would have {did} {counted(conflicts.count, "proposal")} {against}.
            </b>
          </Notice>
          <CaseList label="Against the rule" {...conflicts} />
        </>
      ) : (
        decided.count > 0 && nearConflicts.count === 0 && <Notice tone="good">{clear}</Notice>
      )}
      {nearConflicts.count > 0 && (
        <>
          <Notice tone="warn">
            <b>
              Only a spent budget kept it from allowing {counted(nearConflicts.count, "proposal")}{" "}
              {against}.
            </b>{" "}
            On a quieter day, it would have.
          </Notice>
          <CaseList label="Held only by the budget" {...nearConflicts} />
        </>
      )}
      <h3 className="pt-1 text-lg font-semibold">{headlineOf(report)}</h3>
      {report.ignoredBudget && decided.count > 0 && (
        <p className="-mt-2 text-sm text-soft">
          That leaves out its budget “in all”, which the oldest proposals would have spent, hiding
          the rest.
        </p>
      )}
      {decided.count > 0 && (
        <Disclosure
          summary={`In all, it would have ${did} ${decided.count.toLocaleString("en")} of ${counted(considered, "proposal")}.`}
        >
          <CaseList label="Decided by the rule" {...decided} />
        </Disclosure>
      )}
      <Remainder {...report} />
      {unreadable > 0 && (
        <Notice tone="warn">
          Left out: {counted(unreadable, "proposal")} that you may not read. Their agent’s owner can
          backtest those, as can someone who is also an auditor.
        </Notice>
      )}
    </>
  );
}

function Remainder({ effect, considered, decided, held }: Report): ReactNode {
  const rest = held.reduce((left, [, count]) => left - count, considered - decided.count);
  const reasons = [
    ...held.map(([why, count]) => [`Left to a person, because ${why}`, count] as const),
    ["Outside its conditions, or settled by another rule.", rest] as const,
  ].filter(([, count]) => count > 0);
  if (reasons.length === 0) return null;
  return (
    <div className="grid grid-cols-1 gap-1">
      <h3 className="text-sm font-semibold text-soft">
        What it would not have {effectWords[effect].did}
      </h3>
      <ul aria-label="Left as they were" className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3">
        {reasons.map(([why, count]) => (
          <li key={why} className="col-span-full grid grid-cols-subgrid py-0.5">
            <b className="text-right font-semibold tabular-nums">{count.toLocaleString("en")}</b>{" "}
            <Text>{why}</Text>
          </li>
        ))}
      </ul>
    </div>
  );
}
