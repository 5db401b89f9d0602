import type { Mode } from "@/lib/gate/action";
import type { Content, Reason } from "@/lib/gate/content";
import type { Recovery, Severity } from "@/lib/gate/incident-words";
import type { Measures } from "@/lib/gate/measure";
import type { Proof } from "@/lib/gate/proof";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { SpotCheck } from "@/lib/gate/spot-check";
import type { DecisionKind, EventType } from "@/lib/gate/verdict";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";
import type { NamedRule } from "@/lib/proposals/rows";

export type ErasedPart = "content" | "evidence" | "state" | "feedback";

export interface Moment extends Measures {
  type: EventType;
  at: string;
  /** The person or agent. Absent when Countersign itself acted. */
  by?: string;
  rule?: NamedRule;
  /** Those whom it was rerouted to. */
  to?: string;
  decision?: DecisionKind;
  /** The proposal's version that the decision made. */
  version?: number;
  proof?: Proof["kind"];
  /** For how long the packet was on their screen. */
  readSeconds?: number;
  /** The approver did not need to be asked. */
  needless?: true;
  verdict?: SpotCheck["verdict"];
  severity?: Severity;
  recovery?: Recovery;
  /** The rejected proposal whose block ended this one. */
  blockedBy?: string | null;
  code?: string;
  status?: string;
  /** The restricted part that was opened. */
  part?: string;
  /** The role by which alone someone opened the content. */
  role?: "auditor";
  erased?: ErasedPart;
  /** What was presented at this redemption differed from the offer, within what the type allows. */
  drifted?: true;
  note?: string;
  reasons: Reason[];
  times: number;
}

interface EventData extends Pick<
  Moment,
  "code" | "status" | "decision" | "severity" | "recovery" | "blockedBy" | "role"
> {
  reported?: string;
  part?: ErasedPart;
  to?: string[];
  ruleId?: string;
  ruleVersion?: number;
  field?: string;
  evidence?: number;
  content?: Partial<Record<keyof Content, string>>;
}

/** What happened to a proposal, oldest first. The caller has checked access. */
export async function timelineOf({ proposal, rulebook }: Snapshot): Promise<Moment[]> {
  const { db } = runtime();
  const proposalId = proposal.id;
  const [groups, contents, decisions] = await Promise.all([
    // Grouped, because an executor that waits its turn may be refused a thousand times.
    db.event.groupBy({
      by: ["type", "actorId", "data"],
      where: { proposalId, type: { notIn: ["execution.renewed", "run.state_kept"] } },
      _count: true,
      _max: { id: true, at: true },
      orderBy: { _max: { id: "asc" } },
    }),
    db.content.findMany({ where: { proposalId, name: { in: ["decision", "remark"] } } }),
    db.decision.findMany({ where: { proposalId } }),
  ]);
  const names = await namesOf(
    groups.flatMap(({ actorId, data }) => [actorId, ...((data as EventData).to ?? [])]),
  );
  const bodies = new Map<string | undefined, unknown>(
    contents.map(({ hash, body }) => [hash, JSON.parse(body)]),
  );
  // The gate wrote these columns, so they have its types.
  const moments = groups.map(({ type, actorId, data, _count, _max }): Moment => {
    const { code, status, reported, content, decision: kind, field, evidence } = data as EventData;
    const { ruleId = null, ruleVersion = 0, severity, recovery, blockedBy } = data as EventData;
    const { role, part } = data as EventData;
    const { readSeconds, needless, verdict, cost, score } = data as Partial<Moment>;
    const rule = rulebook.find(ruleId);
    const seen = bodies.get(content?.decision) as Content["decision"] | undefined;
    const decision = decisions.find(({ contentHash }) => contentHash === content?.decision);
    return {
      type: type as EventType,
      at: _max.at?.toISOString() ?? "",
      by: names.get(actorId ?? ""),
      rule: rule && { name: rule.name, version: ruleVersion },
      to: (data as EventData).to?.map((id) => names.get(id)).join(", "),
      decision: kind,
      version: decision?.version,
      erased: type === "content.erased" ? part : undefined,
      drifted: content?.executed ? true : undefined,
      proof: seen?.proof?.kind,
      part: evidence === undefined ? field : `evidence ${evidence + 1}`,
      ...{ code, severity, recovery, blockedBy, role },
      ...{ readSeconds, needless, verdict, cost, score },
      status: status ?? reported,
      note: seen?.note ?? (bodies.get(content?.remark) as string | undefined),
      reasons: (decision?.reasons ?? []) as Reason[],
      times: _count,
    };
  });
  return moments.flatMap((moment) => stepsIn(moment, proposal.mode));
}

const grants = {
  live: "proposal.approved",
  dry_run: "proposal.dry_run_only",
  draft: "proposal.draft_only",
} as const;

/** One event holds a proposal, a rule's answer to it, and a redemption that followed at once. */
function stepsIn(moment: Moment, mode: Mode): Moment[] {
  const { rule, code, status, by, ...shared } = moment;
  if (moment.type !== "proposal.created" || !rule) return [moment];
  const steps: Moment[] = [
    { ...shared, by },
    { ...shared, type: code ? "proposal.denied" : grants[mode], rule, code },
  ];
  return status === "executing" ? [...steps, { ...shared, type: "proposal.executing", by }] : steps;
}
