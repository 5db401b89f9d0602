import type { ReactNode } from "react";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import type { State } from "@/lib/rules/health";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";

const remedies: Partial<Record<State, string>> = {
  stopped: "Look at what went wrong. Confirming a review starts it again.",
  overdue: "Confirming a review starts it again.",
  ownerless: "An admin can edit it to name another.",
  expired: "Edit it to extend it, or disable it to put it away.",
};

/** What keeps a rule from doing what its sentence says, or soon will, and what to do. */
export function Trouble({ effect, state, lapse, lostAgents, reviewBy }: RuleSummary): ReactNode {
  const verb = { allow: "allows", ask: "asks", deny: "denies" }[effect];
  return (
    <>
      {lapse && (
        <Notice tone={state === "disabled" ? "plain" : "warn"}>
          It {verb} nothing, because {lapse}. {remedies[state]}
        </Notice>
      )}
      {state === "due" && reviewBy && (
        <Notice tone="warn">
          It stops allowing unless its review is confirmed by <Time at={reviewBy} />.
        </Notice>
      )}
      {lostAgents.length > 0 && (
        <Notice tone="warn">
          It allows nothing for {lostAgents.join(", ")}, which its owner does not own.
        </Notice>
      )}
    </>
  );
}
