import { mayReadActionTypes } from "@/lib/action-types/owners";
import type { Proposal } from "@/lib/gate/proposal";
import type { Viewer } from "@/lib/people/standing";
import { openProposal } from "@/lib/proposals/open";
import { rulesBehind, type RulesBehind } from "@/lib/proposals/rows";
import { chainOf, type ChainLink } from "./chain";
import { decisionsOf, type PastDecision } from "./decisions";
import { erasuresOf, type Erasures } from "./erasures";
import { matchOf, type Match } from "./match";
import { keeperOfSecrets, packetOf, type Packet } from "./packet";
import { timelineOf, type Moment } from "./timeline";

/** Who approved what, when, on which facts, and whether what ran matched. It outlasts an erasure. */
export interface ProposalRecord {
  proposal: Proposal;
  agent: string;
  typeVersion: number;
  /** Absent once its content is erased. */
  packet?: Packet;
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
    agent: s.agent.name,
    typeVersion: s.actionType.version,
    erasures: erasuresOf(s, timeline),
    rules: rules.get(proposal.id) ?? {},
    refused: timeline.filter(isRefusedRedemption),
    may: { openRules: mayReadActionTypes(viewer), erase: viewer.roles.includes("admin") },
  };
}

/** A refusal that ends the grant is recorded as that ending, in the executor's name. */
function isRefusedRedemption({ type, decision, by }: Moment): boolean {
  const ends = type === "proposal.stale" || type === "proposal.revoked";
  return type === "redemption.refused" || (ends && by !== undefined && !decision);
}
