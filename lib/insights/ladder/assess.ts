import { actionTypeOf, latestVersions } from "@/lib/action-types/versions";
import type { ActionType } from "@/lib/gate/action-type";
import { owns, type AgentStanding } from "@/lib/gate/authority";
import { keyOf } from "@/lib/gate/key";
import { pinOf } from "@/lib/gate/profile";
import type { Pin } from "@/lib/gate/rule";
import { updateSummaries } from "@/lib/history/summaries";
import type { Viewer } from "@/lib/people/standing";
import { databaseTime } from "@/lib/platform/audit";
import type { Rule as RuleHead, Rung as StoredRung } from "@/lib/platform/generated/client";
import { runtime } from "@/lib/platform/runtime";
import { contentOf } from "@/lib/proposals/contents";
import { ruleName } from "@/lib/rules/rule-input";
import { currentRulebook } from "@/lib/rules/rulebook";
import { criteriaOf, type Criterion } from "./criteria";
import { evidenceOf, type Evidence, type Past } from "./evidence";
import { placeOf, type Place } from "./level";
import { pastsOf, type RungKey } from "./past";
import { thresholdsInput, type Thresholds } from "./thresholds";

export type KnownAgent = AgentStanding & { id: string };

export const maySeeLadder = ({ roles }: Viewer): boolean =>
  roles.includes("owner") || roles.includes("auditor");

/** Evidence is made of all of an agent's proposals, so it is for those who may read them all. */
export async function agentsSeenBy(viewer: Viewer): Promise<KnownAgent[]> {
  const rows = await runtime().db.agent.findMany({ orderBy: { name: "asc" } });
  return rows
    .map(({ id, name, pausedAt, ownerPersonId, ownerTeamId }) => ({
      ...{ id, name, paused: pausedAt !== null, owner: ownerPersonId ?? ownerTeamId ?? "" },
    }))
    .filter((agent) => owns(viewer, agent) || viewer.roles.includes("auditor"));
}

export type Work = RungKey & { agent: KnownAgent };

/** A rung has one earned rule, so that earning it again replaces it. */
export function earnedNameOf({ agent, type, environment }: Work): string {
  const name = `earned/${agent.name}/${type}/${environment}`;
  return ruleName.safeParse(name).data ?? `earned/${agent.name}/${keyOf(name).slice(0, 8)}`;
}

export interface Assessment extends Work, Place {
  now: Date;
  actionType: ActionType;
  past: Past;
  /** The profile and key that the agent had last. */
  caller?: Pin;
  stored?: StoredRung;
  earned?: RuleHead;
  thresholds: Thresholds;
  evidence: Evidence;
  criteria: Criterion[];
  ready: boolean;
}

/** Where each of these stands, and what its past has earned. The caller has checked access. */
export async function assess(work: Work[]): Promise<Assessment[]> {
  const { db } = runtime();
  await updateSummaries(3);
  const now = await databaseTime();
  const keys = work.map(({ agentId, type, environment }) => ({ agentId, type, environment }));
  const [pasts, rulebook, versions, heads, settings] = await Promise.all([
    pastsOf(keys, now),
    currentRulebook(),
    latestVersions(),
    db.rule.findMany(),
    db.rung.findMany({ where: { OR: keys } }),
  ]);
  const lastIds = pasts.map(({ latest }) => latest.find(({ profile }) => profile)?.id);
  const requests = await contentOf(
    "request",
    lastIds.filter((id) => id !== undefined),
  );
  const byId = new Map(heads.map((head) => [head.id, head]));

  async function assessOne(one: Work, index: number): Promise<Assessment> {
    const { agent, agentId, type, environment } = one;
    const past = pasts[index] ?? { from: now, reviewed: [], latest: [], incidents: [] };
    const request = requests.get(lastIds[index] ?? "");
    const caller = request && pinOf(request);
    const actionType = await actionTypeOf({ type, typeId: versions.get(type)?.id ?? null });
    const stored = settings.find(
      (row) => row.agentId === agentId && row.type === type && row.environment === environment,
    );
    const earnedName = earnedNameOf(one);
    const earned = heads.find(({ name }) => name === earnedName);
    const thresholds = thresholdsInput.parse(stored?.thresholds ?? {});
    const evidence = evidenceOf(past, earned?.earnedAt ?? null, thresholds);
    const criteria = criteriaOf({
      ...{ now, evidence, thresholds, described: actionType.version > 0 },
      rollbackTestedAt: stored?.rollbackTestedAt ?? null,
    });
    const place = placeOf(rulebook, { now, agent, actionType }, environment, caller, byId);
    const ready = !place.barrier && criteria.every(({ met }) => met);
    return {
      ...{ ...one, ...place, now, actionType, past, caller, stored, earned },
      ...{ thresholds, evidence, criteria, ready },
    };
  }
  return Promise.all(work.map(assessOne));
}
