import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "@/lib/gate/proposal";
import { Tag } from "../ui/tag";
import type { Tone } from "../ui/tone";

export const statusLooks: Record<Status, [name: string, tone: Tone]> = {
  pending: ["Pending", "accent"],
  approved: ["Approved", "good"],
  narrowed: ["Narrowed", "good"],
  dry_run_only: ["Dry run only", "accent"],
  draft_only: ["Draft only", "accent"],
  executing: ["Executing", "accent"],
  unknown: ["Outcome unknown", "warn"],
  succeeded: ["Succeeded", "good"],
  failed: ["Failed", "bad"],
  partial: ["Partial", "warn"],
  denied: ["Denied", "bad"],
  rejected: ["Rejected", "bad"],
  revision_requested: ["Revision requested", "warn"],
  expired: ["Expired", "plain"],
  withdrawn: ["Withdrawn", "plain"],
  revoked: ["Revoked", "bad"],
  stale: ["Stale", "plain"],
};

export function StatusTag({ status }: { status: Status }): ReactNode {
  const [name, tone] = statusLooks[status];
  return <Tag tone={tone}>{name}</Tag>;
}

export function EnvironmentTag({ environment }: { environment: string }): ReactNode {
  if (!/^(prod|prd|live)|production/i.test(environment)) return <Tag>{environment}</Tag>;
  return (
    <Tag tone="bad">
      <TriangleAlert aria-hidden />
      {environment}
    </Tag>
  );
}
