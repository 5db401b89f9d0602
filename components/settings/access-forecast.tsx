"use client";

import { useRef, useState, type ReactNode, type SyntheticEvent } from "react";
import { forecastAccessAction } from "@/app/(signed-in)/settings/people/actions";
import type { Forecast } from "@/lib/policy/loose-ends";
import { Notice, Problem } from "../ui/notice";
import { LooseEnds } from "./loose-ends";

const noAnswer = "Countersign did not say what this would do. Tick the box again to ask once more.";

/** Goes around a person's roles and teams, and says what saving the ticked ones would do. */
export function AccessForecast({
  email,
  children,
}: {
  email: string;
  children: ReactNode;
}): ReactNode {
  const [told, setTold] = useState<Forecast | string>();
  const latest = useRef(0);

  async function ask({ currentTarget, target }: SyntheticEvent<HTMLElement>): Promise<void> {
    if (!(target instanceof HTMLInputElement) || target.type !== "checkbox") return;
    const ticked = (name: string): string[] =>
      [...currentTarget.querySelectorAll<HTMLInputElement>(`[name=${name}]:checked`)].map(
        ({ value }) => value,
      );
    const turn = ++latest.current;
    const access = { email, roles: ticked("role"), teams: ticked("team") };
    const result = await forecastAccessAction(access).catch(() => undefined);
    if (turn === latest.current) setTold(result?.ok ? result.value : (result?.message ?? noAnswer));
  }

  return (
    <div onChange={(event) => void ask(event)} className="grid grid-cols-1 gap-3">
      {children}
      <div aria-live="polite" className="grid grid-cols-1 gap-3 empty:hidden">
        {typeof told === "string" ? <Problem>{told}</Problem> : told && <Outcome {...told} />}
      </div>
    </div>
  );
}

function Outcome({ voided, looseEnds }: Forecast): ReactNode {
  if (voided === 0 && looseEnds.length === 0) {
    return (
      <p className="text-soft">
        This voids no approval, and leaves no agent, rule, action type or route without someone.
      </p>
    );
  }
  return (
    <>
      {voided > 0 && (
        <Notice tone="warn">
          <b>
            This would void {voided} unused {voided === 1 ? "approval" : "approvals"} of theirs,
          </b>{" "}
          for good.
        </Notice>
      )}
      {looseEnds.length > 0 && <LooseEnds title="This would leave behind" ends={looseEnds} />}
    </>
  );
}
