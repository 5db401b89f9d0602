import type { DecisionKind } from "@/lib/gate/verdict";

export const decisionWords: Record<DecisionKind, { name: string; confirm: string; done: string }> =
  {
    approve: { name: "Approve", confirm: "Confirm approval", done: "Approved" },
    reject: { name: "Reject", confirm: "Confirm rejection", done: "Rejected" },
    revoke: { name: "Revoke", confirm: "Confirm revocation", done: "Revoked" },
  };
