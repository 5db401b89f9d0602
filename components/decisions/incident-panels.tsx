import { useState, type ReactNode } from "react";
import { reportIncidentAction, reportRecoveryAction } from "@/app/(signed-in)/(review)/actions";
import type { Result } from "@/app/_server/action";
import { listed } from "@/lib/gate/differences";
import { recoveries, severities, type Recovery, type Severity } from "@/lib/gate/incident-words";
import { RecoverySteps } from "../packet/incident";
import { recoveryWords, severityWords } from "../packet/incident-words";
import { Choice, Choices, TextArea } from "../ui/field";
import type { Typed } from "../ui/form";
import { Notice } from "../ui/notice";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import type { Subject } from "./subject";

type Send = (typed: Typed) => Promise<Result<unknown>>;

export function sendIncident(id: string): Send {
  return ({ text }) =>
    reportIncidentAction({ id, severity: text("severity") as Severity, note: text("note") });
}

export function sendRecovery(id: string): Send {
  return ({ text }) =>
    reportRecoveryAction({ id, recovery: text("recovery") as Recovery, note: text("note") });
}

export function IncidentPanel(props: PanelProps): ReactNode {
  const { id, incident, grounds } = props.subject;
  const words = { name: "Report incident", confirm: "Confirm incident", done: "Incident reported" };
  return (
    <Panel {...props} words={words} send={sendIncident(id)}>
      <IncidentFields {...{ incident, grounds }} />
    </Panel>
  );
}

export function IncidentFields({
  incident,
  grounds,
}: Pick<Subject, "incident" | "grounds">): ReactNode {
  const [severity, setSeverity] = useState<Severity>();
  return (
    <>
      <Effect>
        Put on record that this did harm, or should not have run. It undoes nothing.
        {incident && ` The incident stays at least ${incident}, and its recovery is open again.`}
      </Effect>
      <Choices legend="Severity">
        {severities.map((one) => (
          <Choice
            key={one}
            type="radio"
            name="severity"
            value={one}
            required
            onChange={() => setSeverity(one)}
          >
            {severityWords[one].name}
            <span className="text-soft">: {severityWords[one].meaning}</span>
          </Choice>
        ))}
      </Choices>
      <EffectOnRule {...{ grounds, severity }} />
      {severity === "severe" && grounds.pinned.length > 0 && (
        <Notice tone="warn" role="status">
          <b>A severe incident stops every rule that is pinned for this work:</b>{" "}
          {listed(grounds.pinned, String)}.
        </Notice>
      )}
      <TextArea label="What went wrong" name="note" maxLength={4000} required />
    </>
  );
}

export function EffectOnRule({
  grounds: { allowedBy, stopping, stopped },
  severity,
}: Pick<Subject, "grounds"> & { severity?: Severity }): ReactNode {
  if (!allowedBy) return null;
  const stops = !stopped && (severity ? stopping.includes(severity) : stopping.length > 0);
  const lead = severity ? "This report" : `A ${stopping[0] ?? ""} incident, or worse,`;
  return (
    <Notice tone={stops ? "warn" : "plain"} role="status">
      {stops ? (
        <>
          <b>
            {lead} will stop the rule {allowedBy.name}.
          </b>{" "}
          Its unused grants are revoked, and it allows nothing until its owner reviews it.
        </>
      ) : stopped ? (
        `The rule ${allowedBy.name} has stopped already.`
      ) : (
        `This report will not stop the rule ${allowedBy.name}.`
      )}
    </Notice>
  );
}

export function RecoveryPanel(props: PanelProps): ReactNode {
  const { id, sheet, owner, grounds } = props.subject;
  const words = { name: "Report recovery", confirm: "Confirm recovery", done: "Recovery reported" };
  return (
    <Panel {...props} words={words} send={sendRecovery(id)}>
      <Effect>
        The incident stays on record{grounds.stopped && ", and the rule stays stopped"}.{" "}
        <RecoverySteps steps={sheet.type.recovery} owner={owner} />
      </Effect>
      <RecoveryFields />
    </Panel>
  );
}

export function RecoveryFields(): ReactNode {
  return (
    <>
      <Choices legend="How recovery went" className="flex flex-wrap gap-x-5 gap-y-1">
        {recoveries.map((one) => (
          <Choice key={one} type="radio" name="recovery" value={one} required>
            {recoveryWords[one]}
          </Choice>
        ))}
      </Choices>
      <TextArea label="What was done (optional)" name="note" maxLength={4000} />
    </>
  );
}
