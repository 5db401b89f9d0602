"use client";

import type { ReactNode } from "react";
import { liftBlockAction } from "@/app/(signed-in)/(review)/actions";
import type { FollowUp as Offered } from "@/lib/packet/record";
import {
  IncidentFields,
  RecoveryFields,
  sendIncident,
  sendRecovery,
} from "../decisions/incident-panels";
import { EffectOfLifting } from "../decisions/later-panels";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Time } from "../ui/time";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";

const names = { lift: "Lift block", incident: "Report incident", recovery: "Report recovery" };

/** What is otherwise done from the packet, which an erased proposal no longer has. */
export function FollowUp({ followUp }: { followUp: Offered }): ReactNode {
  const { id, agent, incident, grounds, blockUntil, may } = followUp;
  const { open, close, opener } = usePanels<keyof typeof names>();
  const disabled = !useHydrated();
  const offered = (["lift", "incident", "recovery"] as const).filter((one) => may[one]);
  if (offered.length === 0 && !blockUntil) return null;
  return (
    <div className="grid grid-cols-1 gap-2">
      <div className="flex flex-wrap items-center gap-2">
        {offered.map((one) => (
          <Button key={one} small disabled={disabled} {...opener(one)}>
            {names[one]}
          </Button>
        ))}
        {blockUntil && (
          <p className="text-sm text-soft">
            Until <Time at={blockUntil} />, the {agent} agent is denied if it asks for this again.
          </p>
        )}
      </div>
      {open === "lift" && (
        <ConfirmForm confirm="Confirm lifting" send={() => liftBlockAction({ id })} onClose={close}>
          <EffectOfLifting agent={agent} />
        </ConfirmForm>
      )}
      {open === "incident" && (
        <ConfirmForm confirm="Confirm incident" send={sendIncident(id)} onClose={close}>
          <IncidentFields {...{ incident, grounds }} />
        </ConfirmForm>
      )}
      {open === "recovery" && (
        <ConfirmForm confirm="Confirm recovery" send={sendRecovery(id)} onClose={close}>
          <RecoveryFields />
        </ConfirmForm>
      )}
    </div>
  );
}
