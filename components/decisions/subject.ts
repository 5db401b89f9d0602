import type { Mode } from "@/lib/gate/action";
import type { Severity } from "@/lib/gate/incident-words";
import { isGranted } from "@/lib/gate/proposal";
import type { Packet } from "@/lib/packet/packet";

/** The part of a packet that the decision panels need in the browser. */
export interface Subject extends Pick<
  Packet,
  | "sheet"
  | "may"
  | "whyNot"
  | "identifiers"
  | "grantSeconds"
  | "grounds"
  | "deciders"
  | "connection"
  | "sends"
> {
  id: string;
  digest: string;
  stage: "pending" | "granted" | "executing" | "unknown" | "done" | "over";
  mode: Mode;
  narrowed: boolean;
  /** The shortest life that an approver has so far given the grant. */
  shortestGrant: number | null;
  redeemed: boolean;
  incident: Severity | null;
  agent: string;
  owner: string;
  hasDraftHandler: boolean;
  /** An execution with the same effect has an unknown outcome. */
  blocked: boolean;
  blockUntil?: string;
}

export function subjectOf(packet: Packet): Subject {
  const { proposal, sheet, agent, may, whyNot, identifiers, grantSeconds, grounds } = packet;
  const { id, digest, status, mode, narrowed, incident } = proposal;
  const open = status === "pending" || status === "executing" || status === "unknown";
  const done = mode === "live" && (status === "succeeded" || status === "partial");
  return {
    ...{ id, digest, sheet, may, whyNot, identifiers, grantSeconds, grounds, incident },
    ...{ connection: packet.connection, sends: packet.sends },
    ...{ mode, narrowed, deciders: packet.deciders, shortestGrant: proposal.grantSeconds },
    stage: open ? status : isGranted(status) ? "granted" : done ? "done" : "over",
    redeemed: proposal.redeemedAt !== null,
    agent: agent.name,
    owner: agent.owner,
    hasDraftHandler: packet.modes.includes("draft"),
    blocked: packet.precedents.unresolved !== undefined,
    blockUntil: packet.blocking ? proposal.blockUntil?.toISOString() : undefined,
  };
}
