import type { ComponentType } from "react";
import { narrowable } from "@/lib/gate/narrow";
import { scopeOfSheet } from "../packet/scope-of-sheet";
import type { Look } from "../ui/button";
import { editableIn } from "./editable";
import { ApprovePanel, DraftPanel, DryRunPanel } from "./grant-panels";
import { IncidentPanel, RecoveryPanel } from "./incident-panels";
import { LiftBlockPanel, ReconcilePanel, RevokePanel } from "./later-panels";
import { NarrowPanel } from "./narrow-panel";
import type { PanelProps } from "./panel";
import { RejectPanel } from "./reject-panel";
import { ReroutePanel } from "./reroute-panel";
import { EditPanel, RequestRevisionPanel } from "./revision-panels";
import { FinePanel, WrongPanel } from "./spot-check-panels";
import type { Subject } from "./subject";
import { decisionWords, spotCheckWords } from "./words";

export interface Control extends Look {
  name: string;
  key?: string;
  panel: ComponentType<PanelProps>;
  offered: (subject: Subject) => boolean;
  /** Why it cannot be used on this proposal, if it cannot. */
  whyNot?: (subject: Subject) => string | undefined;
}

const offered = ({ stage, may }: Subject): boolean => stage === "pending" && may.decide;

function whyNotApprove({ deciders: { hasApproved, lacking } }: Subject): string | undefined {
  return hasApproved && lacking.afterApproval > 0
    ? "One person’s approval counts once."
    : undefined;
}

function whyNotReroute({ deciders }: Subject): string | undefined {
  if (deciders.vacancies.length > 0) return undefined;
  return "Nobody else may give the approvals that you are asked for. An admin can change the routes.";
}

function whyNotNarrow({ sheet }: Subject): string | undefined {
  if (narrowable(sheet.type, scopeOfSheet(sheet)).length > 0) return undefined;
  return "Nothing here can be made less. An action type says which fields may be narrowed. Use Edit to ask for other values.";
}

function whyNotEdit({ sheet }: Subject): string | undefined {
  if (editableIn(sheet).inputs.length > 0) return undefined;
  return "No parameter can be edited in a form. Use Request revision to say what should change.";
}

export const controls: Control[] = [
  { ...decisionWords.approve, look: "good", panel: ApprovePanel, offered, whyNot: whyNotApprove },
  { ...decisionWords.reject, look: "bad", panel: RejectPanel, offered },
  { ...decisionWords.narrow, panel: NarrowPanel, offered, whyNot: whyNotNarrow },
  { ...decisionWords.draft_only, panel: DraftPanel, offered, whyNot: ({ whyNot }) => whyNot.draft },
  { ...decisionWords.dry_run, panel: DryRunPanel, offered, whyNot: ({ whyNot }) => whyNot.dryRun },
  { ...decisionWords.request_revision, panel: RequestRevisionPanel, offered },
  { ...decisionWords.edit, panel: EditPanel, offered, whyNot: whyNotEdit },
  { ...decisionWords.reroute, panel: ReroutePanel, offered, whyNot: whyNotReroute },
  { ...spotCheckWords.fine, look: "good", panel: FinePanel, offered: ({ may }) => may.spotCheck },
  { ...spotCheckWords.wrong, look: "bad", panel: WrongPanel, offered: ({ may }) => may.spotCheck },
  {
    name: "Reconcile",
    look: "primary",
    panel: ReconcilePanel,
    offered: ({ stage, may }) => stage === "unknown" && may.reconcile,
  },
  {
    ...decisionWords.revoke,
    panel: RevokePanel,
    offered: ({ stage, may }) => stage !== "pending" && stage !== "over" && may.revoke,
  },
  {
    name: "Lift block",
    panel: LiftBlockPanel,
    offered: ({ blockUntil, may }) => Boolean(blockUntil) && may.revoke,
  },
  {
    name: "Report incident",
    panel: IncidentPanel,
    offered: ({ redeemed, may }) => redeemed && may.report,
  },
  {
    name: "Report recovery",
    panel: RecoveryPanel,
    offered: ({ incident, may }) => incident !== null && may.report,
  },
];
