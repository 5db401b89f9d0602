import type { ReactNode } from "react";
import type { Proposal } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/packet/packet";
import type { Moment } from "@/lib/packet/timeline";
import { LongText } from "../ui/folded";
import { Notice } from "../ui/notice";
import { Tag } from "../ui/tag";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import type { Tone } from "../ui/tone";
import { recoveryWords, severityWords } from "./incident-words";
import { RuleName } from "./rule-name";

type Reported = Pick<Proposal, "incident" | "recovery">;

const toneOf = ({ recovery }: Reported): Tone =>
  recovery === "recovered" || recovery === "not_needed" ? "warn" : "bad";

export function IncidentTag({ incident, recovery }: Reported): ReactNode {
  if (!incident) return null;
  return (
    <Tag tone={toneOf({ incident, recovery })}>
      {severityWords[incident].name} incident
      {recovery && `, ${recoveryWords[recovery].toLowerCase()}`}
    </Tag>
  );
}

/** What the action type says to do, and who is to do it. */
export function RecoverySteps({ steps, owner }: { steps?: string; owner: string }): ReactNode {
  return (
    <>
      Recovery is up to <Text>{owner}</Text>
      {steps ? (
        <>
          :{" "}
          <b>
            <Text>{steps}</Text>
          </b>
        </>
      ) : (
        "."
      )}
    </>
  );
}

function Report({ moment: { type, by, at, note } }: { moment: Moment }): ReactNode {
  const said =
    type === "execution.contradicted"
      ? `${by ? "The agent later reported" : "The destination later answered with"} a different outcome. Check the destination.`
      : note;
  return (
    said && (
      <div className="border-l-2 border-current pl-2">
        <p className="text-ink">
          <LongText first={400}>{said}</LongText>
        </p>
        <p className="text-sm">
          {type === "incident.followed_up" ? "On recovery, from" : "From"}{" "}
          <Text>{by ?? "Countersign"}</Text> at <Time at={at} />
        </p>
      </div>
    )
  );
}

export function isAboutIncident({ severity, recovery, type, verdict }: Moment): boolean {
  return Boolean(severity ?? recovery) || verdict === "wrong" || type === "execution.contradicted";
}

export function Incident({ packet }: { packet: Packet }): ReactNode {
  const { proposal, timeline, grounds, sheet, agent, may } = packet;
  const { incident, recovery } = proposal;
  if (!incident) return null;
  const reports = timeline.filter(isAboutIncident);
  return (
    <Notice tone={toneOf(proposal)}>
      <div role="group" aria-label="Incident" className="grid grid-cols-1 gap-2">
        <p>
          <b>{severityWords[incident].name} incident.</b>{" "}
          {recovery ? `${recoveryWords[recovery]}.` : "Nobody has said yet how recovery went."}
        </p>
        {reports.map((moment, index) => (
          <Report key={index} moment={moment} />
        ))}
        <p>
          <RecoverySteps steps={sheet.type.recovery} owner={agent.owner} />
        </p>
        {grounds.stopped && grounds.allowedBy && (
          <p>
            The rule <RuleName name={grounds.allowedBy.name} linked={may.openRules} /> has stopped,
            and allows nothing until its owner reviews it.
          </p>
        )}
      </div>
    </Notice>
  );
}
