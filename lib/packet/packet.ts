import { mayEdit, mayReadActionTypes } from "@/lib/action-types/owners";
import { definitionOf, latestVersion } from "@/lib/action-types/versions";
import { without, type Definition } from "@/lib/gate/action-type";
import { onlyAudits } from "@/lib/gate/auditor";
import { owns } from "@/lib/gate/authority";
import { isBlocking } from "@/lib/gate/block";
import type { Content, Outcome, Request } from "@/lib/gate/content";
import { whyNotMode } from "@/lib/gate/decide";
import { withoutEchoes } from "@/lib/gate/echoes";
import { grantSecondsOf } from "@/lib/gate/grant";
import { identifiersOf } from "@/lib/gate/identifiers";
import { offeredAction, offeredScope, scopesOf } from "@/lib/gate/offer";
import type { Proposal } from "@/lib/gate/proposal";
import { mayDecide, mayRevoke } from "@/lib/gate/routing";
import { scopeOf } from "@/lib/gate/scope";
import { secretsAdded, withSecretsOf } from "@/lib/gate/secrets";
import type { Snapshot } from "@/lib/gate/snapshot";
import { namesOf } from "@/lib/people/names";
import type { Viewer } from "@/lib/people/standing";
import { openProposal } from "@/lib/proposals/open";
import { findRows, type Row } from "@/lib/proposals/rows";
import { claimsOf, withoutRestricted, type ShownClaims } from "./claims";
import { decidersOf, type Deciders } from "./deciders";
import { erasuresOf, type Erasures } from "./erasures";
import { groundsOf, type Grounds } from "./grounds";
import { freshness, precedentsOf, type Freshness, type Precedents } from "./precedents";
import { changesBetween, revisionOf, type Changed, type Revision } from "./revision";
import {
  connectionOf,
  holdupOf,
  sendsOf,
  type Connection,
  type Holdup,
  type Sends,
} from "./sending";
import { buildSheet, type Sheet } from "./sheet";
import { timelineOf, type Moment } from "./timeline";

export const mostInRun = 20;

/** Everything on the page that a reviewer decides on. It holds nothing secret or restricted. */
export interface Packet extends Pick<Request, "profile" | "run" | "modes"> {
  proposal: Proposal;
  /** The offer: what would run, or did. */
  sheet: Sheet;
  typeVersion: number;
  /** Whether the type has been described since. */
  typeOutdated: boolean;
  agent: { name: string; owner: string; paused: boolean };
  claims: ShownClaims;
  erasures: Erasures;
  grounds: Grounds;
  deciders: Deciders;
  /** What the agent was told, if the proposal ended or was granted as less. */
  feedback?: { code: string; message: string };
  /** How the offer is less than the request, or what a reviewer's edit asks for. */
  reviewerChanges: Changed[];
  /** What differed at redemption, within what the type allows. */
  drifted: Changed[];
  revision?: Revision;
  outcome?: Outcome;
  contradiction?: Content["contradiction"];
  connection?: Connection;
  sends?: Sends;
  holdup?: Holdup;
  timeline: Moment[];
  precedents: Precedents;
  linked: { revises?: Row; revisedBy?: Row; after?: Row; run: Row[] };
  /** The params that a rejection would block, where there is no target. */
  identifiers: string[];
  blocking: boolean;
  grantSeconds: number;
  may: Record<
    | "decide"
    | "revoke"
    | "reconcile"
    | "report"
    | "spotCheck"
    | "describe"
    | "openRules"
    | "makeRule",
    boolean
  >;
  whyNot: { draft?: string; dryRun?: string };
  freshness: Freshness;
}

/** A field that has become secret since a proposal was made is secret in that proposal too. */
export async function keeperOfSecrets({
  actionType,
}: Snapshot): Promise<Definition & { latest: number }> {
  const latest = await latestVersion(actionType.type);
  return {
    ...withSecretsOf(actionType, latest ? [definitionOf(latest)] : []),
    latest: latest?.version ?? 0,
  };
}

export async function loadPacket(viewer: Viewer, id: string): Promise<Packet | undefined> {
  return packetOf(viewer, await openProposal(viewer, id));
}

/** An erased proposal has no packet, so that nothing draws the stand-in for its action. */
export async function packetOf(viewer: Viewer, s: Snapshot): Promise<Packet | undefined> {
  if (s.erased) return undefined;
  const { proposal, content, agent, actionType } = s;
  const { request, feedback, executed, outcome, contradiction } = content;
  const type = await keeperOfSecrets(s);
  const [claims, names, timeline, precedents, linked, revision, grounds, deciders] =
    await Promise.all([
      claimsOf(proposal.id),
      namesOf([agent.owner]),
      timelineOf(s),
      precedentsOf(viewer, proposal),
      linkedTo(viewer, s),
      revisionOf(viewer, s, [type]),
      groundsOf(viewer, s, type),
      decidersOf(viewer, s, type),
    ]);
  const [connection, sends, holdup] = await Promise.all([
    connectionOf(s, type),
    sendsOf(proposal),
    holdupOf(proposal),
  ]);
  const visible = withoutRestricted(claims);
  const offer = offeredScope(s);
  const asked = feedback?.params ? { ...offer, params: feedback.params } : offer;
  return {
    proposal,
    sheet: buildSheet(
      type,
      { action: offeredAction(s), facts: request.facts },
      { familiar: viewer.email, links: visible.evidence?.map(({ url }) => url) },
    ),
    typeVersion: actionType.version,
    typeOutdated: type.latest > actionType.version,
    profile: request.profile,
    run: request.run,
    modes: request.modes,
    agent: { ...agent, owner: names.get(agent.owner) ?? "" },
    claims: visible,
    erasures: erasuresOf(s, timeline, ["state"]),
    feedback: feedbackOf(s, type),
    reviewerChanges: changesBetween(type, scopeOf(request), asked),
    drifted: executed ? changesBetween(type, offer, scopeOf(executed)) : [],
    outcome: outcome && withoutEchoes(type, scopesOf(s), outcome),
    contradiction: contradiction && withoutEchoes(type, scopesOf(s), contradiction),
    ...{ connection, sends, holdup },
    ...{ revision, timeline, precedents, linked, grounds, deciders },
    identifiers: [
      ...new Set(
        identifiersOf(without(actionType, request.action, "label"), actionType).map(
          ([path]) => path,
        ),
      ),
    ],
    blocking: isBlocking(s),
    grantSeconds: grantSecondsOf(s),
    may: {
      decide: mayDecide(viewer, s),
      revoke: mayRevoke(viewer, s),
      reconcile: owns(viewer, agent),
      report: !onlyAudits(viewer, s),
      spotCheck: proposal.spotCheck === "queued" && !onlyAudits(viewer, s),
      describe: owns(viewer, agent) || viewer.roles.includes("admin"),
      openRules: mayReadActionTypes(viewer),
      makeRule: mayEdit(viewer, agent.owner),
    },
    whyNot: { draft: whyNotMode(s, "draft"), dryRun: whyNotMode(s, "dry_run") },
    freshness: freshness(proposal.version, precedents, s.revision?.id, holdup),
  };
}

/** What the agent was told of changed facts quotes them, masking only what was secret then. */
function feedbackOf({ content, actionType }: Snapshot, type: Definition): Packet["feedback"] {
  if (!content.feedback) return undefined;
  const { code, message } = content.feedback;
  return code === "facts_changed" && secretsAdded(actionType, type)
    ? { code, message: "The facts changed after this was proposed, so nothing ran." }
    : { code, message };
}

async function linkedTo(
  viewer: Viewer,
  { proposal, revision }: Snapshot,
): Promise<Packet["linked"]> {
  const { id, runKey, revisesId, afterId } = proposal;
  const ids = [revisesId, revision?.id, afterId];
  const linkedIds = ids.filter((one) => one != null);
  const [rows, run] = await Promise.all([
    linkedIds.length > 0 ? findRows(viewer, { where: { id: { in: linkedIds } } }) : [],
    runKey
      ? findRows(viewer, {
          where: { runKey, id: { notIn: [id, ...linkedIds] } },
          orderBy: { id: "desc" },
          take: mostInRun,
        })
      : [],
  ]);
  const [revises, revisedBy, after] = ids.map((one) => rows.find((row) => row.id === one));
  return { revises, revisedBy, after, run: run.toReversed() };
}
