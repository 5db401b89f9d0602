import { mayDecide, owns, satisfied, type Standing } from "./authority";
import { blockMarksOf, type BlockScope } from "./block";
import { blockSeconds, defaultGrantSeconds, later } from "./clocks";
import { reasons as reasonText, type Feedback, type Reason } from "./content";
import { isGranted } from "./proposal";
import type { Snapshot } from "./snapshot";
import { amend, become, refuse, type Change, type Verdict } from "./verdict";

export type Decision = {
  /** The digest on the packet that the person read. */
  digest: string;
  note?: string;
  reasons?: Reason[];
} & (
  | { kind: "approve"; grantSeconds?: number }
  | { kind: "reject"; block?: BlockScope }
  | { kind: "revoke" }
);

export function decide(s: Snapshot, person: Standing, decision: Decision): Verdict {
  const objection =
    decision.kind === "revoke" ? objectionToRevoke(s, person) : objectionToAnswer(s, person);
  if (objection) return objection;
  if (decision.digest !== s.proposal.digest) {
    return refuse("conflict", "This is not the offer on your screen. Read it again, then decide.");
  }
  const { kind, digest, note, reasons = [] } = decision;
  const change = effectOf(s, person, decision);
  return {
    change: {
      ...change,
      decision: { kind, reasons },
      content: { ...change.content, decision: { digest, sentence: s.content.sentence, note } },
    },
  };
}

export function mayRevoke(s: Snapshot, person: Standing): boolean {
  return mayDecide(person, s.agent) || owns(person, s.agent);
}

function objectionToAnswer(s: Snapshot, person: Standing): Verdict | undefined {
  if (!mayDecide(person, s.agent)) {
    return refuse("forbidden", "This proposal is not yours to decide. Ask the agent's owner.");
  }
  return s.proposal.status === "pending" ? undefined : alreadyOver(s);
}

function objectionToRevoke(s: Snapshot, person: Standing): Verdict | undefined {
  if (!mayRevoke(s, person)) {
    return refuse("forbidden", "Only its reviewers and the agent's owner can revoke this grant.");
  }
  if (s.proposal.redeemedAt) {
    const message =
      "It is too late to revoke: the execution has begun, and Countersign cannot stop or undo it. " +
      "Your attempt is on record. Recovery is up to the agent's owner.";
    return { ...refuse("too_late", message), change: { event: "revocation.too_late" } };
  }
  if (s.proposal.status === "pending") {
    return refuse("conflict", "Nothing has been granted yet. Reject the proposal instead.");
  }
  return isGranted(s.proposal.status) ? undefined : alreadyOver(s);
}

function alreadyOver({ proposal, decidedBy }: Snapshot): Verdict {
  const status = proposal.status.replaceAll("_", " ");
  const what = decidedBy
    ? `${decidedBy} decided first, and this proposal's status is now “${status}”`
    : `This proposal's status is now “${status}”`;
  return refuse("conflict", `${what}. Your answer was not recorded.`);
}

function effectOf(s: Snapshot, person: Standing, decision: Decision): Change {
  switch (decision.kind) {
    case "approve":
      return approve(s, person, decision.grantSeconds ?? defaultGrantSeconds);
    case "reject":
      return {
        ...become(s, "rejected", {
          blockMarks: blockMarksOf(s.proposal.marks, decision.block ?? "subject"),
          blockUntil: later(s.now, blockSeconds),
        }),
        content: { feedback: feedbackOf(decision, "rejected", "Do not try it again.") },
      };
    case "revoke":
      return {
        ...become(s, "revoked"),
        content: { feedback: feedbackOf(decision, "revoked", "Ask before proposing it again.") },
      };
  }
}

function approve(s: Snapshot, person: Standing, grantSeconds: number): Change {
  const approvers = [...s.approvers.filter(({ id }) => id !== person.id), person];
  const approvals = approvers.map(({ id }) => id);
  if (!satisfied(s.agent, approvers)) {
    return { event: "approval.recorded", proposal: amend(s, { approvals }) };
  }
  const notBefore = new Date(s.content.request.action.notBefore ?? 0);
  const grantExpiresAt = later(notBefore > s.now ? notBefore : s.now, grantSeconds);
  return become(s, "approved", { approvals, grantExpiresAt, deadline: grantExpiresAt });
}

function feedbackOf({ reasons = [], note }: Decision, code: string, advice: string): Feedback {
  const message = [
    `A reviewer ${code} this action, and nothing ran.`,
    ...reasons.filter((reason) => reason !== "other").map((reason) => `${reasonText[reason]}.`),
    ...(note ? [`Their note: ${JSON.stringify(note)}.`] : []),
    advice,
  ].join(" ");
  return { code, reasons, note, message };
}
