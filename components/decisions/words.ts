import type { DecisionKind } from "@/lib/gate/verdict";

export const decisionWords: Record<DecisionKind, { name: string; confirm: string; done: string }> =
  {
    approve: { name: "Approve", confirm: "Confirm approval", done: "Approved" },
    narrow: { name: "Narrow", confirm: "Confirm narrowed approval", done: "Narrowed" },
    draft_only: { name: "Draft only", confirm: "Confirm draft only", done: "Draft allowed" },
    dry_run: { name: "Dry run", confirm: "Confirm dry run", done: "Dry run allowed" },
    request_revision: {
      name: "Request revision",
      confirm: "Confirm revision request",
      done: "Revision requested",
    },
    edit: { name: "Edit", confirm: "Confirm edit", done: "Edited" },
    reject: { name: "Reject", confirm: "Confirm rejection", done: "Rejected" },
    revoke: { name: "Revoke", confirm: "Confirm revocation", done: "Revoked" },
  };
