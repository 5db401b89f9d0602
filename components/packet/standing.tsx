import type { ReactNode } from "react";
import type { Packet, Precedent } from "@/lib/proposals/packet";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { RowLink } from "./row-link";
import { statusLooks } from "./status";

function meaningOf({ proposal, feedback, agent }: Packet): string {
  switch (proposal.status) {
    case "executing":
      return "The agent is running it now.";
    case "unknown":
      return `It may or may not have happened. Nothing with the same effect can run until ${agent.owner} reconciles it, or the agent reports.`;
    case "succeeded":
      return "It ran once, as shown.";
    case "failed":
      return "It was attempted once, and failed.";
    case "partial":
      return "It ran once, and only some of it succeeded.";
    case "rejected":
      return "Nothing ran.";
    default:
      return feedback?.message ?? "The agent may run it once. It has not yet.";
  }
}

/** Where the proposal stands: why a person is asked, or how it went. */
export function Standing({ packet }: { packet: Packet }): ReactNode {
  const { proposal, agent, timeline, alreadyDone, unresolved, rejectedOnTarget } = packet;
  const [name, tone] = statusLooks[proposal.status];
  const by = timeline.find(({ type, code }) => type === `proposal.${proposal.status}` && !code)?.by;
  return (
    <div className="grid grid-cols-1 gap-2">
      {proposal.status === "pending" ? (
        <Notice tone="plain">
          <b>Why a person is asked:</b> no rule allows this, so the agent’s owner,{" "}
          <Text>{agent.owner}</Text>, decides.
        </Notice>
      ) : (
        <Notice tone={tone} role="status">
          <b>
            {name}
            {by && !proposal.redeemedAt && (
              <>
                {" "}
                by <Text>{by}</Text>
              </>
            )}
            .
          </b>{" "}
          <Text>{meaningOf(packet)}</Text>
        </Notice>
      )}
      {timeline.some(({ type }) => type === "execution.contradicted") && (
        <Notice tone="bad">
          <b>Incident.</b> The agent later reported a different outcome. Check the destination.
        </Notice>
      )}
      {agent.paused && !proposal.endedAt && !proposal.redeemedAt && (
        <Notice tone="warn">
          <b>The agent is paused,</b> and cannot use a grant until it is resumed.
        </Notice>
      )}
      <Warning precedent={alreadyDone} lead="Already done at">
        The identical action has run. Approving runs it a second time.
      </Warning>
      <Warning precedent={unresolved} lead="An attempt has had an unknown outcome since">
        This cannot run until that one is reconciled.
      </Warning>
      <Warning precedent={rejectedOnTarget} lead="A proposal for this target was rejected at">
        Check that this is not a way around that answer.
      </Warning>
    </div>
  );
}

function Warning({
  precedent,
  lead,
  children,
}: {
  precedent?: Precedent;
  lead: string;
  children: string;
}): ReactNode {
  if (!precedent) return null;
  return (
    <Notice tone="warn">
      <b>
        {lead} <Time at={precedent.at} />.
      </b>{" "}
      {children}
      {precedent.row && (
        <p>
          <RowLink row={precedent.row} />
        </p>
      )}
    </Notice>
  );
}
