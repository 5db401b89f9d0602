import { mayReadActionTypes } from "@/lib/action-types/owners";
import { onlyAudits } from "@/lib/gate/auditor";
import { isBlocking } from "@/lib/gate/block";
import type { Proposal } from "@/lib/gate/proposal";
import { mayRevoke } from "@/lib/gate/routing";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { Viewer } from "@/lib/people/standing";
import { openProposal } from "@/lib/proposals/open";
import { rulesBehind, type RulesBehind } from "@/lib/proposals/rows";
import { chainOf, type ChainLink } from "./chain";
import { decisionsOf, type PastDecision } from "./decisions";
import { erasuresOf, type Erasures } from "./erasures";
import { groundsOf, type Grounds } from "./grounds";
import { matchOf, type Match } from "./match";
import { keeperOfSecrets, packetOf, type Packet } from "./packet";
import { timelineOf, type Moment } from "./timeline";

/** What can still be done about a proposal whose content is erased. */
export interface FollowUp extends Pick<Proposal, "id" | "incident"> {
  agent: string;
  grounds: Grounds;
  blockUntil?: string;
  may: Record<"lift" | "incident" | "recovery", boolean>;
}

/** Who approved what, when, on which facts, and whether what ran matched. It outlasts an erasure. */
export interface ProposalRecord {
  proposal: Proposal;
  agent: string;
  typeVersion: number;
  /** Absent once its content is erased. */
  packet?: Packet;
  /** Present instead. */
  followUp?: FollowUp;
  erasures: Erasures;
  rules: RulesBehind;
  decisions: PastDecision[];
  match: Match;
  refused: Moment[];
  chain: ChainLink[];
  timeline: Moment[];
  may: Record<"openRules" | "erase", boolean>;
}

export async function loadRecord(viewer: Viewer, id: string): Promise<ProposalRecord> {
  const s = await openProposal(viewer, id);
  const { proposal } = s;
  const [packet, type] = await Promise.all([packetOf(viewer, s), keeperOfSecrets(s)]);
  const timeline = packet?.timeline ?? (await timelineOf(s));
  const [decisions, match, chain, rules] = await Promise.all([
    decisionsOf(s, type, timeline),
    matchOf(s, type, timeline),
    chainOf(viewer, proposal.id),
    rulesBehind([proposal]),
  ]);
  return {
    ...{ proposal, packet, decisions, match, chain, timeline },
    followUp: packet ? undefined : await followUpOf(viewer, s),
    agent: s.agent.name,
    typeVersion: s.actionType.version,
    erasures: erasuresOf(s, timeline),
    rules: rules.get(proposal.id) ?? {},
    refused: timeline.filter(isRefusedRedemption),
    may: { openRules: mayReadActionTypes(viewer), erase: viewer.roles.includes("admin") },
  };
}

async function followUpOf(viewer: Viewer, s: Snapshot): Promise<FollowUp> {
  const { id, incident, redeemedAt, blockUntil } = s.proposal;
  const reports = !onlyAudits(viewer, s);
  return {
    ...{ id, incident, agent: s.agent.name, grounds: await groundsOf(viewer, s, s.actionType) },
    blockUntil: isBlocking(s) ? blockUntil?.toISOString() : undefined,
    may: {
      lift: isBlocking(s) && mayRevoke(viewer, s),
      incident: reports && redeemedAt !== null,
      recovery: reports && incident !== null,
    },
  };
}

/** A refusal that ends the grant is recorded as that ending, in the executor's name. */
function isRefusedRedemption({ type, decision, by }: Moment): boolean {
  const ends = type === "proposal.stale" || type === "proposal.revoked";
  return type === "redemption.refused" || (ends && by !== undefined && !decision);
}
