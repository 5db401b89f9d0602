import Link from "next/link";
import type { ReactNode } from "react";
import type { RuleSummary } from "@/lib/policy/rule-summary";
import type { State } from "@/lib/rules/health";
import { RowLink } from "../packet/row-link";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { rungOf } from "./rule-url";

const remedies: Partial<Record<State, string>> = {
  stopped: "Look at what went wrong. Confirming a review starts it again.",
  overdue: "Confirming a review starts it again.",
  ownerless: "An admin can edit it to name another.",
  expired: "Edit it to extend it, or disable it to put it away.",
};

/** What keeps a rule from doing what its sentence says, or soon will, and what to do. */
export function Trouble(rule: RuleSummary): ReactNode {
  const { effect, state, lapse, lostAgents, reviewBy, regression } = rule;
  const isTold = state === "stopped" && regression?.cause === "incident";
  const verb = { allow: "allows", ask: "asks", deny: "denies" }[effect];
  return (
    <>
      {regression && <Regressed {...regression} />}
      {lapse && !isTold && (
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

const waysBack = {
  earned: "It is suggested again once there is fresh evidence.",
  profile: "Edit it to pin it to the agent as it is now, or confirm a review to keep its pin.",
  incident: remedies.stopped,
};

function Regressed(regression: NonNullable<RuleSummary["regression"]>): ReactNode {
  const { cause, why, proposal, earned } = regression;
  const rung = rungOf(regression);
  return (
    <Notice tone="warn">
      <p>
        <b>A person is asked again,</b> because <Text>{why}</Text>.{" "}
        {waysBack[earned ? "earned" : cause]}{" "}
        {rung && (
          <Link href={rung} prefetch={false} className="link">
            See its rung
          </Link>
        )}
      </p>
      {proposal && (
        <p>
          {cause === "profile" ? "First seen in" : "Reported on"}: <RowLink row={proposal} />
        </p>
      )}
    </Notice>
  );
}
