"use client";

import type { ReactNode } from "react";
import { releaseHoldAction } from "@/app/(signed-in)/settings/retention/actions";
import type { PlacedHold } from "@/lib/history/erasure/holds";
import type { Subject } from "@/lib/history/erasure/subject";
import { Button } from "../ui/button";
import { ConfirmForm } from "../ui/confirm-form";
import { Section } from "../ui/page";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { useHydrated } from "../ui/use-hydrated";
import { usePanels } from "../ui/use-panels";

const nameOf = (subject: Subject): string =>
  ({
    proposal: `The proposal ${subject.id}`,
    target: `The target ${"type" in subject ? subject.type : ""} ${subject.id}`,
    person: `The person ${subject.id}`,
  })[subject.about];

export function Holds({ holds, editable }: { holds: PlacedHold[]; editable: boolean }): ReactNode {
  const { open, close, opener } = usePanels<string>();
  const disabled = !useHydrated();
  return (
    <Section title="Holds">
      {holds.length === 0 && <p className="text-soft">Nothing is on hold.</p>}
      <ul className="divide-y rounded-lg border empty:hidden">
        {holds.map(({ id, subject, reason, by, at }) => (
          <li key={id} className="grid grid-cols-1 gap-3 p-3">
            <div className="flex items-center justify-between gap-3">
              <div className="min-w-0">
                <h3 className="font-semibold">
                  <Text>{nameOf(subject)}</Text>
                </h3>
                <p className="text-sm text-soft">
                  <Text>{reason}</Text> · <Text>{by}</Text>, <Time at={at} />
                </p>
              </div>
              {editable && (
                <Button small disabled={disabled} {...opener(id)}>
                  Release
                </Button>
              )}
            </div>
            {open === id && (
              <ConfirmForm
                confirm="Confirm release"
                send={() => releaseHoldAction({ id })}
                onClose={close}
              >
                <p>Whatever has outlived its period is then erased within the hour.</p>
              </ConfirmForm>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
