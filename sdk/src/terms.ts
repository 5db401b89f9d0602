import { isDeepStrictEqual } from "node:util";
import { CountersignError } from "./error.js";
import type { Action, GrantedStatus, Mode, Proposal, Redemption, Status } from "./protocol.js";

/** What a call presents at redemption, and all that it may then run. */
export interface Terms {
  action: Action;
  mode: Mode;
}

const grantedModes: Record<GrantedStatus, Mode> = {
  approved: "live",
  narrowed: "live",
  dry_run_only: "dry_run",
  draft_only: "draft",
};

export function isGranted(status: Status): status is GrantedStatus {
  return Object.hasOwn(grantedModes, status);
}

/** The call's own action, live, unless the proposal's grant is for less. */
export function termsOf({ status, grant }: Proposal, action: Action): Terms {
  if (!isGranted(status)) return { action, mode: "live" };
  const params = status === "approved" ? action.params : (grant?.action.params ?? action.params);
  const terms = { action: { ...action, params }, mode: grantedModes[status] };
  if (grant || status !== "approved") requireMatch(grant, terms);
  return terms;
}

/** The execution that began with a proposal, which can only be of the call's own action, live. */
export function redemptionIn(proposal: Proposal, action: Action): Redemption {
  const { grant, execution } = proposal;
  if (execution?.status !== "executing") throw mismatch();
  const redemption = { ...execution, action: proposal.action };
  for (const given of [grant, redemption]) requireMatch(given, { action, mode: "live" });
  return redemption;
}

export function requireMatch(given: Terms | undefined, { action, mode }: Terms): void {
  if (given?.mode !== mode || !isDeepStrictEqual(given.action, action)) throw mismatch();
}

function mismatch(): CountersignError {
  return new CountersignError(
    "bad_reply",
    "The server granted another action or mode than this call asked for, so nothing ran. " +
      "Check that COUNTERSIGN_URL leads to Countersign, and that this SDK came from that server.",
  );
}
