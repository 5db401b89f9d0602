import { validate as isUuid } from "uuid";
import { mayRead, type Standing } from "@/lib/gate/authority";
import { catchUp } from "@/lib/gate/catch-up";
import { isAwaited, isGranted, type Proposal } from "@/lib/gate/proposal";
import type { Snapshot, Surroundings } from "@/lib/gate/snapshot";
import { applied, type Change, type Verdict } from "@/lib/gate/verdict";
import { unknownKey } from "@/lib/agents/keys";
import { system, type Actor, type PersonActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";
import { agentView } from "./agent-view";
import { commit } from "./commit";
import { loadSnapshot, type Caller } from "./snapshot";

/** Every lost race means that someone else got through, so only a storm uses these up. */
const mostTries = 100;

export const decidedTopic = (id: string): string => `decided:${id.toLowerCase()}`;
export const inboxTopic = (address: string): string => `inbox:${address}`;

export const notFound = (): Fault =>
  new Fault("not_found", "There is no such proposal, or it is not yours to see. Check the id.");

/**
 * The one way to change a proposal: load a snapshot, ask the gate, commit its answer if the
 * snapshot still holds, and otherwise start again. A refusal is thrown as a fault. A person
 * must be one who may read it, or whom `alsoAdmits` lets in for a change that shows them nothing.
 */
export function changeProposal(
  actor: Actor,
  id: string,
  judge: (snapshot: Snapshot & Caller) => Verdict,
  alsoAdmits?: (person: Standing) => boolean,
): Promise<Snapshot> {
  return untilCommitted(async () => {
    const snapshot = await loadPermitted(actor, id, alsoAdmits);
    const overdue = catchUp(snapshot);
    if (overdue) {
      await publish(system, snapshot, snapshot.proposal, overdue);
      return undefined;
    }
    const { change, refusal } = judge(snapshot);
    if (change && !(await publish(actor, snapshot, snapshot.proposal, change))) return undefined;
    const result = applied(snapshot, change);
    if (!refusal) return result;
    const extra = actor.kind === "agent" ? { proposal: agentView(result) } : {};
    throw new Fault(refusal.code, refusal.message, extra);
  });
}

/** For the gate's steps that only a person can take. */
export function changeAsPerson(
  actor: PersonActor,
  id: string,
  judge: (snapshot: Snapshot, person: Standing) => Verdict,
): Promise<Snapshot> {
  return changeProposal(actor, id, (snapshot) => {
    if (!snapshot.person) throw notFound();
    return judge(snapshot, snapshot.person);
  });
}

/** A proposal as it stands now, deadlines included. */
export function readProposal(actor: Actor, id: string): Promise<Snapshot> {
  return changeProposal(actor, id, () => ({}));
}

export async function untilCommitted<T>(attempt: () => Promise<T | undefined>): Promise<T> {
  for (let tries = 0; tries < mostTries; tries++) {
    const result = await attempt();
    if (result !== undefined) return result;
  }
  throw new Fault("busy", "Too many others are changing this at once. Try again in a moment.");
}

/** Commits a change and lets its consequences follow. False if it lost a race. */
export async function publish(
  actor: Actor,
  surroundings: Surroundings,
  before: Proposal | undefined,
  change: Change,
): Promise<boolean> {
  const neighbours = await commit(actor, surroundings, before, change);
  if (!neighbours) return false;
  const { signals, log } = runtime();
  const { proposal: after } = change;
  if (before && after && isAwaited(before)) signals.send(decidedTopic(before.id));
  if (after?.connectorId && isGranted(after.status)) signals.send("job:dispatch");
  if (!isRoutine(before, change)) {
    for (const address of change.proposal?.audience ?? []) signals.send(inboxTopic(address));
  }
  // Each would catch up when next read. Doing it now empties inboxes and wakes waiting agents.
  for (const id of neighbours) {
    await readProposal(system, id).catch((err: unknown) => log.warn({ err }, "Catch-up failed"));
  }
  return true;
}

/** A call that a rule lets through, and that goes well, is in no inbox. */
function isRoutine(before: Proposal | undefined, { proposal }: Change): boolean {
  if (!proposal?.ruleId) return false;
  return before
    ? before.status === "executing" && proposal.status === "succeeded"
    : proposal.status === "executing";
}

async function loadPermitted(
  actor: Actor,
  id: string,
  alsoAdmits?: (person: Standing) => boolean,
): Promise<Snapshot & Caller> {
  const snapshot = isUuid(id) ? await loadSnapshot(actor, id) : undefined;
  if (!snapshot) throw notFound();
  const { proposal, agent, person, keyIsLive } = snapshot;
  if (actor.kind === "agent") {
    if (!keyIsLive) throw unknownKey();
    if (proposal.agentId !== actor.id) throw notFound();
  } else if (
    actor.kind === "person" &&
    !(person && (mayRead(person, agent, proposal.audience) || alsoAdmits?.(person)))
  ) {
    throw notFound();
  }
  return snapshot;
}
