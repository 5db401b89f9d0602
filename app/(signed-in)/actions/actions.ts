"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { editingRoles, readingRoles } from "@/lib/action-types/owners";
import { draftInput, saveDraft } from "@/lib/action-types/read-draft";
import { previewDraft } from "./preview";

export const saveDraftAction = action(
  { role: editingRoles, input: z.object({ draft: draftInput, basedOn: z.int().min(0) }) },
  saveDraft,
);

export const previewDraftAction = action({ role: readingRoles, input: draftInput }, previewDraft);
