import type { Content, Reason } from "@/lib/gate/content";
import type { DecisionKind, EventType } from "@/lib/gate/verdict";
import { namesOf } from "@/lib/people/names";
import { runtime } from "@/lib/platform/runtime";

export interface Moment {
  type: EventType;
  at: string;
  /** The person or agent. Absent when Countersign itself acted. */
  by?: string;
  decision?: DecisionKind;
  code?: string;
  status?: string;
  /** The restricted part that was opened. */
  part?: string;
  note?: string;
  reasons: Reason[];
  times: number;
}

interface EventData {
  code?: string;
  status?: string;
  reported?: string;
  decision?: DecisionKind;
  field?: string;
  evidence?: number;
  content?: Partial<Record<keyof Content, string>>;
}

/** What happened to a proposal, oldest first. The caller has checked access. */
export async function timelineOf(proposalId: string): Promise<Moment[]> {
  const { db } = runtime();
  const [groups, contents, decisions] = await Promise.all([
    // Grouped, because an executor that waits its turn may be refused a thousand times.
    db.event.groupBy({
      by: ["type", "actorId", "data"],
      where: { proposalId, type: { not: "execution.renewed" } },
      _count: true,
      _max: { id: true, at: true },
      orderBy: { _max: { id: "asc" } },
    }),
    db.content.findMany({ where: { proposalId, name: { in: ["decision", "remark"] } } }),
    db.decision.findMany({ where: { proposalId } }),
  ]);
  const names = await namesOf(groups.map(({ actorId }) => actorId));
  const bodies = new Map<string | undefined, unknown>(
    contents.map(({ hash, body }) => [hash, JSON.parse(body)]),
  );
  // The gate wrote these columns, so they have its types.
  return groups.map(({ type, actorId, data, _count, _max }) => {
    const { code, status, reported, content, decision: kind, field, evidence } = data as EventData;
    const seen = bodies.get(content?.decision) as Content["decision"] | undefined;
    const decision = decisions.find(({ contentHash }) => contentHash === content?.decision);
    return {
      type: type as EventType,
      at: _max.at?.toISOString() ?? "",
      by: names.get(actorId ?? ""),
      decision: kind,
      part: evidence === undefined ? field : `evidence ${evidence + 1}`,
      code,
      status: status ?? reported,
      note: seen?.note ?? (bodies.get(content?.remark) as string | undefined),
      reasons: (decision?.reasons ?? []) as Reason[],
      times: _count,
    };
  });
}
