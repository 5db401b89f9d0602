"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { sessionToken } from "@/app/_server/viewer";
import { evidenceInput, revealEvidence, revealSecret, secretInput } from "@/lib/packet/reveal";
import { explain, whyInput } from "@/lib/packet/why";
import {
  liftBlock,
  reconcile,
  reconcileInput,
  rejectMany,
  rejectManyInput,
} from "@/lib/proposals/decide";
import {
  incidentInput,
  recoveryInput,
  reportIncident,
  reportRecovery,
} from "@/lib/proposals/incidents";
import { answerSpotCheck, spotCheckInput } from "@/lib/proposals/spot-checks";
import { decideWithProof, steppedInput } from "@/lib/proposals/step-up";

// An agent's owner may revoke. Who may give which decision is for the gate to say.
export const decideAction = action(
  { role: ["reviewer", "owner"], input: steppedInput },
  async (viewer, input) => decideWithProof(viewer, await sessionToken(), input),
);

export const rejectManyAction = action({ role: "reviewer", input: rejectManyInput }, rejectMany);

export const reconcileAction = action({ role: "owner", input: reconcileInput }, reconcile);

export const liftBlockAction = action(
  { role: ["reviewer", "owner"], input: z.object({ id: z.string() }) },
  liftBlock,
);

export const revealEvidenceAction = action(
  { role: "reviewer", input: evidenceInput },
  revealEvidence,
);

export const revealSecretAction = action({ role: "reviewer", input: secretInput }, revealSecret);

export const whyAction = action(
  { role: ["reviewer", "owner", "auditor"], input: whyInput },
  explain,
);

export const reportIncidentAction = action(
  { role: ["reviewer", "owner"], input: incidentInput },
  reportIncident,
);

export const reportRecoveryAction = action(
  { role: ["reviewer", "owner"], input: recoveryInput },
  reportRecovery,
);

export const answerSpotCheckAction = action(
  { role: ["reviewer", "owner"], input: spotCheckInput },
  answerSpotCheck,
);
