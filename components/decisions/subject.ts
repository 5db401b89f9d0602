import type { Target } from "@/lib/gate/action";
import { isGranted } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/proposals/packet";

/** The little of a packet that the decision panels need in the browser. */
export interface Subject extends Pick<Packet, "sentence" | "may" | "identifiers" | "grantSeconds"> {
  id: string;
  digest: string;
  stage: "pending" | "granted" | "executing" | "unknown" | "over";
  type: string;
  environment: string;
  target?: Target;
  notBefore?: string;
  hasFacts: boolean;
  agent: string;
  owner: string;
  blockUntil?: string;
}

export function subjectOf(packet: Packet): Subject {
  const { proposal, request, agent, sentence, may, identifiers, grantSeconds } = packet;
  const { id, digest, status, type, environment, hasFacts } = proposal;
  const open = status === "pending" || status === "executing" || status === "unknown";
  return {
    ...{ id, digest, type, environment, hasFacts, sentence, may, identifiers, grantSeconds },
    stage: open ? status : isGranted(status) ? "granted" : "over",
    target: request.action.target,
    notBefore: request.action.notBefore,
    agent: agent.name,
    owner: agent.owner,
    blockUntil: packet.blocking ? proposal.blockUntil?.toISOString() : undefined,
  };
}
