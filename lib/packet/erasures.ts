import type { Snapshot } from "@/lib/gate/snapshot";
import type { ErasedPart, Moment } from "./timeline";

export interface Erasures {
  /** All its content is gone, whether or not an event says why. */
  whole: boolean;
  moments: Moment[];
}

/** What has been erased of a proposal, leaving out the parts that are `beside` the point. */
export function erasuresOf(s: Snapshot, timeline: Moment[], beside: ErasedPart[] = []): Erasures {
  return {
    whole: s.erased === true,
    moments: timeline.filter(({ erased }) => erased && !beside.includes(erased)),
  };
}
