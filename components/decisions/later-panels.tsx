import type { ReactNode } from "react";
import { decideAction, liftBlockAction, reconcileAction } from "@/app/(signed-in)/(review)/actions";
import type { SettledStatus } from "@/lib/gate/proposal";
import { FieldRow, FieldTable } from "../packet/field-table";
import { RecoverySteps } from "../packet/incident";
import { Request } from "../packet/request";
import { SendRows } from "../packet/sends";
import { Sentence } from "../packet/sentence";
import { Disclosure } from "../ui/disclosure";
import { Choice, Choices, TextArea } from "../ui/field";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import { seen } from "./reading";
import { Reasons, typedReasons } from "./reasons";
import { decisionWords } from "./words";

export function RevokePanel(props: PanelProps): ReactNode {
  const { stage, agent, owner, sheet, connection } = props.subject;
  return (
    <Panel
      {...props}
      words={decisionWords.revoke}
      send={(typed) =>
        decideAction({ kind: "revoke", ...seen(props.subject), ...typedReasons(typed) })
      }
    >
      {stage === "granted" ? (
        <>
          <Effect>
            Cancel the grant, so that{" "}
            {connection ? "Countersign does not send" : `the ${agent} agent cannot run`} this.
          </Effect>
          <Reasons />
        </>
      ) : (
        <Effect>
          <b>It is too late:</b> the execution has begun, and Countersign cannot stop or undo it.
          Confirming puts your attempt on record, and keeps it from being sent again.{" "}
          <RecoverySteps steps={sheet.type.recovery} owner={owner} />
        </Effect>
      )}
    </Panel>
  );
}

const findings: Record<SettledStatus, string> = {
  succeeded: "It happened",
  failed: "It did not happen",
  partial: "Only part of it happened",
};

export function ReconcilePanel(props: PanelProps): ReactNode {
  const { sheet, connection, sends } = props.subject;
  const words = { name: "Reconcile", confirm: "Confirm outcome", done: "Reconciled" };
  return (
    <Panel
      {...props}
      words={words}
      send={({ text }) =>
        reconcileAction({
          id: props.subject.id,
          status: text("status") as SettledStatus,
          note: text("note"),
        })
      }
    >
      <Effect>
        Look for it at {connection?.host ?? "the destination"} first. Your answer is <b>final</b>,
        and lets other proposals with the same effect go ahead.
      </Effect>
      <FieldTable>
        <FieldRow name="What">
          <p>
            <Sentence parts={sheet.sentence} />
          </p>
          {connection?.request && (
            <Disclosure summary="The exact request">
              <Request request={connection.request} />
            </Disclosure>
          )}
        </FieldRow>
        {sends && <SendRows sends={sends} byConnector={connection !== undefined} />}
      </FieldTable>
      <Choices legend="What happened" className="flex flex-wrap gap-x-5 gap-y-1">
        {Object.entries(findings).map(([status, name]) => (
          <Choice key={status} type="radio" name="status" value={status} required>
            {name}
          </Choice>
        ))}
      </Choices>
      <TextArea
        label="What you checked"
        name="note"
        hint="Your evidence, such as the record’s id, or where you searched for the key."
        maxLength={4000}
        required
      />
    </Panel>
  );
}

export function LiftBlockPanel(props: PanelProps): ReactNode {
  const words = { name: "Lift block", confirm: "Confirm lifting", done: "Block lifted" };
  return (
    <Panel {...props} words={words} send={() => liftBlockAction({ id: props.subject.id })}>
      <EffectOfLifting agent={props.subject.agent} />
    </Panel>
  );
}

export function EffectOfLifting({ agent }: { agent: string }): ReactNode {
  return (
    <Effect>
      Let the {agent} agent propose this again. This proposal stays rejected, and nothing is
      approved.
    </Effect>
  );
}
