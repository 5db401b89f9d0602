import type { ReactNode } from "react";
import type { LostInterval } from "@/lib/agents/lost-interval";
import { Notice } from "../ui/notice";
import { Section } from "../ui/page";

const toCheck = {
  "Keys and people.":
    "Revoked keys, disabled people, removed passkeys and old passwords work again. Take them away again.",
  "Rules, routes and connectors.":
    "Each is as it was in the backup, even if it was disabled or tightened since. Budgets have forgotten what was spent.",
  "Rejections and pauses.": "Those made in that time no longer hold.",
  "Erasures.": "Content that was erased in that time is back. Erase it again.",
  "Holds and periods.":
    "Later holds are gone, and periods are those of the backup. Put them right first: periods erase nothing until an admin acknowledges.",
  "Actions that ran.":
    "An agent that proposes one again is not told that it is done, and a rule may allow it.",
};

/** In full, to compare with other systems' logs. */
const inUtc = (at: string): string => `${at.slice(0, 19).replace("T", " ")} UTC`;

export function WhatWasLost({ from, to }: LostInterval): ReactNode {
  return (
    <>
      <Notice tone="warn">
        <b>
          Nothing is on record from {inUtc(from)} to {inUtc(to)}.
        </b>{" "}
        Whatever was decided, run or changed in that time is missing here.
      </Notice>
      <Section title="What the restore did">
        <p>
          Pending proposals expired. Open grants and executions became unknown, and each blocks its
          effect until its agent’s owner settles it from the inbox. Sign-ins, one-time links and
          unsent notifications were dropped.
        </p>
      </Section>
      <Section title="Check before agents resume">
        <ul className="grid list-disc gap-1.5 pl-5">
          {Object.entries(toCheck).map(([what, why]) => (
            <li key={what}>
              <b className="font-semibold">{what}</b> {why}
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
