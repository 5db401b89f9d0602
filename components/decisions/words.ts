import type { DecisionKind } from "@/lib/gate/verdict";

/** Each decision's button, its shortcut, its confirmation, and its place in a timeline. */
export const decisionWords: Record<
  DecisionKind,
  Record<"name" | "key" | "confirm" | "done", string>
> = {
  approve: { name: "Approve", key: "a", confirm: "Confirm approval", done: "Approved" },
  reject: { name: "Reject", key: "r", confirm: "Confirm rejection", done: "Rejected" },
  narrow: { name: "Narrow", key: "n", confirm: "Confirm narrowing", done: "Narrowed" },
  draft_only: { name: "Draft only", key: "d", confirm: "Confirm draft", done: "Draft allowed" },
  dry_run: { name: "Dry run", key: "y", confirm: "Confirm rehearsal", done: "Dry run allowed" },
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
