import type { Action, Facts, Mode } from "./action";
import { fieldsOf } from "./action-type";
import { unauthorised } from "./catch-up";
import { later } from "./clocks";
import { describeDifferences, differences, listed } from "./differences";
import { drift } from "./drift";
import { notItsExecutor, type Executor } from "./execution";
import type { JsonObject } from "./json";
import { keyOf } from "./key";
import { offeredAction, offeredScope } from "./offer";
import { valueAt, withValueAt } from "./path";
import { isGranted, isOpen } from "./proposal";

import { overruling } from "./overrule";
import { unmetCondition } from "./requires";
import { scopeOf } from "./scope";
import type { Snapshot } from "./snapshot";
import { applied, become, end, paused, type Change, type Refusal, type Verdict } from "./verdict";

export interface Redemption {
  attempt: string;
  action: Action;
  facts: Facts;
  profile?: JsonObject;
  mode: Mode;
  leaseSeconds: number;
  /** It was sent before the decision, so it could not know of a lesser grant or a refusal. */
  waited?: boolean;
}

/** A refusal that may also end the grant for good. */
type Obstacle = Refusal & { ends?: "stale" | Change };

export function redeem(s: Snapshot, request: Redemption, by: Executor = "agent"): Verdict {
  const attemptKey = keyOf(request.attempt);
  const repeated = s.proposal.status === "executing" && s.proposal.attemptKey === attemptKey;
  const obstacle = repeated ? mismatch(s, request) : obstacleToRedeem(s, request, by);
  if (obstacle) return refused(s, obstacle, request);
  if (repeated) return {};
  const change = become(s, "executing", {
    attemptKey,
    turn: (s.lastTurn?.turn ?? 0) + 1,
    redeemedAt: s.now,
    leaseSeconds: request.leaseSeconds,
    deadline: later(s.now, request.leaseSeconds),
  });
  const asApproved = differences(offeredScope(s), scopeOf(request)).length === 0;
  const executed = asApproved ? undefined : { action: request.action, facts: request.facts };
  return { change: { ...change, content: { executed } } };
}

/** The first reason why this grant cannot be used now. `catchUp` has checked time, authority and rules. */
function obstacleToRedeem(s: Snapshot, request: Redemption, by: Executor): Obstacle | undefined {
  return (
    unusedGrant(s) ??
    itsToRedeem(s, by) ??
    mismatch(s, request) ??
    // Before the facts: while another execution is open, they may be halfway through changing.
    whyNotYet(s) ??
    sameProfile(s, request) ??
    sameFacts(s, request) ??
    stillRequired(s, request) ??
    stillPermitted(s, request)
  );
}

export function whyNotYet(s: Snapshot): Refusal | undefined {
  return paused(s) ?? itsTime(s) ?? effectIsFree(s);
}

function itsToRedeem(s: Snapshot, by: Executor): Refusal | undefined {
  const refusal = notItsExecutor(s, by)?.refusal;
  return refusal && { ...refusal, code: "not_granted" };
}

function refused(s: Snapshot, { code, message, ends }: Obstacle, { waited }: Redemption): Verdict {
  const refusal = { code, message };
  if (ends) return { refusal, change: ends === "stale" ? end(s, ends, code, message) : ends };
  // Asking while the review goes on is how an agent waits, and no news to an auditor.
  const { status, redeemedAt } = s.proposal;
  if (status === "pending" || (waited && status !== "approved" && !redeemedAt)) return { refusal };
  return { refusal, change: { event: "redemption.refused", data: { code } } };
}

function unusedGrant({ proposal: { status, redeemedAt }, content }: Snapshot): Refusal | undefined {
  if (isGranted(status)) return undefined;
  if (redeemedAt) {
    return {
      code: "already_redeemed",
      message: `This grant has been used, and its execution's status is ${status}. Do not run the action again.`,
    };
  }
  const code =
    status === "expired" || status === "revoked" || status === "stale" ? status : "not_granted";
  const cause = (["authority_lost", "denied_by_rule"] as const).find(
    (one) => one === content.feedback?.code,
  );
  const waiting = "Nobody has decided yet. Wait for the decision, then redeem.";
  return { code: cause ?? code, message: content.feedback?.message ?? waiting };
}

function mismatch(s: Snapshot, request: Redemption): Refusal | undefined {
  const { proposal, actionType } = s;
  const changed = drift(actionType, offeredAction(s), request.action, scopeOf(request));
  if (changed.length > 0) {
    return {
      code: "action_mismatch",
      message: `This is not the granted action (${describeDifferences(changed)}). Redeem the action in \`grant\`, or propose the new one.`,
    };
  }
  if (request.mode === proposal.mode) return undefined;
  return {
    code: "wrong_mode",
    message: `The grant is for mode ${proposal.mode}, not ${request.mode}. Redeem it in that mode, or propose again.`,
  };
}

function itsTime({ content, now, after }: Snapshot): Refusal | undefined {
  const { notBefore } = content.request.action;
  if (notBefore && now < new Date(notBefore)) {
    return { code: "too_early", message: `This may not run before ${notBefore}. Redeem it then.` };
  }
  if (!after || after.status === "succeeded") return undefined;
  return {
    code: "too_early",
    message: "The proposal named in `after` has not succeeded yet. Redeem this one when it has.",
  };
}

function effectIsFree({ lastTurn }: Snapshot): Refusal | undefined {
  if (!lastTurn || !(isOpen(lastTurn.status) || lastTurn.firstUnknown)) return undefined;
  if (lastTurn.status === "executing" && !lastTurn.lapsed) {
    return {
      code: "effect_in_progress",
      message: "Another execution with the same effect is running. Redeem again when it has ended.",
    };
  }
  return {
    code: "outcome_unresolved",
    message:
      "Nobody knows whether an earlier execution with the same effect happened. Redeem again once its agent's owner has reconciled it.",
  };
}

function sameProfile({ content }: Snapshot, { profile }: Redemption): Obstacle | undefined {
  const changed = differences(content.request.profile ?? {}, profile ?? {});
  if (changed.length === 0) return undefined;
  if (!profile) {
    return {
      code: "facts_missing",
      message: "The proposal had a `profile` and this redemption has none. Send the current one.",
    };
  }
  return {
    code: "stale",
    ends: "stale",
    message: `The agent's profile changed after approval (${describeDifferences(changed)}), so nothing ran. Propose the action again.`,
  };
}

function sameFacts({ content, actionType }: Snapshot, request: Redemption): Obstacle | undefined {
  const { action, facts } = content.request;
  const checkedAgain = fieldsOf(actionType, ({ change }) => change === "recheck").map(([path]) =>
    path.split("."),
  );
  const missing = [...Object.keys(facts).map((key) => ["facts", key]), ...checkedAgain].filter(
    (path) =>
      valueAt({ facts }, path) !== undefined &&
      valueAt(request, path) === undefined &&
      actionType.fields?.[path.join(".")]?.change !== "label",
  );
  const readAgain = Object.entries(facts).filter(([key]) => Object.hasOwn(request.facts, key));
  const verified = missing.reduce((rest, path) => withValueAt(rest, path, undefined), {
    facts: Object.fromEntries(readAgain),
  });
  const changed = drift(actionType, verified, { facts: request.facts }, scopeOf(request));
  if (changed.length > 0) {
    const subject = action.target ? ` of ${action.target.type} ${action.target.id}` : "";
    const what = describeDifferences(
      changed.map((one) => ({ ...one, path: one.path.replace("facts.", "") })),
    );
    return {
      code: "facts_changed",
      ends: "stale",
      message: `The facts${subject} changed after this was proposed (${what}), so nothing ran. Propose the action again if it still makes sense.`,
    };
  }
  if (missing.length === 0) return undefined;
  const names = listed([...new Set(missing.map((path) => path.slice(1).join(".")))], String);
  return {
    code: "facts_missing",
    message: `These facts were not read again: ${names}. Read them now and send them as \`facts\`.`,
  };
}

function stillRequired(s: Snapshot, request: Redemption): Obstacle | undefined {
  const unmet = unmetCondition(s.actionType, scopeOf(request), offeredScope(s));
  if (!unmet) return undefined;
  const message = `This action requires that ${unmet}, which is no longer so. Nothing ran.`;
  return { code: "facts_changed", ends: "stale", message };
}

/** A recheck field may have moved to where the rules or the routes answer differently. */
function stillPermitted(s: Snapshot, request: Redemption): Obstacle | undefined {
  const mayMove = fieldsOf(s.actionType, ({ change }) => change === "recheck").length > 0;
  if (!mayMove) return undefined;
  const { routebook } = s.rulebook;
  const reached = routebook.matching(s, scopeOf(request)).map(({ name }) => name);
  const proposal = { ...s.proposal, inherits: [...s.proposal.inherits, ...reached] };
  const ends = overruling(s, scopeOf(request)) ?? unauthorised({ ...s, proposal });
  const refusal = ends && unusedGrant(applied(s, ends));
  return refusal && { ...refusal, ends };
}
