import type { Definition } from "@/lib/gate/action-type";
import type { Standing } from "@/lib/gate/authority";
import { incidentOf, pinnedRules } from "@/lib/gate/incident";
import { severities, type Severity } from "@/lib/gate/incident-words";
import { lapseOf, noStrikes, stoppedBy, type Finding } from "@/lib/gate/rule";
import { describeTest } from "@/lib/gate/rule-words";
import { scopeOf } from "@/lib/gate/scope";
import type { Snapshot } from "@/lib/gate/snapshot";
import { contentOf } from "@/lib/proposals/contents";
import { regressionsOf } from "@/lib/proposals/regressions";
import { rulesBehind, type Row, type RulesBehind } from "@/lib/proposals/rows";

/** As much of the rules as a packet shows before anyone asks "Why?". */
export interface Grounds extends RulesBehind {
  /** Why a person is asked, while one is. */
  findings: Finding[];
  /** Where no rule matched: one that allows and is a single condition away. */
  nearest?: { name: string; condition: string; excluded: boolean };
  /** The severities at which an incident would stop the rule that allowed it. */
  stopping: Severity[];
  /** Whether that rule has stopped already. */
  stopped: boolean;
  /** The pinned rules that a severe incident here would stop. */
  pinned: string[];
  /** A severe incident is why a pinned rule holds this. It has its row if the viewer may read that. */
  setback?: { incident?: Row };
}

export async function groundsOf(viewer: Standing, s: Snapshot, type: Definition): Promise<Grounds> {
  const { id, status, ruleId } = s.proposal;
  const asking = status === "pending";
  const findings = asking ? ((await contentOf("findings", [id])).get(id) ?? []) : [];
  const rule = s.rulebook.find(ruleId);
  const allows = rule?.effect === "allow";
  const holding = findings.flatMap(
    ({ says, ruleId }) => (says === "held" && s.rulebook.find(ruleId)) || [],
  );
  const regressions = [...(await regressionsOf(viewer, holding)).values()];
  const severe = regressions.find(({ cause }) => cause === "incident");
  return {
    ...(await rulesBehind([s.proposal])).get(id),
    findings,
    nearest: asking && findings.length === 0 ? nearestRule(s, type) : undefined,
    stopping: severities.filter((severity) => allows && incidentOf(s, severity).strike),
    stopped: allows && stoppedBy(rule, s.strikes ?? noStrikes) !== undefined,
    pinned: pinnedRules(s).flatMap((one) => (lapseOf(one, noStrikes, s.now) ? [] : one.name)),
    setback: severe && { incident: severe.proposal },
  };
}

function nearestRule(s: Snapshot, type: Definition): Grounds["nearest"] {
  const scope = scopeOf(s.content.request);
  for (const { rule, tests } of s.rulebook.candidates(s, scope.environment)) {
    if (rule.effect !== "allow" || lapseOf(rule, noStrikes, s.now)) continue;
    const [unmet, another] = tests.filter(({ truthIn }) => !truthIn(scope));
    if (unmet && !another) {
      return {
        name: rule.name,
        condition: describeTest(unmet, rule, type),
        excluded: unmet.excluded,
      };
    }
  }
  return undefined;
}
