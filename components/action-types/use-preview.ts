import { useEffect, useState } from "react";
import { previewDraftAction } from "@/app/(signed-in)/actions/actions";
import type { Preview } from "@/app/(signed-in)/actions/preview";
import type { Draft } from "@/lib/action-types/draft";

const pauseMs = 300;
const unanswered = { ok: false, message: "Countersign did not answer." } as const;

/** The server's view of the draft, asked for when typing pauses. A mistake keeps the last packet. */
export function usePreview(draft: Draft, first: Preview): Preview & { problem?: string } {
  const [latest, setLatest] = useState<Preview & { problem?: string }>(first);
  useEffect(() => {
    let isCurrent = true;
    async function ask(): Promise<void> {
      const result = await previewDraftAction(draft).catch(() => unanswered);
      if (!isCurrent) return;
      setLatest(({ packet, mistakes }) =>
        result.ok
          ? { mistakes: result.value.mistakes, packet: result.value.packet ?? packet }
          : { mistakes, packet, problem: result.message },
      );
    }
    const timer = setTimeout(() => void ask(), pauseMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [draft]);
  return latest;
}
