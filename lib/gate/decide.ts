import type { Mode } from "./action";
import type { Standing } from "./authority";
import { blockMarksOf, type BlockScope } from "./block";
import { changedFields } from "./changed-fields";
import { blockSeconds, holdSeconds, later } from "./clocks";
import { reasons as reasonText, type Feedback, type Reason } from "./content";
import { describeDifferences } from "./differences";
import { discreetDifferences } from "./drift";
import { edited, type Edit } from "./edit";
import { approve, grantSecondsOf, offerLess } from "./grant";
import { heldKeyOf } from "./identity";
import type { JsonObject } from "./json";
import { narrowed, type Narrowing } from "./narrow";
import { offeredScope } from "./offer";
import type { Proof } from "./proof";
import { isGranted, type Assignment } from "./proposal";
import { unmetCondition } from "./requires";
import { reroute } from "./reroute";
import { mayDecide, mayRevoke, requirementsOf } from "./routing";
import { denialAmong } from "./ruling";
import { qualifies, satisfied } from "./seats";
import type { Snapshot } from "./snapshot";
import { stepUp, type Credentials, type SteppedVerdict } from "./step-up";
import { amend, become, refuse, type Change, type Verdict } from "./verdict";

export type Decision = {
  /** The digest on the packet that the person read. */
  digest: string;
  note?: string;
  reasons?: Reason[];
  grantSeconds?: number;
  /** How long the packet was on their screen. */
  readSeconds?: number;
  /** With an approval: they did not need to be asked. */
  needless?: boolean;
} & (
  | { kind: "approve" | "draft_only" | "dry_run" | "request_revision" | "revoke" }
  | ({ kind: "narrow" } & Narrowing)
  | { kind: "edit"; edits: Edit[] }
  | ({ kind: "reroute" } & Omit<Assignment, "outsiders">)
  | { kind: "reject"; block?: BlockScope }
);

/** Every decision passes the same checks of who, when and what, before it has any effect. */
export function decide(
  s: Snapshot,
  person: Standing,
  decision: Decision,
  credentials: Credentials = { hasPasskey: false },
): SteppedVerdict {
  const objection =
    decision.kind === "revoke" ? objectionToRevoke(s, person) : objectionToAnswer(s, person);
  if (objection) return objection;
  if (decision.digest !== s.proposal.digest) {
    const who = s.decidedBy ? `${s.decidedBy} changed it, and this` : "This";
    return refuse(
      "conflict",
      `${who} is not the offer on your screen. Read it again, then decide.`,
    );
  }
  const { change, proof, ...refused } = provenEffectOf(s, person, decision, credentials);
  if (!change) return refused;
  const { kind, digest, note, reasons = [] } = decision;
  const hold = kind !== "approve" &&
    kind !== "reroute" && {
      heldKey: heldKeyOf(s.content.request.action, s.actionType),
      heldUntil: later(s.now, holdSeconds),
    };
  return {
    change: {
      ...change,
      proposal: change.proposal && { ...change.proposal, ...hold },
      data: {
        ...change.data,
        ...{ decision: kind, readSeconds: readSecondsOf(s, decision) },
        ...(reasons.length > 0 && { reasons }),
        ...(kind === "approve" && decision.needless && { needless: true }),
      },
      decision: { kind, reasons },
      content: {
        ...change.content,
        decision: { digest, sentence: s.content.sentence, note, proof },
      },
    },
  };
}

/** Whatever a browser says, nobody has had a proposal for longer than it has existed. */
export function readSecondsOf(
  { now, proposal }: Snapshot,
  { readSeconds = Infinity }: Pick<Decision, "readSeconds">,
): number {
  const age = (now.getTime() - proposal.createdAt.getTime()) / 1000;
  return Math.floor(Math.min(readSeconds, age) * 10) / 10;
}

/** Why the offer cannot be reduced to this mode, if it cannot. */
export function whyNotMode(
  { proposal, content }: Snapshot,
  mode: Exclude<Mode, "live">,
): string | undefined {
  if (proposal.mode !== "live") return "The offer has already been reduced, and never widens.";
  if (mode === "draft" || content.request.modes.includes(mode)) return undefined;
  if (proposal.connectorId) return "Its connector has no dry run. An admin can add one.";
  return "The agent's tool has no dry run. Its developer can add a dryRun handler.";
}

export function whyNotDecide(s: Snapshot, person: Standing): string | undefined {
  if (mayDecide(person, s)) return undefined;
  const requirements = requirementsOf(s);
  if (requirements.some((one) => qualifies(person, one)))
    return "This proposal has been rerouted to someone else.";
  return requirements.some((one) => qualifies(person, { ...one, barred: [] }))
    ? "Its route needs four eyes, so neither the agent's owner nor the person acted for can decide it."
    : "This proposal is not yours to decide. That takes the reviewer role, and being one of those that it is routed to.";
}

function objectionToAnswer(s: Snapshot, person: Standing): Verdict | undefined {
  const why = whyNotDecide(s, person);
  if (why) return refuse("forbidden", why);
  return s.proposal.status === "pending" ? undefined : alreadyOver(s);
}

function objectionToRevoke(s: Snapshot, person: Standing): Verdict | undefined {
  if (!mayRevoke(person, s)) {
    return refuse("forbidden", "Only its reviewers and the agent's owner can revoke this grant.");
  }
  if (s.proposal.redeemedAt) {
    const message =
      "It is too late to revoke: the execution has begun, and Countersign cannot stop or undo it. " +
      `Your attempt is on record. Recovery is up to the agent's owner. ${s.actionType.recovery ?? ""}`;
    // It still ends the grant, so that an unknown outcome is not sent again.
    const proposal = s.proposal.endedAt ? undefined : amend(s, { grantExpiresAt: s.now });
    return { ...refuse("too_late", message), change: { event: "revocation.too_late", proposal } };
  }
  if (s.proposal.status === "pending") {
    return refuse("conflict", "Nothing has been granted yet. Reject the proposal instead.");
  }
  return isGranted(s.proposal.status) ? undefined : alreadyOver(s);
}

function alreadyOver({ proposal, decidedBy, content }: Snapshot): Verdict {
  const status = `status is now “${proposal.status.replaceAll("_", " ")}”`;
  const what = decidedBy
    ? `${decidedBy} decided first, and this proposal's ${status}.`
    : `This proposal's ${status}. ${content.feedback?.message ?? ""}`;
  return refuse("conflict", `${what} Your answer was not recorded.`);
}

/** Saying no, or asking someone else, never takes step-up. Whatever is not listed here does. */
const unproven: Decision["kind"][] = ["reject", "request_revision", "edit", "reroute", "revoke"];

function provenEffectOf(
  s: Snapshot,
  person: Standing,
  decision: Decision,
  credentials: Credentials,
): SteppedVerdict & { proof?: Proof } {
  const verdict = effectOf(s, person, decision);
  const { kind, digest, grantSeconds = grantSecondsOf(s) } = decision;
  const { change } = verdict;
  if (!change || unproven.includes(kind)) return verdict;
  const { id: proposalId, digest: resultingDigest } = change.proposal ?? s.proposal;
  const terms = { personId: person.id, proposalId, digest, resultingDigest, kind, grantSeconds };
  return stepUp(s, change, { purpose: "decide", ...terms }, credentials);
}

function effectOf(s: Snapshot, person: Standing, decision: Decision): Verdict {
  const consent = { ...decision, person };
  switch (decision.kind) {
    case "approve":
      return s.proposal.approvals.includes(person.id) && !satisfied(requirementsOf(s), s.approvers)
        ? refuse(
            "conflict",
            "You have already approved this, and that counts once. It waits for someone else.",
          )
        : { change: approve(s, consent) };
    case "reroute":
      return reroute(s, person, decision);
    case "narrow":
      return ifSound(s, narrowed(s.actionType, offeredScope(s), decision), (params) =>
        offerLess(s, { params }, consent),
      );
    case "draft_only":
    case "dry_run": {
      const mode = decision.kind === "dry_run" ? "dry_run" : "draft";
      const why = whyNotMode(s, mode);
      return why ? refuse("conflict", why) : { change: offerLess(s, { mode }, consent) };
    }
    case "request_revision":
      if (!decision.note && !decision.reasons?.length) {
        return refuse(
          "invalid_input",
          "Give a reason or a note, so the agent knows what to change.",
        );
      }
      return { change: sendBack(s, decision, "Change it as they ask, and make the changed call.") };
    case "edit":
      return ifSound(s, edited(s.actionType, offeredScope(s), decision.edits), (params) => {
        const changes = discreetDifferences(
          s.actionType,
          { params: offeredScope(s).params },
          { params },
        );
        const advice = `They edited it (${describeDifferences(changes)}). Make the call again with exactly those changes.`;
        return sendBack(s, decision, advice, params);
      });
    case "reject": {
      const scope = decision.block ?? s.actionType.block ?? "subject";
      const blockMarks = blockMarksOf(s, scope);
      const feedback = feedbackOf(decision, "rejected", "rejected", "Do not try it again.");
      const change = become(s, "rejected", { blockMarks, blockUntil: later(s.now, blockSeconds) });
      return { change: { ...change, content: { feedback } } };
    }
    case "revoke": {
      const feedback = feedbackOf(decision, "revoked", "revoked", "Ask before proposing it again.");
      return { change: { ...become(s, "revoked"), content: { feedback } } };
    }
  }
}

/** A reviewer's params must fit the type's schema and conditions, and the rules, as the agent's had to. */
function ifSound(
  s: Snapshot,
  reading: { params: JsonObject } | { problem: string },
  goOn: (params: JsonObject) => Change,
): Verdict {
  if ("problem" in reading) return refuse("invalid_input", reading.problem);
  const { params } = reading;
  const scope = { ...offeredScope(s), params };
  const unmet = unmetCondition(s.actionType, scope, offeredScope(s));
  const problem =
    s.actionType.violation(params) ??
    (unmet && `This action requires that ${unmet}.`) ??
    denialAmong(s.rulebook.matches(s, scope))?.message;
  if (problem) return refuse("invalid_input", problem);
  const change = goOn(params);
  const fields = changedFields(s.actionType, offeredScope(s).params, params);
  return { change: { ...change, data: { ...change.data, fields } } };
}

function sendBack(s: Snapshot, decision: Decision, advice: string, params?: JsonObject): Change {
  const code = params ? "edited" : "revision_requested";
  const feedback = { ...feedbackOf(decision, code, "sent back", advice), params };
  return { ...become(s, "revision_requested"), content: { feedback } };
}

function feedbackOf(
  { reasons = [], note }: Decision,
  code: string,
  verb: string,
  advice: string,
): Feedback {
  const message = [
    `A reviewer ${verb} this action, and nothing ran.`,
    ...reasons.filter((reason) => reason !== "other").map((reason) => `${reasonText[reason]}.`),
    ...(note ? [`Their note: ${JSON.stringify(note)}.`] : []),
    advice,
  ].join(" ");
  return { code, reasons, note, message };
}
