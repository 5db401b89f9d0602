import type { Draft } from "@/lib/action-types/draft";
import type { Mistake } from "@/lib/action-types/mistakes";
import { readDraft } from "@/lib/action-types/read-draft";
import type { Destination } from "@/lib/packet/sending";
import { buildSheet, type Sheet } from "@/lib/packet/sheet";
import type { Viewer } from "@/lib/people/standing";
import { previewCall, type PreviewCall } from "@/lib/policy/preview-call";
import { currentRulebook } from "@/lib/rules/rulebook";

/** A draft's mistakes or, if it has none, the packet that it would give. */
export interface Preview {
  mistakes: Mistake[];
  packet?: { sheet: Sheet; connection?: Destination } & Pick<
    PreviewCall,
    "source" | "violation" | "paths"
  >;
}

export async function previewDraft(viewer: Viewer, draft: Draft): Promise<Preview> {
  // A name is not needed until saving.
  const read = readDraft({ ...draft, type: draft.type || "new.action" });
  if ("mistakes" in read) return read;
  const { call, alsoSecret, ...about } = await previewCall(viewer, read.value);
  const connector = (await currentRulebook()).connectorFor(
    read.value.type,
    call.action.environment,
  );
  // An owner is not told a connector's address.
  const connection = connector && {
    host: "the destination",
    readsFacts: connector.facts !== undefined,
  };
  return {
    mistakes: [],
    packet: { sheet: buildSheet(read.value, call, { alsoSecret }), connection, ...about },
  };
}
