"use server";

import { action } from "@/app/_server/action";
import {
  acceptanceInput,
  acceptSuggestion,
  recordRollback,
  rollbackInput,
  setThresholds,
  thresholdsChange,
} from "@/lib/insights/ladder/change-rung";

export const setThresholdsAction = action(
  { role: "owner", input: thresholdsChange },
  setThresholds,
);

export const recordRollbackAction = action({ role: "owner", input: rollbackInput }, recordRollback);

export const acceptSuggestionAction = action(
  { role: "owner", input: acceptanceInput },
  acceptSuggestion,
);
