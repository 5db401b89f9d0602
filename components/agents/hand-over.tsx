import type { ReactNode } from "react";
import { handOverAction } from "@/app/(signed-in)/agents/actions";
import type { AgentSummary } from "@/lib/agents/manage-agents";
import { useToast } from "../shell/toasts";
import { ConfirmForm } from "../ui/confirm-form";
import { Select } from "../ui/field";

export function HandOver({
  agent: { name, owner },
  heirs,
  onClose,
}: {
  agent: AgentSummary;
  heirs: string[];
  onClose: () => void;
}): ReactNode {
  const toast = useToast();
  return (
    <ConfirmForm
      confirm="Confirm new owner"
      send={({ text }) => handOverAction({ name, owner: text("owner") })}
      onDone={({ warning }) => toast(warning ?? `${name} has a new owner.`)}
      onClose={onClose}
    >
      <Select label="New owner" name="owner" className="sm:max-w-xs" required autoFocus>
        <option value="">Choose a person or a team</option>
        {heirs
          .filter((heir) => heir !== owner)
          .map((heir) => (
            <option key={heir} value={heir}>
              {heir}
            </option>
          ))}
      </Select>
      <p>
        Its open proposals go to them, and unused approvals given as its owner lapse. Its keys go on
        working until the new owner replaces them.
      </p>
    </ConfirmForm>
  );
}
