import { onlyAudits } from "./auditor";
import type { Standing } from "./authority";
import { isAtLeast, type Recovery, type Severity } from "./incident-words";
import { stopConditionOf, type Rule } from "./rule";
import type { Snapshot } from "./snapshot";
import { amend, refuse, type Change, type Verdict } from "./verdict";

/** Whoever granted it, it was their work that went so wrong. */
export function pinnedRules(s: Snapshot): Rule[] {
  const candidates = s.rulebook.candidates(s, s.proposal.environment);
  return candidates.flatMap(({ rule }) => (rule.pin ? rule : []));
}

/** A later report can make an incident worse, but never milder, and it reopens the recovery. */
export function incidentOf(
  s: Snapshot,
  severity: Severity,
): Pick<Change, "proposal" | "strike" | "regresses"> {
  const { incident, ruleId } = s.proposal;
  const rule = s.rulebook.find(ruleId);
  const least = rule && stopConditionOf(rule).incident;
  return {
    proposal: amend(s, {
      incident: incident && isAtLeast(incident, severity) ? incident : severity,
      recovery: null,
    }),
    strike: least && isAtLeast(severity, least) ? "incidents" : undefined,
    regresses: severity === "severe" ? pinnedRules(s).map(({ id }) => id) : [],
  };
}

/** A report can stop a rule, and auditors change nothing. */
const notForAuditors = refuse(
  "forbidden",
  "Only its reviewers and the agent's owner can report on this outcome. Tell one of them.",
);

export function reportIncident(
  s: Snapshot,
  person: Standing,
  severity: Severity,
  note: string,
): Verdict {
  if (onlyAudits(person, s)) return notForAuditors;
  if (!s.proposal.redeemedAt) {
    return refuse("conflict", "Nothing ran, so there is no outcome to report an incident on.");
  }
  const report = { data: { severity }, content: { remark: note } };
  return { change: { event: "incident.reported", ...incidentOf(s, severity), ...report } };
}

export function reportRecovery(
  s: Snapshot,
  person: Standing,
  recovery: Recovery,
  note?: string,
): Verdict {
  if (onlyAudits(person, s)) return notForAuditors;
  if (!s.proposal.incident) return refuse("conflict", "Report the incident first.");
  const report = { data: { recovery }, content: { remark: note } };
  return { change: { event: "incident.followed_up", proposal: amend(s, { recovery }), ...report } };
}
