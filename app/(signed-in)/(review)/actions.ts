"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import {
  decide,
  decisionInput,
  liftBlock,
  reconcile,
  reconcileInput,
} from "@/lib/proposals/decide";
import { revealEvidence, revealInput } from "@/lib/proposals/reveal";

// An agent's owner may revoke. Who may give which decision is for the gate to say.
export const decideAction = action({ role: ["reviewer", "owner"], input: decisionInput }, decide);

export const reconcileAction = action({ role: "owner", input: reconcileInput }, reconcile);

export const liftBlockAction = action(
  { role: ["reviewer", "owner"], input: z.object({ id: z.string() }) },
  liftBlock,
);

export const revealAction = action({ role: "reviewer", input: revealInput }, revealEvidence);
