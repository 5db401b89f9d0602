import { isAwaited } from "@/lib/gate/proposal";
import type { Snapshot } from "@/lib/gate/snapshot";
import type { Verdict } from "@/lib/gate/verdict";
import type { AgentActor } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { changeProposal, decidedTopic } from "./change";

export interface Patience {
  seconds: number;
  onHangUp(listener: () => void): void;
}

/** Asks the gate once the proposal is no longer awaited, or the caller's patience has run out. */
export async function changeWhenDecided(
  agent: AgentActor,
  id: string,
  patience: Patience,
  judge: (snapshot: Snapshot, waited: boolean) => Verdict,
): Promise<Snapshot> {
  if (patience.seconds === 0) return changeProposal(agent, id, (s) => judge(s, false));
  const { signals } = runtime();
  const giveUpAt = performance.now() + patience.seconds * 1000;
  let wake = (): void => undefined;
  let gone = false as boolean;
  patience.onHangUp(() => {
    gone = true;
    wake();
  });
  // Listening starts before the first snapshot is loaded, so no decision falls between the two.
  const stopListening = signals.on(decidedTopic(id), () => wake());
  try {
    for (let waited = false; ; waited = true) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const left = runtime().draining ? 0 : giveUpAt - performance.now();
      // A caller who has hung up could not run the action, so their grant is left unused.
      const holds = (s: Snapshot): boolean => gone || (left > 0 && isAwaited(s.proposal));
      const snapshot = await changeProposal(agent, id, (s) => (holds(s) ? {} : judge(s, waited)));
      if (gone || !holds(snapshot)) return snapshot;
      const untilExpiry =
        (snapshot.proposal.deadline?.getTime() ?? Infinity) - snapshot.now.getTime();
      const timer = setTimeout(wake, Math.min(left, untilExpiry) + 1);
      await woken;
      clearTimeout(timer);
    }
  } finally {
    stopListening();
  }
}
