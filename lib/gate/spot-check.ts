import { onlyAudits } from "./auditor";
import type { Standing } from "./authority";
import { readSecondsOf } from "./decide";
import { incidentOf } from "./incident";
import { isSettled } from "./proposal";
import type { Snapshot } from "./snapshot";
import { amend, refuse, type Verdict } from "./verdict";

export function drawSpotCheck(s: Snapshot): Verdict {
  const { ruleId, status, spotCheck } = s.proposal;
  if (!ruleId || !isSettled(status) || spotCheck || s.erased) return {};
  return { change: { event: "spot_check.drawn", proposal: amend(s, { spotCheck: "queued" }) } };
}

export interface SpotCheck {
  verdict: "fine" | "wrong";
  note?: string;
  readSeconds: number;
}

/** Whether a person would have approved what a rule allowed. If not, that is an incident. */
export function checkSpot(s: Snapshot, person: Standing, check: SpotCheck): Verdict {
  const { verdict, note } = check;
  if (onlyAudits(person, s))
    return refuse("forbidden", "Only its reviewers and the agent's owner can check this.");
  if (s.proposal.spotCheck !== "queued" || s.erased)
    return refuse("conflict", "This waits for no spot check. Your answer was not recorded.");
  if (verdict === "wrong" && !note)
    return refuse("invalid_input", "Say why it should not have run.");
  const incident = verdict === "wrong" ? incidentOf(s, "minor") : { proposal: amend(s, {}) };
  return {
    change: {
      ...incident,
      event: "spot_check.answered",
      proposal: incident.proposal && { ...incident.proposal, spotCheck: verdict },
      data: { verdict, readSeconds: readSecondsOf(s, check) },
      content: { remark: note },
    },
  };
}
