import { randomUUID } from "node:crypto";
import { callFor, requestScopeOf, type Connector } from "@/lib/gate/connector";
import { withoutEchoes } from "@/lib/gate/echoes";
import { report, type Report } from "@/lib/gate/execution";
import { offeredAction, scopesOf } from "@/lib/gate/offer";
import { redeem, whyNotYet } from "@/lib/gate/redeem";
import type { Snapshot } from "@/lib/gate/snapshot";
import { system } from "@/lib/platform/audit";
import { Fault } from "@/lib/platform/fault";
import { changeProposal } from "@/lib/proposals/change";
import { prepare, timeoutOf } from "./exchange";
import { readFacts } from "./facts";
import { reportOf } from "./outcome";

/** Long enough to record the outcome after the longest wait for it. */
export const leaseOf = (connector: Connector): number => timeoutOf(connector) + 5;

/** The agent reads the result, and has never seen the facts that a connector read. */
export async function record(
  { proposal }: Snapshot,
  outcome: Report,
  how?: "looked_up",
): Promise<void> {
  await changeProposal(system, proposal.id, (s) => {
    const read = scopesOf(s).map(({ facts }) => ({ facts }));
    return report(s, withoutEchoes(s.actionType, read, outcome), "connector", how);
  });
}

/** Reads the facts again, redeems, which commits the intent, and only then sends. */
export async function execute(s: Snapshot, connector: Connector): Promise<void> {
  const obstacle = whyNotYet(s);
  if (obstacle) throw new Fault(obstacle.code, obstacle.message);
  const { id, mode } = s.proposal;
  const action = offeredAction(s);
  const facts = await readFacts(connector, action);
  const call = callFor(connector, mode);
  const send = call && (await prepare(connector, call, requestScopeOf(s)));
  const redemption = {
    action,
    facts,
    mode,
    profile: s.content.request.profile,
    attempt: randomUUID(),
    leaseSeconds: leaseOf(connector),
  };
  await changeProposal(system, id, (now) => redeem(now, redemption, "connector"));
  // With no request for a draft, nothing is sent and the grant is closed.
  await record(s, send ? reportOf(connector, await send()) : { status: "succeeded" });
}
