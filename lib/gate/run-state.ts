import type { Json } from "./json";
import type { Snapshot } from "./snapshot";
import { amend, refuse, type Verdict } from "./verdict";

/** A framework has its state only once it has paused, which is after the proposal was made. */
export function keepState(s: Snapshot, state: Json): Verdict {
  if (!s.content.request.run) {
    return refuse(
      "invalid_input",
      "This proposal has no `run`. Propose it with `run.id` to keep state.",
    );
  }
  return { change: { event: "run.state_kept", proposal: amend(s, {}), content: { state } } };
}
