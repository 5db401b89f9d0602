import { v7 as uuid } from "uuid";
import { unknownKey } from "@/lib/agents/keys";
import { undescribed, type ActionType } from "@/lib/gate/action-type";
import type { Connector } from "@/lib/gate/connector";
import { create } from "@/lib/gate/create";
import type { Draft } from "@/lib/gate/proposal";
import * as gate from "@/lib/gate/propose";
import { hear, type Case, type Ruling } from "@/lib/gate/ruling";
import { system, type AgentActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Redeemed } from "./action-token";
import type { Viewable } from "./agent-view";
import { publish, readProposal, untilCommitted } from "./change";
import { loadArrival } from "./snapshot";
import { loadTrack } from "./track";

// A draft's keys depend on its type's latest version, which the snapshot of that draft tells.
// So it is drafted under the version seen last, and drafted again if that has changed.
const lastSeen = new Map<string, ActionType>();

/** Has a connector read the facts of a submission. */
type Bind = (connector: Connector, submission: gate.Submission) => Promise<gate.Submission>;

/** Makes a proposal, or returns the one that this submission repeats. */
export function propose(
  agent: AgentActor,
  sent: gate.Submission,
  bind?: Bind,
): Promise<Viewable & Redeemed & { created: boolean }> {
  const given: gate.Submission = { ...sent, keyId: agent.keyId };
  const { type, environment } = given.action;
  let submission = given;
  return untilCommitted(async () => {
    const draft = gate.draftOf(
      uuid(),
      agent.id,
      submission,
      lastSeen.get(type) ?? undescribed(type),
    );
    const arrival = await loadArrival(agent, draft);
    if (!arrival.keyIsLive) throw unknownKey();
    if (arrival.actionType.id !== draft.typeId) {
      lastSeen.set(type, arrival.actionType);
      return undefined;
    }
    const earlierId = gate.earlierIdOf(arrival, submission);
    const earlier = earlierId ? await readProposal(agent, earlierId) : undefined;

    const admission = gate.admit(arrival, draft, submission, earlier);
    if ("joins" in admission) return { ...admission.joins, created: false };
    if ("refusal" in admission) throw new Fault(admission.refusal.code, admission.refusal.message);
    const connector = arrival.rulebook.connectorFor(type, environment);
    if (bind && connector?.id !== submission.connectorId) {
      submission = connector ? await bind(connector, given) : given;
      return undefined;
    }
    const ruling = await rulingOn({ ...arrival, draft: admission.admits, request: submission });
    const creation = ruling && create(arrival, admission.admits, submission, ruling);
    if (!creation || !(await publish(agent, arrival, undefined, creation))) return undefined;
    const { proposal, content } = creation;
    const { agent: standing, actionType } = arrival;
    return { proposal, content, agent: standing, actionType, revision: null, created: true };
  });
}

/** Undefined if some of the past had to be brought up to date first. */
async function rulingOn(c: Case & { draft: Draft }): Promise<Ruling | undefined> {
  const hearing = hear(c);
  if (!("inquiry" in hearing)) return hearing;
  const { overdue, ...track } = await loadTrack(c.draft, hearing.inquiry);
  for (const id of overdue) await readProposal(system, id);
  return overdue.length === 0 ? hearing.conclude(track) : undefined;
}
