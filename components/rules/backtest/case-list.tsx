import type { ReactNode } from "react";
import type { PastCase, Report } from "@/lib/policy/backtest-report";
import { decisionWords } from "../../decisions/words";
import { StatusTag } from "../../packet/status";
import { useFolded } from "../../ui/folded";
import { Tag } from "../../ui/tag";
import { Text } from "../../ui/text";
import { Time } from "../../ui/time";

export function CaseList({
  label,
  count,
  cases,
}: Report["conflicts"] & { label: string }): ReactNode {
  const [shown, more] = useFolded(cases, "case", 8);
  return (
    <>
      <ul aria-label={label} className="divide-y rounded-xl border bg-card">
        {shown.map((one) => (
          <Case key={one.id} {...one} />
        ))}
      </ul>
      {more}
      {count > cases.length && (
        <p className="text-sm text-soft">
          These are the latest {cases.length.toLocaleString("en")}.
        </p>
      )}
    </>
  );
}

/** Its packet opens in a new tab, so that the result stays. */
function Case(past: PastCase): ReactNode {
  const { id, sentence, decisions, incident, createdAt } = past;
  return (
    <li className="grid grid-cols-1 justify-items-start gap-0.5 px-3 py-2">
      <a href={`/proposals/${id}`} target="_blank" rel="noreferrer" className="min-h-6 link">
        <Text>{sentence}</Text>
      </a>
      <p className="flex flex-wrap items-center gap-x-2 text-sm text-soft">
        {decisions.map(({ kind, by }, index) => (
          <span key={index} className="font-medium text-ink">
            {decisionWords[kind].done}
            {kind === "narrow" && " to this"} by <Text>{by}</Text>
          </span>
        ))}
        {decisions.length === 0 && <StatusTag {...past} />}
        {incident && <Tag tone="bad">Incident: {incident}</Tag>}
        <Time at={createdAt} />
      </p>
    </li>
  );
}
