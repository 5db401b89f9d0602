import type { SpotCheck } from "@/lib/gate/spot-check";
import type { DecisionKind, EventType } from "@/lib/gate/verdict";

export interface Words extends Record<"name" | "confirm" | "done", string> {
  /** In the place of `done`, while more approvals are needed. */
  recorded?: string;
}

/** Each decision's button, its shortcut, its confirmation, and its place in a timeline. */
export const decisionWords: Record<DecisionKind, Words & { key: string }> = {
  approve: {
    name: "Approve",
    key: "a",
    confirm: "Confirm approval",
    done: "Approved",
    recorded: "Approval recorded",
  },
  reject: { name: "Reject", key: "r", confirm: "Confirm rejection", done: "Rejected" },
  narrow: {
    name: "Narrow",
    key: "n",
    confirm: "Confirm narrowing",
    done: "Narrowed",
    recorded: "Offer narrowed",
  },
  draft_only: {
    name: "Draft only",
    key: "d",
    confirm: "Confirm draft",
    done: "Draft allowed",
    recorded: "Offer reduced to a draft",
  },
  dry_run: {
    name: "Dry run",
    key: "y",
    confirm: "Confirm rehearsal",
    done: "Dry run allowed",
    recorded: "Offer reduced to a dry run",
  },
  request_revision: {
    name: "Request revision",
    key: "v",
    confirm: "Confirm request",
    done: "Revision requested",
  },
  edit: { name: "Edit", key: "e", confirm: "Confirm changes", done: "Edited" },
  reroute: { name: "Reroute", key: "o", confirm: "Confirm new reviewers", done: "Rerouted" },
  revoke: { name: "Revoke", key: "x", confirm: "Confirm revocation", done: "Revoked" },
};

export const spotCheckWords: Record<SpotCheck["verdict"], Words & { key: string }> = {
  fine: { name: "It was fine", key: "f", confirm: "Confirm answer", done: "Spot-checked as fine" },
  wrong: {
    name: "It should not have run",
    key: "w",
    confirm: "Confirm answer",
    done: "Spot-checked as a minor incident",
  },
};

/** What a decision did, given the event that it came with. */
export function doneWords(decision: DecisionKind, event: EventType): string {
  const { done, recorded = done } = decisionWords[decision];
  return event === "approval.recorded" ? recorded : done;
}
