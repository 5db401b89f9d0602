import { z } from "zod";
import { allOwners, nameAmong } from "@/lib/action-types/owners";
import { actionName } from "@/lib/gate/action";
import { owns } from "@/lib/gate/authority";
import { day, later } from "@/lib/gate/clocks";
import type { Pin } from "@/lib/gate/rule";
import { describeRule } from "@/lib/gate/rule-words";
import { namesOf } from "@/lib/people/names";
import type { Viewer } from "@/lib/people/standing";
import { audited } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { catalogueFor } from "@/lib/rules/catalogue";
import type { RuleInput } from "@/lib/rules/rule-input";
import { agentsSeenBy, assess, earnedNameOf, type Assessment, type Work } from "./assess";
import { boundsOf, type Bounds } from "./bounds";
import { callsOf } from "./calls";
import { driftOf, type Drift } from "./drift";
import type { Evidence } from "./evidence";
import { rowOf, type RungRow } from "./list";
import type { Thresholds } from "./thresholds";

const earnedDays = 90;
const mostCalls = 200;

export const rungInput = z.object({
  agent: z.string(),
  type: z.string().regex(actionName),
  environment: z.string().regex(actionName),
});
export type RungName = z.output<typeof rungInput>;

export async function workNamed(viewer: Viewer, { agent: name, ...rest }: RungName): Promise<Work> {
  const agent = (await agentsSeenBy(viewer)).find((one) => one.name === name);
  if (!agent) throw new Fault("not_found", "There is no such agent, or it is not yours to see.");
  return { type: rest.type, environment: rest.environment, agent, agentId: agent.id };
}

export interface Suggestion extends Pick<Bounds, "free"> {
  draft: RuleInput;
  /** The version of the earned rule that it would replace, or 0. */
  basedOn: number;
  /** The draft in words, and that earlier version. */
  sentence: string;
  replaces?: string;
}

export interface Rung extends RungRow, Pick<Bounds, "unbounded"> {
  agentId: string;
  evidence: Evidence;
  caller?: Pin;
  thresholds: Thresholds;
  drift: Drift[];
  /** How its type says that it is undone. */
  recovery?: string;
  rollback?: { at: string; by: string; note: string };
  suggestion?: Suggestion;
  mayChange: boolean;
}

export async function assessOne(work: Work): Promise<Assessment> {
  const [assessment] = (await assess([work])) as [Assessment]; // There is one for each.
  return assessment;
}

async function suggestionOf(
  viewer: Viewer,
  a: Assessment,
  { free, unbounded: _, ...limits }: Bounds,
): Promise<Suggestion> {
  const draft: RuleInput = {
    name: earnedNameOf(a),
    effect: "allow",
    owner: nameAmong(await allOwners(), a.agent.owner),
    ...{ agent: a.agent.name, type: a.type, environment: a.environment, ...limits, pin: a.caller },
    expires: later(a.now, earnedDays * day)
      .toISOString()
      .slice(0, 10),
    enabled: true,
  };
  const earlier = (await catalogueFor(viewer)).rules.find(({ name }) => name === draft.name);
  return {
    ...{ draft, free, basedOn: a.earned?.version ?? 0 },
    sentence: describeRule(draft, a.actionType),
    replaces: earlier && describeRule(earlier, a.actionType),
  };
}

export async function openRung(viewer: Viewer, name: RungName): Promise<Rung> {
  const a = await assessOne(await workNamed(viewer, name));
  const { agentId, actionType, past, evidence, stored, caller, thresholds } = a;
  const mayChange = owns(viewer, a.agent);
  // The profile, the drift and a suggestion's limits all come from content.
  if (!mayChange && past.latest.length > 0) {
    const { type, environment } = a;
    await audited(viewer, (_, record) => record("rung.opened", { agentId, type, environment }));
  }
  const clean = a.ready ? past.reviewed.filter(({ id }) => evidence.cleanIds.includes(id)) : [];
  const [cleanCalls, latestCalls, names] = await Promise.all([
    callsOf(clean.slice(0, mostCalls), agentId, actionType),
    callsOf(past.latest.slice(0, mostCalls), agentId, actionType),
    namesOf([stored?.rollbackTestedBy ?? null]),
  ]);
  const bounds = boundsOf(cleanCalls, actionType);
  const ready = cleanCalls.length > 0 && bounds.unbounded.length === 0;
  const { rollbackTestedAt: at, rollbackTestedBy: by, rollbackNote: note } = stored ?? {};
  return {
    ...{ ...rowOf(a), agentId, ready, evidence, caller, thresholds, unbounded: bounds.unbounded },
    drift: driftOf(latestCalls, actionType),
    recovery: actionType.recovery,
    rollback: at
      ? { at: at.toISOString(), by: names.get(by ?? "") ?? "", note: note ?? "" }
      : undefined,
    suggestion: ready ? await suggestionOf(viewer, a, bounds) : undefined,
    mayChange,
  };
}
