import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Mode } from "@/lib/gate/action";
import { isGranted, type Status } from "@/lib/gate/proposal";
import type { NamedRule, RulesBehind } from "@/lib/proposals/rows";
import { Tag } from "../ui/tag";
import type { Tone } from "../ui/tone";

const looks: Record<Status, [name: string, tone: Tone]> = {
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

export const modeNames: Record<Mode, string> = {
  live: "execution",
  dry_run: "dry run",
  draft: "draft",
};

const executed: Status[] = ["executing", "unknown", "succeeded", "failed", "partial"];

/** A finished dry run or draft never looks like the action having been done. */
export function lookOf(status: Status, mode: Mode = "live"): [name: string, tone: Tone] {
  const [name, tone] = looks[status];
  if (mode === "live" || !executed.includes(status)) return [name, tone];
  const kind = mode === "draft" ? "Draft" : "Dry run";
  return status === "succeeded"
    ? [`${kind} finished`, "accent"]
    : [`${kind}: ${name.toLowerCase()}`, tone];
}

const ruleWords: Partial<Record<Status, string>> = {
  approved: "Allowed",
  dry_run_only: "Dry run allowed",
  draft_only: "Draft allowed",
};

/** Only a person approves. A rule allows. */
export const doneByRule = (status: Status): string => ruleWords[status] ?? looks[status][0];

/** The rule that brought a proposal to its present status, if one did. */
export function ruleBehind(
  status: Status,
  { allowedBy, deniedBy }: RulesBehind,
): NamedRule | undefined {
  return isGranted(status) ? allowedBy : deniedBy;
}

export function StatusTag({
  status,
  mode,
  ...rules
}: { status: Status; mode?: Mode } & RulesBehind): ReactNode {
  const [name, tone] = lookOf(status, mode);
  return (
    <Tag tone={tone}>{ruleBehind(status, rules) ? `${doneByRule(status)} by a rule` : name}</Tag>
  );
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
