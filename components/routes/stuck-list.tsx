"use client";

import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { reassignAction } from "@/app/(signed-in)/settings/routes/actions";
import type { Stuck } from "@/lib/policy/stuck-proposals";
import { Confirmation, Effect } from "../decisions/confirmation";
import { EnvironmentTag } from "../packet/status";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { Section } from "../ui/page";
import { Time, TimeLeft } from "../ui/time";
import { useHydrated } from "../ui/use-hydrated";
import { allOf, counted } from "../ui/words";
import { typedAssignment, VacancyInputs } from "./vacancy-inputs";

export function StuckList({ shown, more }: { shown: Stuck[]; more: number }): ReactNode {
  if (shown.length === 0) return null;
  return (
    <Section title="Proposals that nobody can decide">
      <p>
        Reassign each, or mend its route or team. What they propose is only for their reviewers to
        read.
      </p>
      <ul className="divide-y overflow-hidden rounded-xl border border-warn">
        {shown.map((stuck) => (
          <StuckRow key={stuck.id} {...stuck} />
        ))}
      </ul>
      {more > 0 && (
        <p className="text-soft">And {counted(more, "more", "more")}, with later deadlines.</p>
      )}
    </Section>
  );
}

function StuckRow({ id, agent, type, environment, deadline, vacancies }: Stuck): ReactNode {
  const router = useRouter();
  const toast = useToast();
  const [isOpen, setOpen] = useState(false);
  const routes = vacancies.flatMap(({ route }) => route ?? []);

  function announce(): void {
    toast(`Reassigned ${type} from ${agent}.`);
    setOpen(false);
    router.refresh();
  }

  return (
    <li aria-label={`${type} from ${agent}`}>
      <div className="flex items-center justify-between gap-3 px-4 py-3">
        <div className="min-w-0 wrap-anywhere">
          <p>
            <b className="font-semibold">{type}</b> from {agent}{" "}
            <EnvironmentTag environment={environment} />
          </p>
          <p className="text-sm text-soft">
            {routes.length > 0 ? `Under ${allOf(routes)}` : "No route, and its owner cannot review"}{" "}
            · refused unless decided by <Time at={deadline} /> · <TimeLeft until={deadline} />
          </p>
        </div>
        <Button
          small
          disabled={!useHydrated()}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          Reassign
        </Button>
      </div>
      {isOpen && (
        <Confirmation
          words={{ name: "Reassign", confirm: "Confirm new reviewers" }}
          send={(typed) => reassignAction({ id, ...typedAssignment(typed) })}
          onDone={announce}
          onClose={() => setOpen(false)}
        >
          <Effect>
            Let the people you choose read and decide <b>this one proposal</b>. The number of
            approvals, four eyes and the deadline stay as they are.
          </Effect>
          <VacancyInputs vacancies={vacancies} />
        </Confirmation>
      )}
    </li>
  );
}
