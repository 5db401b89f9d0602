import type { ReactNode } from "react";
import { fourEyesWords, freshSignInWords, stepUpWords } from "@/lib/gate/route-words";
import type { Progress } from "@/lib/packet/deciders";
import type { Packet } from "@/lib/packet/packet";
import { Notice } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { allOf } from "../ui/words";
import { modeNames } from "./status";

/** With no route and no rerouting, one sentence says who decides. */
export const ownerDecides = ({ deciders, proposal }: Packet): boolean =>
  !proposal.stuck && deciders.progress.every(({ route, rerouted }) => !route && !rerouted);

/** Who is asked about a pending proposal, how far they have come, and what they have made of it. */
export function WhoDecides({ packet }: { packet: Packet }): ReactNode {
  const { proposal, deciders, sheet } = packet;
  const reductions = [
    ...(proposal.narrowed ? ["narrowed"] : []),
    ...(proposal.mode === "live" ? [] : [`reduced to a ${modeNames[proposal.mode]}`]),
  ];
  return (
    <>
      {proposal.stuck && (
        <Notice tone="bad">
          <b>Nobody can decide this:</b> too few active reviewers could give the approvals that it
          needs. Unless an admin reassigns it, it is refused at its deadline.
        </Notice>
      )}
      {reductions.length > 0 && (
        <Notice tone="accent">
          <b>This offer has been {allOf(reductions)}.</b> Approving grants only that, and not what
          the agent asked for.
        </Notice>
      )}
      {!ownerDecides(packet) && (
        <ul aria-label="Who decides" className="divide-y rounded-lg border">
          {deciders.progress.map((progress) => (
            <Requirement key={progress.route} {...progress} actsFor={sheet.action.onBehalfOf} />
          ))}
        </ul>
      )}
    </>
  );
}

function Requirement({ actsFor, ...progress }: Progress & { actsFor?: string }): ReactNode {
  const { route, approvals, approvedBy, asked, rerouted, fourEyes, doubt, escalation } = progress;
  const isMet = approvedBy.length === approvals;
  return (
    <li className="grid grid-cols-1 gap-0.5 px-3 py-2.25 wrap-anywhere [&_b]:font-semibold">
      <div className="flex items-start justify-between gap-3">
        <p className="min-w-0">
          {rerouted ? "Rerouted to" : "Asked of"}{" "}
          <b>
            <Text>{allOf(asked) || "the person acted for, who is not a reviewer here"}</Text>
          </b>
          {route ? (
            <>
              , under the route <b>{route}</b>.
            </>
          ) : (
            ", since with no route the agent’s owner decides."
          )}
          {approvedBy.length > 0 && (
            <>
              {" "}
              Approved by <Text>{allOf(approvedBy)}</Text>.
            </>
          )}
        </p>
        <span className="shrink-0">
          <Tag tone={isMet ? "good" : "accent"}>
            {approvedBy.length} of {approvals} approved
          </Tag>
        </span>
      </div>
      <div className="text-sm text-soft empty:hidden">
        {doubt && (
          <p>
            A route in doubt applies, and it could not be checked whether <Text>{doubt}</Text>.
          </p>
        )}
        {progress.inherited && <p>It applied before a reviewer’s edit, and so it still does.</p>}
        {fourEyes && (
          <p>
            {fourEyesWords}{" "}
            {!actsFor && (
              <b className="text-warn">
                The agent named nobody that it acts for, so only its owner is ruled out.
              </b>
            )}
            {actsFor && !progress.knowsActedFor && (
              <b className="text-warn">
                The person that it acts for is not named by a reviewer’s email, so they are not
                ruled out.
              </b>
            )}
          </p>
        )}
        {progress.leastProof && (
          <p>
            {stepUpWords} {progress.leastProof === "sign_in" && freshSignInWords}
          </p>
        )}
        {escalation && (escalation.reached || !isMet) && (
          <p>
            {escalation.reached ? "Escalated" : "Escalates"} to <Text>{escalation.team}</Text> at{" "}
            <Time at={escalation.at} />. That asks more people, and approves nothing.
          </p>
        )}
      </div>
    </li>
  );
}
