import type { ReactNode } from "react";
import { decideAction, liftBlockAction, reconcileAction } from "@/app/(signed-in)/(review)/actions";
import type { SettledStatus } from "@/lib/gate/proposal";
import { RecoverySteps } from "../packet/incident";
import { Choice, Choices, TextArea } from "../ui/field";
import { Effect } from "./confirmation";
import { Panel, type PanelProps } from "./panel";
import { Reasons, typedReasons } from "./reasons";
import { decisionWords } from "./words";

export function RevokePanel(props: PanelProps): ReactNode {
  const { id, digest, stage, agent, owner, sheet } = props.subject;
  return (
    <Panel
      {...props}
      words={decisionWords.revoke}
      send={(typed) => decideAction({ kind: "revoke", id, digest, ...typedReasons(typed) })}
    >
      {stage === "granted" ? (
        <>
          <Effect>Cancel the grant, so that the {agent} agent cannot run this.</Effect>
          <Reasons />
        </>
      ) : (
        <Effect>
          <b>It is too late:</b> the execution has begun, and Countersign cannot stop or undo it.
          Confirming only puts your attempt on record.{" "}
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
        Look at the destination first. Your answer is <b>final</b>, and lets other proposals with
        the same effect go ahead.
      </Effect>
      <Choices legend="What happened" className="flex flex-wrap gap-x-5 gap-y-1">
        {Object.entries(findings).map(([status, name]) => (
          <Choice key={status} type="radio" name="status" value={status} required>
            {name}
          </Choice>
        ))}
      </Choices>
      <TextArea label="What you checked" name="note" maxLength={4000} required />
    </Panel>
  );
}

export function LiftBlockPanel(props: PanelProps): ReactNode {
  const words = { name: "Lift block", confirm: "Confirm lifting", done: "Block lifted" };
  return (
    <Panel {...props} words={words} send={() => liftBlockAction({ id: props.subject.id })}>
      <Effect>
        Let the {props.subject.agent} agent propose this again. This proposal stays rejected, and
        nothing is approved.
      </Effect>
    </Panel>
  );
}
