import type { ReactNode } from "react";
import type { redemptionRefusals } from "@/lib/gate/verdict";
import type { Moment } from "@/lib/packet/timeline";
import { FieldRow, FieldTable } from "../packet/field-table";
import { Time } from "../ui/time";
import { counted } from "../ui/words";

const causes: Partial<Record<string, string>> = {
  not_granted: "There was no grant for it to use",
  expired: "It had expired",
  revoked: "The grant had been revoked",
  already_redeemed: "The grant had already been used",
  action_mismatch: "It presented another action than the one granted",
  wrong_mode: "It asked for another mode than the one granted",
  facts_changed: "The facts had changed",
  facts_missing: "It had not read the facts again",
  authority_lost: "The approvals no longer sufficed",
  agent_paused: "The agent was paused",
  denied_by_rule: "A rule denied it",
  effect_in_progress: "Another execution with the same effect was running",
  outcome_unresolved: "An execution with the same effect had an unknown outcome",
  too_early: "It was too early",
  stale: "The proposal had become stale",
} satisfies Record<(typeof redemptionRefusals)[number], string>;

export function Refusals({ refused }: { refused: Moment[] }): ReactNode {
  return (
    <FieldTable>
      {refused.map(({ code = "", times, at, type }, index) => (
        <FieldRow key={index} name={counted(times, "time")}>
          <p>
            {causes[code] ?? "What had allowed it no longer did"}
            {type !== "redemption.refused" && ", which ended the grant"}.{" "}
            <span className="text-soft">
              {times > 1 ? "Last at" : "At"} <Time at={at} />.
            </span>
          </p>
        </FieldRow>
      ))}
    </FieldTable>
  );
}
