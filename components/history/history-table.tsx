import Link from "next/link";
import type { ReactNode } from "react";
import type { HistoryRow } from "@/lib/history/list-history";
import { decisionWords } from "../decisions/words";
import { IncidentTag } from "../packet/incident";
import { RuleName } from "../packet/rule-name";
import { doneByRule, EnvironmentTag, StatusTag } from "../packet/status";
import { Text } from "../ui/text";
import { Time } from "../ui/time";

const isUndecided = ({ allowedBy, deniedBy, decisions }: HistoryRow): boolean =>
  !allowedBy && !deniedBy && decisions.length === 0;

function Decisions({ row }: { row: HistoryRow }): ReactNode {
  const { allowedBy, decisions, deniedBy, status } = row;
  if (isUndecided(row)) return <span className="text-soft">None</span>;
  return (
    <>
      {allowedBy && (
        <p>
          Allowed by the rule <RuleName {...allowedBy} linked={false} />
        </p>
      )}
      {decisions.map(({ kind, by, at }) => (
        <p key={at + by}>
          {decisionWords[kind].done} by <Text>{by}</Text>
        </p>
      ))}
      {deniedBy && (
        <p>
          {doneByRule(status)} by the rule <RuleName {...deniedBy} linked={false} />
        </p>
      )}
    </>
  );
}

export function HistoryTable({ rows }: { rows: HistoryRow[] }): ReactNode {
  return (
    <table className="w-full text-left max-md:block">
      <thead className="text-sm text-soft max-md:sr-only">
        <tr className="border-b *:pr-4 *:pb-2 *:font-semibold">
          {["Action", "Proposed", "Decision", "Status"].map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="max-md:block">
        {rows.map((row) => (
          <tr
            key={row.id}
            className="border-b align-baseline max-md:flex max-md:flex-wrap max-md:items-center max-md:gap-x-3 max-md:gap-y-1 max-md:py-3 md:*:py-3 md:*:pr-4"
          >
            <td className="max-md:w-full">
              <Link
                href={`/history/${row.id}`}
                prefetch={false}
                className="font-medium hover:underline"
              >
                <Text>{row.sentence}</Text>
              </Link>
              <p className="mt-0.5 flex flex-wrap items-center gap-2 text-sm text-soft">
                {row.agent} <EnvironmentTag environment={row.environment} />
                <IncidentTag {...row} />
              </p>
            </td>
            <td className="text-soft">
              <Time at={row.createdAt} />
            </td>
            <td className={isUndecided(row) ? "max-md:hidden" : "max-md:order-last max-md:w-full"}>
              <Decisions row={row} />
            </td>
            <td className="max-md:ml-auto">
              <StatusTag {...row} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
