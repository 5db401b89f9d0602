import { v7 as uuid } from "uuid";
import { unknownKey } from "@/lib/agents/keys";
import * as gate from "@/lib/gate/propose";
import type { AgentActor } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import type { Viewable } from "./agent-view";
import { publish, readProposal, untilCommitted } from "./change";
import { loadArrival } from "./snapshot";

/** Makes a proposal, or returns the one that this submission repeats. */
export function propose(
  agent: AgentActor,
  submission: gate.Submission,
): Promise<Viewable & { created: boolean }> {
  const draft = gate.draftOf(uuid(), agent.id, submission);
  return untilCommitted(async () => {
    const arrival = await loadArrival(agent, draft);
    if (!arrival.keyIsLive) throw unknownKey();
    const earlierId = gate.earlierIdOf(arrival, submission);
    const earlier = earlierId ? await readProposal(agent, earlierId) : undefined;

    const admission = gate.propose(arrival, draft, submission, earlier);
    if ("joins" in admission) return { ...admission.joins, created: false };
    if ("refusal" in admission) throw new Fault(admission.refusal.code, admission.refusal.message);
    if (!(await publish(agent, arrival, undefined, admission.creates))) return undefined;
    const { proposal, content } = admission.creates;
    return { proposal, content, revision: null, created: true };
  });
}
