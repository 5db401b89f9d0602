import type { Mode } from "@/lib/gate/action";
import type { Definition } from "@/lib/gate/action-type";
import type { Content } from "@/lib/gate/content";
import { digestOf } from "@/lib/gate/identity";
import { offeredAction, offeredScope } from "@/lib/gate/offer";
import { verifyDecisionProof } from "@/lib/gate/proof";
import { sentenceOf } from "@/lib/gate/sentence";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { DecisionKind } from "@/lib/gate/verdict";
import { runtime } from "@/lib/platform/runtime";
import { changesBetween, type Changed } from "./revision";
import { buildSheet, type Sheet } from "./sheet";
import type { Moment } from "./timeline";

/** The packet as it stood when one person decided. */
export interface Seen {
  sentence: string;
  /** The stored sentence named a field that has become secret, so this one is written anew. */
  masked: boolean;
  digest: string;
  /** Whether the offer, as it is rebuilt here, gives that digest. */
  intact: boolean;
  mode: Mode;
  sheet: Sheet;
  /** What they narrowed or edited. */
  changes: Changed[];
  /** Where they used a passkey: whether it signed this decision. */
  signed?: boolean;
}

export interface PastDecision extends Moment {
  decision: DecisionKind;
  /** From the making of the offer that they answered: the proposal, or its last reduction. */
  took: { seconds: number; since: "proposal" | "reduction" };
  /** It was an approval, and a later reduction of the offer cleared it. */
  cleared: boolean;
  /** Absent once erased. */
  seen?: Seen;
}

const reducesMode = (kind: string): boolean => kind === "dry_run" || kind === "draft_only";
const reduces = (kind: string): boolean => kind === "narrow" || reducesMode(kind);

/** Every decision, oldest first. `type` keeps today's secrets. The caller has checked access. */
export async function decisionsOf(
  s: Snapshot,
  type: Definition,
  timeline: Moment[],
): Promise<PastDecision[]> {
  const { proposal, actionType } = s;
  const { request, feedback } = s.content;
  const { db } = runtime();
  const [where, orderBy] = [{ proposalId: proposal.id }, { version: "asc" } as const];
  const [decisions, contents] = await Promise.all([
    db.decision.findMany({ where: { ...where, version: { lte: proposal.version } }, orderBy }),
    db.content.findMany({ where: { ...where, name: { in: ["offer", "decision"] } }, orderBy }),
  ]);

  function offerAt(version: number): Parameters<typeof offeredScope>[0] {
    const found = contents.findLast((one) => one.name === "offer" && one.version <= version);
    return { content: { request, offer: found && (JSON.parse(found.body) as Content["offer"]) } };
  }

  async function seenAt(decision: (typeof decisions)[number]): Promise<Seen | undefined> {
    const { version, kind, contentHash } = decision;
    const body = contents.find(({ hash }) => hash === contentHash)?.body;
    if (s.erased || body === undefined) return undefined;
    const stored = JSON.parse(body) as Content["decision"];
    const reducedSince = decisions.some((one) => one.version >= version && reducesMode(one.kind));
    const mode = reducedSince ? "live" : proposal.mode;
    const [before, after] = [offerAt(version - 1), offeredScope(offerAt(version))];
    const [offer, scope] = [{ ...request, action: offeredAction(before) }, offeredScope(before)];
    const masked = sentenceOf(type, scope) !== sentenceOf(actionType, scope);
    const params = (kind === "edit" ? feedback?.params : undefined) ?? after.params;
    return {
      ...{ masked, mode, digest: stored.digest },
      sentence: masked ? sentenceOf(type, scope) : stored.sentence,
      intact: digestOf(proposal.agentId, actionType, { ...offer, mode }) === stored.digest,
      sheet: buildSheet(type, offer),
      changes: changesBetween(type, scope, { ...after, params }),
      signed:
        stored.proof?.kind === "passkey" ? await verifyDecisionProof(decision, stored) : undefined,
    };
  }

  const past: PastDecision[] = [];
  for (const [index, decision] of decisions.entries()) {
    const { version, kind, at, personId } = decision;
    const moment = timeline.find((one) => one.version === version);
    if (!moment?.decision) continue;
    const reduction = decisions.slice(0, index).findLast((one) => reduces(one.kind));
    const approves = kind === "approve" || reduces(kind);
    const cleared = approves && decisions.slice(index + 1).some((one) => reduces(one.kind));
    // The proposal keeps how its approvers proved themselves, even after an erasure.
    const kept = s.erased && approves && !cleared ? proposal.proofs[personId] : undefined;
    past.push({
      ...{ ...moment, decision: moment.decision, cleared },
      proof: kept ? (kept === "sign_in" ? kept : "passkey") : moment.proof,
      took: {
        seconds: (at.getTime() - (reduction?.at ?? proposal.createdAt).getTime()) / 1000,
        since: reduction ? "reduction" : "proposal",
      },
      seen: await seenAt(decision),
    });
  }
  return past;
}
