import Link from "next/link";
import type { ReactNode } from "react";
import type { Preview } from "@/app/(signed-in)/actions/preview";
import { SheetPreview } from "../packet/sheet-preview";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";

export function PreviewPane({
  packet,
  mistakes,
  problem,
}: Preview & { problem?: string }): ReactNode {
  const source = packet?.source;
  const pause = problem ?? (mistakes.length > 0 && "It follows again once the form is fixed.");
  return (
    <section
      id="preview"
      aria-label="Preview"
      tabIndex={0}
      className="relative grid min-w-0 grid-cols-1 content-start gap-3 border-t bg-page p-4 -outline-offset-2 xl:overflow-y-auto xl:border-t-0 xl:border-l xl:p-6"
    >
      <header>
        <h2 className="text-lg font-semibold">What a reviewer sees</h2>
        <p className="text-sm text-soft">
          {source ? (
            <>
              On the{" "}
              <Link href={`/proposals/${source.id}`} prefetch={false} className="link">
                latest proposal
              </Link>
              , <Time at={source.at} />.
            </>
          ) : (
            "On sample values, until there is a proposal that you may read."
          )}
        </p>
      </header>
      {pause && <Notice tone="warn">The preview is paused. {pause}</Notice>}
      {packet?.violation && (
        <Notice tone="warn">
          This schema would refuse that proposal: <Text>{packet.violation}</Text>
        </Notice>
      )}
      {packet && (
        <div className="rounded-xl border bg-card p-4 md:p-5">
          <SheetPreview
            sheet={packet.sheet}
            connection={packet.connection}
            agent={source?.agent ?? "an agent"}
          />
        </div>
      )}
    </section>
  );
}
