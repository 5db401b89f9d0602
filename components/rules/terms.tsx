import Link from "next/link";
import type { ReactNode } from "react";
import type { RuleView } from "@/lib/policy/view-rule";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { PinList } from "./pin-list";

const strikeWords = { failures: "Failures", unknown: "Unknown outcomes", incidents: "Incidents" };

/** Who answers for a rule, and what ends it. */
export function Terms(rule: RuleView): ReactNode {
  const { owner, reason, expires, reviewBy, upkeep, state, pins, spotChecks } = rule;
  return (
    <dl className="divide-y rounded-xl border">
      <Term name="Owner">
        <Text>{owner ?? "The admins"}</Text>
      </Term>
      {reason && (
        <Term name="Reason">
          <Text>{reason}</Text>
        </Term>
      )}
      <Term name={state === "expired" ? "Expired" : "Expires"}>
        {expires ? <Time at={expires} /> : "Never"}
      </Term>
      {upkeep && reviewBy && (
        <>
          <Term name="Pinned to">
            {pins.length > 0 ? <PinList pins={pins} /> : "Nothing: it allows any profile and key"}
          </Term>
          <Term name="Review by">
            <Time at={reviewBy} />
            <p className="text-sm text-soft">
              Interval: {upkeep.reviewEvery}. Last reviewed <Time at={upkeep.reviewedAt} />.
            </p>
          </Term>
          <Term name="Stops after">
            {upkeep.stopsAfter}
            <ul aria-label="Since its last review" className="text-sm text-soft">
              {upkeep.counts.map(({ kind, count, most }) => (
                <li key={kind} className={count >= most ? "font-semibold text-bad" : undefined}>
                  {strikeWords[kind]} since its review: {count} of {most}
                </li>
              ))}
            </ul>
          </Term>
        </>
      )}
      {spotChecks && (
        <Term name="Spot checks">
          {spotChecks.terms}
          <p className="text-sm text-soft">
            So far: {spotChecks.fine} fine, {spotChecks.wrong} that should not have run
            {spotChecks.queued > 0 && (
              <>
                ,{" "}
                <Link href="/inbox?view=spot-checks" prefetch={false} className="link">
                  {spotChecks.queued} unanswered
                </Link>
              </>
            )}
            .
          </p>
        </Term>
      )}
    </dl>
  );
}

function Term({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-3 px-4 py-2.5">
      <dt className="text-soft">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
