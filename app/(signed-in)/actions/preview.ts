import type { Draft } from "@/lib/action-types/draft";
import type { Mistake } from "@/lib/action-types/mistakes";
import { readDraft } from "@/lib/action-types/read-draft";
import { buildSheet, type Sheet } from "@/lib/packet/sheet";
import type { Viewer } from "@/lib/people/standing";
import { previewCall, type PreviewCall } from "@/lib/policy/preview-call";

/** A draft's mistakes or, if it has none, the packet that it would give. */
export interface Preview {
  mistakes: Mistake[];
  packet?: { sheet: Sheet } & Pick<PreviewCall, "source" | "violation" | "paths">;
}

export async function previewDraft(viewer: Viewer, draft: Draft): Promise<Preview> {
  // A name is not needed until saving.
  const read = readDraft({ ...draft, type: draft.type || "new.action" });
  if ("mistakes" in read) return read;
  const { call, alsoSecret, ...about } = await previewCall(viewer, read.value);
  return {
    mistakes: [],
    packet: { sheet: buildSheet(read.value, call, { alsoSecret }), ...about },
  };
}
