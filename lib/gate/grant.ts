import type { Mode } from "./action";
import { approvedValuesOf } from "./approved-values";
import type { Standing } from "./authority";
import { defaultGrantSeconds, later, secondsIn } from "./clocks";
import type { Feedback } from "./content";
import { describeDifferences } from "./differences";
import { discreetDifferences } from "./drift";
import { digestOf } from "./identity";
import type { JsonObject } from "./json";
import { offeredAction, offeredScope } from "./offer";
import type { Proposal, Status } from "./proposal";
import { requirementsOf, routingOf, withApprovers } from "./routing";
import type { Allowance } from "./ruling";
import { scopeOf } from "./scope";
import { satisfied } from "./seats";
import { sentenceOf } from "./sentence";
import type { Snapshot } from "./snapshot";
import { amend, become, type Change } from "./verdict";

export interface Consent {
  person: Standing;
  grantSeconds?: number;
  note?: string;
}

export function grantSecondsOf({ actionType }: Pick<Snapshot, "actionType">): number {
  return secondsIn(actionType.grantFor) ?? defaultGrantSeconds;
}

/** Counts one person's approval of the offer, and grants it if that is enough. */
export function approve(s: Snapshot, { person, grantSeconds, note }: Consent): Change {
  const approvers = withApprovers(s, [person]);
  const approvals = approvers.map(({ id }) => id);
  const chosen = Math.min(grantSeconds ?? grantSecondsOf(s), s.proposal.grantSeconds ?? Infinity);
  if (!satisfied(requirementsOf(s), approvers)) {
    const routing = routingOf({ ...s, approvers });
    return {
      event: "approval.recorded",
      proposal: amend(s, { ...routing, approvals, grantSeconds: chosen }),
    };
  }
  const values =
    s.proposal.mode === "live"
      ? approvedValuesOf(s.proposal.agentId, s.actionType, offeredScope(s))
      : [];
  return {
    ...grant(s, { approvals }, { by: "A reviewer", grantSeconds: chosen, note }),
    approvedValues: values,
  };
}

/** Grants what a rule allows, in the rule's mode. */
export function allow(s: Snapshot, { rule, share, budgets }: Allowance): Change {
  const { mode = "live" } = rule;
  const digest =
    mode === "live"
      ? s.proposal.digest
      : digestOf(s.proposal.agentId, s.actionType, { ...s.content.request, mode });
  const proposal = { ...s.proposal, mode, digest };
  const use = { ruleId: rule.id, ruleVersion: rule.version, share };
  return { ...grant({ ...s, proposal }, use, { by: `The rule ${rule.name}` }), budgets };
}

interface Terms extends Omit<Consent, "person"> {
  by: string;
}

function grant(s: Snapshot, basis: Partial<Proposal>, terms: Terms): Change {
  const notBefore = new Date(s.content.request.action.notBefore ?? 0);
  const start = notBefore > s.now ? notBefore : s.now;
  const grantExpiresAt = later(start, terms.grantSeconds ?? grantSecondsOf(s));
  const status = statusOfOffer(s.proposal);
  return {
    ...become(s, status, { ...basis, grantExpiresAt, deadline: grantExpiresAt }),
    content: { feedback: status === "approved" ? undefined : whatIsLess(s, status, terms) },
  };
}

/** Replaces the offer with a lesser one, clears earlier approvals, and counts as its author's. */
export function offerLess(
  s: Snapshot,
  less: { params: JsonObject } | { mode: Mode },
  consent: Consent,
): Change {
  const { facts } = s.content.request;
  const offer = "params" in less ? less : s.content.offer;
  const mode = "mode" in less ? less.mode : s.proposal.mode;
  const content = { ...s.content, offer };
  const action = offeredAction({ content });
  const digest = digestOf(s.proposal.agentId, s.actionType, { action, facts, mode });
  const proposal = {
    ...s.proposal,
    mode,
    digest,
    narrowed: offer !== undefined,
    grantSeconds: null,
  };
  const change = approve({ ...s, proposal, content, approvers: [] }, consent);
  if ("mode" in less) return change;
  const sentence = sentenceOf(s.actionType, scopeOf({ action, facts }));
  return { ...change, content: { ...change.content, offer, sentence } };
}

function statusOfOffer({ mode, narrowed }: Proposal): Status {
  if (mode === "live") return narrowed ? "narrowed" : "approved";
  return mode === "draft" ? "draft_only" : "dry_run_only";
}

/** Tells the agent how the grant differs from what it asked for. */
function whatIsLess(s: Snapshot, code: Status, { by, note }: Terms): Feedback {
  const changes = discreetDifferences(s.actionType, s.content.request.action, offeredAction(s));
  const message = [
    changes.length > 0 &&
      `${by} narrowed this action (${describeDifferences(changes)}). Only the narrowed action is granted. Do not propose the rest again.`,
    s.proposal.mode === "draft" &&
      `${by} accepted the content but not its delivery. Only a draft may be saved, and the action itself is not done.`,
    s.proposal.mode === "dry_run" &&
      `${by} allowed only a dry run, so the action itself is not done. To go live, make the same call again, which asks a person.`,
    note && `Their note: ${JSON.stringify(note)}.`,
  ];
  return { code, reasons: [], note, message: message.filter(Boolean).join(" ") };
}
