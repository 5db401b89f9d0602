import type { ReactNode } from "react";
import { reasons } from "@/lib/gate/content";
import type { EventType } from "@/lib/gate/verdict";
import type { Moment } from "@/lib/proposals/timeline";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { statusLooks } from "./status";

const phrases: Partial<Record<EventType, string>> = {
  "proposal.created": "Proposed",
  "proposal.executing": "Redeemed",
  "proposal.succeeded": "Reported as succeeded",
  "proposal.failed": "Reported as failed",
  "proposal.partial": "Reported as partly done",
  "approval.recorded": "Approval given",
  "execution.reconciled": "Reconciled as",
  "execution.contradicted": "Incident: the settled outcome was contradicted, and reported as",
  "redemption.refused": "Refused a redemption",
  "revocation.too_late": "Revocation tried, too late,",
  "content.opened": "Restricted content opened",
  "block.lifted": "Block lifted",
};

function phraseOf({ type, status }: Moment): string {
  const [, ending] = type.split(".");
  const plain = Object.entries(statusLooks).find(([name]) => name === ending)?.[1][0];
  return [phrases[type] ?? plain ?? type, status].filter(Boolean).join(" ");
}

export function Timeline({ moments }: { moments: Moment[] }): ReactNode {
  return (
    <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-sm">
      {moments.map((moment, index) => (
        <li key={index} className="col-span-2 grid grid-cols-subgrid">
          <span className="text-soft">
            <Time at={moment.at} />
          </span>
          <div>
            {phraseOf(moment)}
            {moment.by && (
              <>
                {" "}
                {moment.code && !["proposal.created", "proposal.withdrawn"].includes(moment.type)
                  ? "for"
                  : "by"}{" "}
                <b className="font-semibold">
                  <Text>{moment.by}</Text>
                </b>
              </>
            )}
            {moment.code && (
              <span className="text-soft"> · {moment.code.replaceAll("_", " ")}</span>
            )}
            {moment.times > 1 && <span className="text-soft"> · {moment.times} times</span>}
            {moment.reasons.length > 0 && (
              <p className="text-soft">
                {moment.reasons.map((reason) => reasons[reason]).join(". ")}.
              </p>
            )}
            {moment.note && (
              <p className="mt-0.5 border-l-2 pl-2">
                <Text>{moment.note}</Text>
              </p>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
