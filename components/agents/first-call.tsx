import { LoaderCircle } from "lucide-react";
import { useId, useRef, type ReactNode } from "react";
import useSWR from "swr";
import { watchAgentAction } from "@/app/(signed-in)/agents/actions";
import type { Sighting } from "@/lib/policy/watch-agent";
import { RowLink } from "../packet/row-link";
import { Notice } from "../ui/notice";
import { PresetOffers } from "./preset-offers";

const pollMilliseconds = 1000;

/** Shows the agent's next call as it arrives, so that whoever connects it knows that it worked. */
export function FirstCall({ name }: { name: string }): ReactNode {
  const since = useRef<string>(undefined);
  async function look(): Promise<Sighting> {
    const result = await watchAgentAction({ name, since: since.current });
    if (!result.ok) throw new Error(result.message);
    since.current = result.value.since;
    return result.value;
  }
  const { data } = useSWR(["first call", name, useId()], look, {
    refreshInterval: (latest) => (latest?.call ? 5 * pollMilliseconds : pollMilliseconds),
    dedupingInterval: 0,
  });
  return (
    <div aria-live="polite" className="grid grid-cols-1 gap-2">
      {data?.call ? (
        <Notice tone="good">
          <b>A call has arrived from {name}.</b> <RowLink row={data.call} />
        </Notice>
      ) : (
        <p className="flex items-center gap-2 px-3 py-2.25 text-soft">
          <LoaderCircle aria-hidden className="size-4 shrink-0 motion-safe:animate-spin" />
          {data ? `Waiting for a call from ${name}` : "Connecting"}…
        </p>
      )}
      <PresetOffers offers={data?.offers ?? []} />
    </div>
  );
}
