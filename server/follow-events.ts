import { setTimeout as sleep } from "node:timers/promises";
import { sealEvents } from "@/lib/history/seal";
import { updateSummaries } from "@/lib/history/summaries";
import { runtime } from "@/lib/platform/runtime";

const [paceMilliseconds, restMilliseconds] = [2000, 30_000];

const followers: [work: () => Promise<unknown>, failure: string][] = [
  [sealEvents, "Could not seal events. History → Proof says why"],
  [updateSummaries, "Could not bring the history's search up to date"],
];

/** Timers and not queued jobs, so that an idle installation reads a few rows and writes none. */
export function followEvents(): { stop(): Promise<unknown> } {
  const stopping = new AbortController();
  const running = followers.map(async ([work, failure]) => {
    let pause = paceMilliseconds;
    while (await sleep(pause, true, stopping).catch(() => false)) {
      pause = await work().then(
        () => paceMilliseconds,
        (err: unknown) => {
          runtime().log.error({ err }, failure);
          return restMilliseconds;
        },
      );
    }
  });
  return {
    stop() {
      stopping.abort();
      return Promise.all(running);
    },
  };
}
